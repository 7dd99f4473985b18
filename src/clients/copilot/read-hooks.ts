import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import type { Disk } from "../../fs/disk.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { Fields } from "../../syntax/fields.js";
import { mappingField, textField } from "../../syntax/fields.js";
import { readJson } from "../../syntax/json.js";
import type { KeyPath } from "../../syntax/yaml-place.js";
import type { NativeEntry, NativeSetup } from "../native-setup.js";
import { hookMember, readBridged } from "../portable/bridge/read.js";
import type { FileContents } from "../portable/read-folder.js";
import { givenFields, nativeEntry } from "../portable/read-folder.js";
import { EVENTS, FOREIGN_EVENTS } from "./facts.js";

const OWN_EVENTS =
  "sessionStart sessionEnd userPromptSubmitted preToolUse postToolUse postToolUseFailure agentStop subagentStart subagentStop preCompact notification permissionRequest errorOccurred ErrorOccurred".split(
    " ",
  );
const KNOWN = [...EVENTS, ...FOREIGN_EVENTS, ...OWN_EVENTS];

/** A hook under an event's name in Copilot's own spelling is left, since its script expects other input. */
export function readHooks(disk: Disk, dir: string, source: SourceFile): FileContents {
  const { value: json, diagnostics: invalid } = readJson(source);
  if (!json) return { value: {}, diagnostics: invalid };
  const { file } = source;
  const { data, placeOf } = json;
  const diagnostics: Diagnostic[] = [];
  const entries: NativeEntry[] = [];
  const left: NativeSetup["left"] = [];
  const read = (event: string, hook: Fields, matcher: unknown, at: KeyPath): void => {
    const { type = "command", bash, command = bash, timeoutSec, timeout = timeoutSec, matcher: _, ...rest } = hook;
    const isCommand = type === "command";
    if (isCommand && !textField(command) && !textField(rest.powershell)) {
      const message = "this hook has no command, so Copilot skips it";
      diagnostics.push(diagnostic("invalid-hook", message, placeOf(at), "Add `bash`, `powershell` or `command`."));
    } else if (OWN_EVENTS.includes(event)) left.push({ file, what: `a ${event} hook, whose input only Copilot gives` });
    else if (!isCommand || rest.powershell || rest.cwd || rest.env)
      left.push({ file, what: `a ${event} hook with options that only Copilot has` });
    else {
      const members = readBridged(disk, dir, String(command)) ?? [
        hookMember(event, matcher, givenFields({ type, command, timeout })),
      ];
      for (const member of members) entries.push(nativeEntry(file, at, () => placeOf(at), member));
    }
  };
  for (const [event, groups] of Object.entries(mappingField(data.hooks))) {
    const place = (): ReturnType<typeof placeOf> => placeOf(["hooks", event], "key");
    if (!KNOWN.includes(event))
      diagnostics.push(
        diagnostic(
          "unknown-event",
          `Copilot has no event "${event}"`,
          place(),
          didYouMean(event, KNOWN) || "Remove it.",
        ),
      );
    else if (!Array.isArray(groups))
      diagnostics.push(
        diagnostic("invalid-hook", "these hooks are not a list, so Copilot skips them", place(), "Put them in [ ]."),
      );
    else
      for (const [index, group] of groups.map(mappingField).entries()) {
        const at = ["hooks", event, index];
        if (!Array.isArray(group.hooks)) read(event, group, group.matcher, at);
        else
          for (const [inner, hook] of group.hooks.entries())
            read(event, mappingField(hook), group.matcher, group.hooks.length === 1 ? at : [...at, "hooks", inner]);
      }
  }
  return { value: { entries, left }, diagnostics };
}
