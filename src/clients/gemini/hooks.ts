import type { Entry } from "../../output/entries/entry.js";
import type { Fields } from "../../syntax/fields.js";
import type { Hook, Setup, Translated } from "../other-client.js";
import {
  bridgeCommand,
  bridgedHook,
  bridgeFiles,
  DEFAULT_TIMEOUT,
  isToolEvent,
  lostHookOptions,
  matchedTools,
  whyNotBridged,
} from "../portable/bridge/emit.js";
import { lostHook } from "../portable/losses.js";
import { DIALECT, EVENTS, SETTINGS_FILE } from "./facts.js";

/** A hook's own command stays out of settings.json, where Gemini would fill in each `$NAME` before a shell saw it. */
export function emitHooks(hooks: Hook[], setup: Setup): Translated[] {
  const whyNot = (hook: Hook): string | undefined =>
    whyNotBridged(hook, [...EVENTS.keys()]) ??
    (toolsOf(hook)?.length === 0 ? "hooks for tools that it lacks" : undefined);
  const kept = hooks.filter((hook) => !whyNot(hook));
  const entries = kept.map((hook, index) => {
    const tools = toolsOf(hook);
    const command = bridgeCommand(setup, "agentcc-hooks", index);
    const timeout = Math.ceil(Number(hook.action.timeout ?? DEFAULT_TIMEOUT) * 1000);
    const group = {
      ...(tools && { matcher: `^(${tools.join("|")})$` }),
      hooks: [{ type: "command", command, timeout }],
    };
    return hookEntry(EVENTS.get(hook.event) ?? "", group, hook);
  });
  const losses = hooks.flatMap((hook) => {
    const why = whyNot(hook);
    return why ? lostHook(hook, why) : lostHookOptions(hook);
  });
  return [
    ...bridgeFiles(setup, DIALECT, "agentcc-hooks", { hooks: kept.map(bridgedHook) }, kept),
    ...entries,
    ...losses,
  ];
}

export function hookEntry(event: string, value: Fields, { origin, place }: Pick<Hook, "origin" | "place">): Entry {
  return { file: SETTINGS_FILE, type: "member", keys: ["hooks", event], value, origin, place };
}

function toolsOf({ event, matcher }: Hook): string[] | undefined {
  return isToolEvent(event) ? matchedTools(matcher, DIALECT) : undefined;
}
