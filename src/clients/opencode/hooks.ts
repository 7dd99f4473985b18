import { textArtifact } from "../../output/artifact.js";
import type { Hook, Loss, Setup, Translated } from "../other-client.js";
import { isToolEvent, isToolList, lostHookFields, whyLeftOut } from "../portable/hook-commands.js";
import { lostHook } from "../portable/losses.js";
import { pluginText } from "./plugin.js";

const EVENTS = ["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "Stop"];

export function emitHooks(hooks: Hook[], { scope }: Setup): Translated[] {
  const losses = hooks.flatMap((hook) => whyNotRun(hook) ?? partlyLost(hook));
  const kept = hooks.filter((hook) => !whyNotRun(hook));
  const [first] = kept;
  if (!first) return losses;
  const rows = kept.map(({ event, matcher, action: { command, args, timeout, async } }) => ({
    event,
    matcher: isToolEvent(event) ? matcher && asRegExp(matcher) : undefined,
    ...{ command, args, timeout, async },
  }));
  const plugin = textArtifact("plugins/agentcc-hooks.js", pluginText(rows, scope.type === "user"), first.origin);
  return [{ ...plugin, parts: () => [...new Set(kept.map(({ origin }) => origin))] }, ...losses];
}

function asRegExp(matcher: string): string {
  return isToolList(matcher) ? `^(?:${matcher})$` : matcher;
}

function whyNotRun(hook: Hook): Loss | undefined {
  const why = whyLeftOut(hook, EVENTS);
  if (why) return why;
  try {
    const pattern = new RegExp(asRegExp(hook.matcher ?? ""));
    const isLater = hook.event === "SessionStart" && !pattern.test("startup");
    return isLater ? lostHook(hook, "SessionStart hooks other than startup") : undefined;
  } catch {
    return lostHook(hook, "hooks whose matcher is no regular expression");
  }
}

function partlyLost(hook: Hook): Loss[] {
  const goesOn = hook.event === "Stop" ? [lostHook(hook, "a Stop hook's power to keep the model working")] : [];
  return [...lostHookFields(hook, ["async"]), ...goesOn];
}
