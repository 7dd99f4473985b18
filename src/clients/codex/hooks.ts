import { textArtifact } from "../../output/artifact.js";
import type { Fields } from "../../syntax/fields.js";
import type { Hook, Prompt, Setup, Translated } from "../other-client.js";
import {
  commandLine,
  isToolList,
  lostHookFields,
  matchedTools,
  OTHER_EDITS,
  whyLeftOut,
} from "../portable/hook-commands.js";
import { lostHook } from "../portable/losses.js";
import { oncePerSetup } from "../portable/once-per-setup.js";
import { EVENTS, HOOKS_FILE, TOOL_EVENTS } from "./facts.js";
import { runnerCommand, runnerFile, runnerScript } from "./hook-runner.js";

/** Codex reads and searches through its shell, and the input of its other tools is nothing like Claude Code's. */
const HAS_HOOKS = /^(?:Bash|Edit|Write|mcp__.*)$/;

export function emitHooks(hooks: Hook[], setup: Setup): Translated[] {
  return hooks.flatMap((hook) => whyLeftOut(hook, EVENTS) ?? emitHook(hook, setup));
}

function emitHook(hook: Hook, setup: Setup): Translated[] {
  const { event, action } = hook;
  // Codex spells a hyphen in the name of a server or a tool as an underscore.
  const tools = TOOL_EVENTS.includes(event)
    ? hook.matcher?.replace(/mcp__[\w-]+/g, (name) => name.replaceAll("-", "_"))
    : undefined;
  const named = matchedTools(tools ?? "");
  const missing = named.filter(
    (tool) => !HAS_HOOKS.test(tool) && !(OTHER_EDITS.includes(tool) && named.includes("Edit")),
  );
  const losses =
    missing.length > 0 ? [lostHook(hook, "hooks on tools other than Bash, Edit, Write and a server's")] : [];
  if (tools && isToolList(tools) && missing.length === named.length) return losses;

  const handler = {
    type: "command",
    command: runnerCommand(setup.scope, ["run", commandLine(hook), ...(tools ? [tools] : [])]),
    ...(typeof action.timeout === "number" && { timeout: Math.ceil(action.timeout) }),
    ...(action.statusMessage !== undefined && { statusMessage: action.statusMessage }),
    ...(action.async === true && { async: true }),
  };
  // Codex's regular expressions are not JavaScript's, so the runner applies those.
  const matcher = tools === undefined ? hook.matcher : isToolList(tools) ? tools : undefined;
  return [
    ...withRunner(event, { ...(matcher && { matcher }), hooks: [handler] }, hook, setup),
    ...losses,
    ...lostHookFields(hook, ["statusMessage", "async"]),
  ];
}

/** One hook serves all read-only agents, so that the user reviews it once. */
export function readOnlyGuard({ origin }: Prompt, setup: Setup): Translated[] {
  const hooks = [{ type: "command", command: runnerCommand(setup.scope, ["read-only"]) }];
  const source = { origin, place: () => ({ file: origin }) };
  return withRunner("PreToolUse", { matcher: "apply_patch", hooks }, source, setup);
}

function withRunner(
  event: string,
  group: Fields,
  { origin, place }: Pick<Hook, "origin" | "place">,
  setup: Setup,
): Translated[] {
  return [
    { file: HOOKS_FILE, type: "member", keys: ["hooks", event], value: group, origin, place },
    { ...runner(setup), origin },
  ];
}

const runner = oncePerSetup(({ scope }) => textArtifact(runnerFile(scope), runnerScript(scope), ""));
