import { diagnostic } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import type { Disk } from "../../fs/disk.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { Fields } from "../../syntax/fields.js";
import { mappingField, textField } from "../../syntax/fields.js";
import { readJson } from "../../syntax/json.js";
import type { KeyPath } from "../../syntax/yaml-place.js";
import { hookMember, readBridged } from "../portable/bridge/read.js";
import { givenFields } from "../portable/given-fields.js";
import type { Part } from "../portable/read-folder.js";
import { nativeEntry } from "../portable/read-folder.js";
import { EVENTS, FOREIGN_EVENTS } from "./facts.js";

const OWN_EVENTS =
  "sessionStart sessionEnd userPromptSubmitted preToolUse postToolUse postToolUseFailure agentStop subagentStart subagentStop preCompact notification permissionRequest errorOccurred ErrorOccurred".split(
    " ",
  );
const KNOWN = [...EVENTS, ...FOREIGN_EVENTS, ...OWN_EVENTS];

/** A hook under an event's name in Copilot's own spelling is left, since its script expects other input. */
export function readHooks(disk: Disk, dir: string, source: SourceFile): Part[] {
  const { value: json, diagnostics: invalid } = readJson(source);
  if (!json) return invalid;
  const { file } = source;
  const { data, placeOf } = json;
  const read = (event: string, hook: Fields, matcher: unknown, at: KeyPath): Part[] => {
    const { type = "command", bash, command = bash, timeoutSec, timeout = timeoutSec, matcher: _, ...rest } = hook;
    const isCommand = type === "command";
    if (isCommand && !textField(command) && !textField(rest.powershell)) {
      const message = "this hook has no command, so Copilot skips it";
      return [diagnostic("invalid-hook", message, placeOf(at), "Add `bash`, `powershell` or `command`.")];
    }
    if (OWN_EVENTS.includes(event)) return [{ left: `a ${event} hook, whose input only Copilot gives` }];
    if (!isCommand || rest.powershell || rest.cwd || rest.env)
      return [{ left: `a ${event} hook with options that only Copilot has` }];
    const members = readBridged(disk, dir, String(command)) ?? [
      hookMember(event, matcher, givenFields({ type, command, timeout })),
    ];
    return members.map(({ keys, value }) => nativeEntry(file, placeOf, at, keys, value));
  };
  return Object.entries(mappingField(data.hooks)).flatMap(([event, groups]): Part[] => {
    const place = (): ReturnType<typeof placeOf> => placeOf(["hooks", event], "key");
    if (!KNOWN.includes(event)) {
      const help = didYouMean(event, KNOWN) || "Remove it.";
      return [diagnostic("unknown-event", `Copilot has no event "${event}"`, place(), help)];
    }
    if (!Array.isArray(groups))
      return [
        diagnostic("invalid-hook", "these hooks are not a list, so Copilot skips them", place(), "Put them in [ ]."),
      ];
    return groups.map(mappingField).flatMap((group, index) => {
      const { hooks, matcher } = group;
      const at = ["hooks", event, index];
      if (!Array.isArray(hooks)) return read(event, group, matcher, at);
      return hooks.flatMap((hook, inner) =>
        read(event, mappingField(hook), matcher, hooks.length === 1 ? at : [...at, "hooks", inner]),
      );
    });
  });
}
