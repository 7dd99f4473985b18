import * as z from "zod";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import type { SourceFile } from "../../fs/source-file.js";
import { readJson } from "../../syntax/json.js";
import { checkSchema, keys } from "../../syntax/schema.js";
import { withoutEmpty } from "../portable/given-fields.js";
import { matchedTools } from "../portable/hook-commands.js";
import type { Part } from "../portable/read-folder.js";
import { nativeEntry } from "../portable/read-folder.js";
import { EVENTS, OWN_EVENTS, TOOL_EVENTS } from "./facts.js";
import { runnerArgs } from "./hook-runner.js";

const handlerSchema = z.looseObject({
  type: z.string(),
  command: z.string().optional(),
  timeout: z.int().nonnegative().optional(),
});
const groupSchema = z.looseObject({ matcher: z.string().optional(), hooks: z.array(handlerSchema) });
const fileSchema = keys({
  description: z.string().optional(),
  hooks: z.record(z.string(), z.array(groupSchema)).optional(),
});

const SHARED_KEYS = ["type", "command", "timeout", "statusMessage", "async"];

export function readHooks(source: SourceFile): Part[] {
  const { value, diagnostics } = readJson(source);
  if (!value) return diagnostics;
  const { data, placeOf } = value;
  const [code, loss] = ["invalid-hook", "Codex runs no hook of this file"] as const;
  const faults = checkSchema(fileSchema, data, placeOf, { unknown: code, invalid: code, missing: code, loss });
  if (faults.length > 0) return faults;

  return Object.entries((data as z.infer<typeof fileSchema>).hooks ?? {}).flatMap(([event, groups]): Part[] => {
    if (OWN_EVENTS.includes(event)) return [{ left: `the hooks of ${event}` }];
    if (!EVENTS.includes(event)) {
      const help = didYouMean(event, EVENTS) || "Remove it.";
      return [diagnostic("unknown-event", `Codex has no event "${event}"`, placeOf(["hooks", event], "key"), help)];
    }
    return groups.flatMap((group, index): Part[] => {
      const [mode, command, tools] = (group.hooks.length === 1 && runnerArgs(group.hooks[0]?.command ?? "")) || [];
      // It comes back with the read-only agents.
      if (mode === "read-only") return [];
      const left = mode ? undefined : whyLeft(event, group);
      if (left) return [{ left: `a hook of ${event} ${left}` }];
      const hooks = group.hooks.map((handler) => ({ ...handler, command: command ?? handler.command }));
      const member = withoutEmpty({ matcher: tools ?? group.matcher, hooks });
      return [nativeEntry(source.file, placeOf, ["hooks", event, index], ["hooks", event], member)];
    });
  });
}

function whyLeft(event: string, { matcher, hooks }: z.infer<typeof groupSchema>): string | undefined {
  const own = hooks.flatMap(Object.keys).find((key) => !SHARED_KEYS.includes(key));
  if (own) return `with \`${own}\``;
  if (hooks.length === 0 || hooks.some(({ type, command }) => type !== "command" || !command)) return "with no command";
  if (!TOOL_EVENTS.includes(event)) return undefined;
  // As a source, it would get Claude Code's input in place of the patch that it was written for.
  const tools = matcher && matcher !== "*" && !matcher.includes("apply_patch") ? matchedTools(matcher) : ["Edit"];
  return tools.every((tool) => tool === "Bash" || tool.startsWith("mcp__"))
    ? undefined
    : "that reads Codex's own input";
}
