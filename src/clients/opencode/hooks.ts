import { textArtifact } from "../../output/artifact.js";
import type { Hook, Loss, Setup, Translated } from "../other-client.js";
import { lostHook } from "../portable/losses.js";
import { pluginText } from "./plugin.js";

const EVENTS = ["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "Stop"];
const CARRIED = ["type", "command", "args", "timeout", "async", "shell"];

export function emitHooks(hooks: Hook[], { scope }: Setup): Translated[] {
  const losses = hooks.flatMap((hook) => {
    const why = whyLeftOut(hook);
    return why ? lostHook(hook, why) : partlyLost(hook);
  });
  const kept = hooks.filter((hook) => !whyLeftOut(hook));
  const [first] = kept;
  if (!first) return losses;
  const rows = kept.map(({ event, matcher, action: { command, args, timeout, async } }) => ({
    event,
    matcher: event.endsWith("ToolUse") ? matcher && asRegExp(matcher) : undefined,
    ...{ command, args, timeout, async },
  }));
  const plugin = textArtifact("plugins/agentcc-hooks.js", pluginText(rows, scope.type === "user"), first.origin);
  return [{ ...plugin, parts: () => [...new Set(kept.map(({ origin }) => origin))] }, ...losses];
}

/** Claude Code takes plain words for whole names, and anything else for a regular expression. */
function asRegExp(matcher: string): string {
  return /^[\w|, -]+$/.test(matcher) ? `^(?:${matcher.split(/[|, ]+/).join("|")})$` : matcher;
}

function whyLeftOut({ event, matcher, action }: Hook): string | undefined {
  if (!EVENTS.includes(event)) return "hooks for events that it lacks";
  if (action.type !== "command") return `hooks of type ${action.type}`;
  if (action.shell === "powershell") return "PowerShell hooks";
  // Without its condition, a guard would refuse calls that it was never meant to see.
  if (action.if !== undefined) return "hooks with `if`";
  try {
    const pattern = new RegExp(asRegExp(matcher ?? ""));
    return event === "SessionStart" && !pattern.test("startup") ? "SessionStart hooks other than startup" : undefined;
  } catch {
    return "hooks whose matcher is no regular expression";
  }
}

function partlyLost(hook: Hook): Loss[] {
  return [
    ...Object.keys(hook.action).flatMap((key) => (CARRIED.includes(key) ? [] : `a hook's \`${key}\``)),
    ...(hook.event === "Stop" ? ["a Stop hook's power to keep the model working"] : []),
  ].map((lost) => ({ ...lostHook(hook, lost), restriction: false }));
}
