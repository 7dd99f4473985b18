import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import type { Disk } from "../../fs/disk.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { Fields } from "../../syntax/fields.js";
import { mappingField, textField } from "../../syntax/fields.js";
import type { KeyPath, PlaceOf } from "../../syntax/yaml-place.js";
import { hookMember, readBridged } from "../portable/bridge/read.js";
import { givenFields } from "../portable/given-fields.js";
import { isToolEvent } from "../portable/hook-commands.js";
import type { Part } from "../portable/read-folder.js";
import { nativeEntry } from "../portable/read-folder.js";
import { readServers } from "../portable/read-servers.js";
import { CLAUDES_TOOLS, EVENTS, OWN_EVENTS, TOOL_NAMES } from "./facts.js";
import { readSettingsFile } from "./settings-file.js";

const KNOWN = [...EVENTS.values(), ...OWN_EVENTS];
/** Settings that once stood among the events. */
const NOT_EVENTS = ["enabled", "disabled", "notifications"];

interface Where {
  disk: Disk;
  dir: string;
  file: string;
  placeOf: PlaceOf;
}

export function readSettings(disk: Disk, dir: string, source: SourceFile): Part[] {
  const { value: json, diagnostics } = readSettingsFile(source);
  if (!json) return diagnostics;
  const { file } = source;
  const where = { disk, dir, file, placeOf: json.placeOf };
  const events = Object.entries(mappingField(json.data.hooks)).filter(([event]) => !NOT_EVENTS.includes(event));
  return [
    ...readServers("Gemini", file, json, ({ httpUrl, description: _, ...rest }) => ({ url: httpUrl, ...rest })),
    ...events.flatMap(([event, groups]) => readEvent(where, event, groups)),
  ];
}

function readEvent(where: Where, event: string, groups: unknown): Part[] {
  const place = (): ReturnType<PlaceOf> => where.placeOf(["hooks", event], "key");
  if (!KNOWN.includes(event)) {
    const help = EVENTS.has(event)
      ? `Its name there is ${EVENTS.get(event)}.`
      : didYouMean(event, KNOWN) || "Remove it.";
    return [diagnostic("unknown-event", `Gemini has no event "${event}"`, place(), help)];
  }
  if (!Array.isArray(groups))
    return [
      diagnostic("invalid-hook", "these hooks are not a list, so Gemini skips them", place(), "Put them in [ ]."),
    ];
  return groups.map(mappingField).flatMap(({ matcher, hooks }, index) => {
    const at = ["hooks", event, index];
    if (!Array.isArray(hooks)) {
      const message = "this group has no list of `hooks`, so Gemini skips it";
      return [diagnostic("invalid-hook", message, where.placeOf(at), "Add one.")];
    }
    return hooks.flatMap((hook, inner) =>
      readHook(where, event, textField(matcher), mappingField(hook), hooks.length === 1 ? at : [...at, "hooks", inner]),
    );
  });
}

function readHook(
  { disk, dir, file, placeOf }: Where,
  own: string,
  matcher: string,
  hook: Fields,
  at: KeyPath,
): Part[] {
  const place = (): ReturnType<PlaceOf> => placeOf(at);
  const command = textField(hook.command);
  if (hook.type !== "command" || command === "") {
    const help = 'Give it `"type": "command"` and a `command`.';
    return [diagnostic("invalid-hook", "this is no command hook, so Gemini skips it", place(), help)];
  }
  const bridged = readBridged(disk, dir, command);
  if (bridged) return bridged.map(({ keys, value }) => nativeEntry(file, placeOf, at, keys, value));

  const diagnostics: Diagnostic[] = [];
  const timeout = typeof hook.timeout === "number" ? hook.timeout : undefined;
  if (timeout !== undefined && timeout <= 600)
    diagnostics.push(
      diagnostic(
        "ignored-value",
        `Gemini stops this hook after ${timeout} milliseconds`,
        place(),
        `For seconds, write ${timeout * 1000}.`,
      ),
    );
  const [event] = [...EVENTS].find(([, name]) => name === own) ?? [];
  const names =
    event && isToolEvent(event) && !["", "*", ".*"].includes(matcher)
      ? matcher.replace(/^\^?\(?|\)?\$?$/g, "").split("|")
      : [];
  for (const name of names.filter((one) => TOOL_NAMES.builtIn.has(one)))
    diagnostics.push(
      diagnostic(
        "unknown-tool",
        `Gemini has no tool "${name}", so this matches nothing`,
        place(),
        `Write ${TOOL_NAMES.builtIn.get(name)?.[0]}.`,
      ),
    );
  if (!event || names.some((name) => !CLAUDES_TOOLS.has(name)) || hook.env || /\bGEMINI_(?!PROJECT_DIR)/.test(command))
    return [{ left: `a ${own} hook whose event, matcher or variables only Gemini has` }, ...diagnostics];
  const tools = [...new Set(names.map((name) => CLAUDES_TOOLS.get(name)))].join("|");
  const action = givenFields({
    type: "command",
    command: command.replaceAll("GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"),
    timeout: timeout && timeout / 1000,
  });
  const { keys, value } = hookMember(event, isToolEvent(event) ? tools : matcher, action);
  return [nativeEntry(file, placeOf, at, keys, value), ...diagnostics];
}
