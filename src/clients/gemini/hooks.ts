import type { Entry } from "../../output/entries/entry.js";
import type { Fields } from "../../syntax/fields.js";
import type { Hook, Loss, Setup, Translated } from "../other-client.js";
import {
  bridgeCommand,
  bridgedHook,
  bridgeFiles,
  clientsTools,
  DEFAULT_TIMEOUT,
  whyNotBridged,
} from "../portable/bridge/emit.js";
import { lostHookFields } from "../portable/hook-commands.js";
import { DIALECT, EVENTS, SETTINGS_FILE } from "./facts.js";

/** A hook's own command stays out of settings.json, where Gemini would fill in each `$NAME` before a shell saw it. */
export function emitHooks(hooks: Hook[], setup: Setup): Translated[] {
  const whyNot = (hook: Hook): Loss | undefined => whyNotBridged(hook, [...EVENTS.keys()], DIALECT);
  const kept = hooks.filter((hook) => !whyNot(hook));
  const entries = kept.map((hook, index) => {
    const tools = clientsTools(hook, DIALECT);
    const command = bridgeCommand(setup, "agentcc-hooks", index);
    const timeout = Math.ceil(Number(hook.action.timeout ?? DEFAULT_TIMEOUT) * 1000);
    const group = {
      ...(tools && { matcher: `^(${tools.join("|")})$` }),
      hooks: [{ type: "command", command, timeout }],
    };
    return hookEntry(EVENTS.get(hook.event) ?? "", group, hook);
  });
  const losses = hooks.flatMap((hook) => whyNot(hook) ?? lostHookFields(hook, ["if"]));
  return [
    ...bridgeFiles(setup, DIALECT, "agentcc-hooks", { hooks: kept.map(bridgedHook) }, kept),
    ...entries,
    ...losses,
  ];
}

export function hookEntry(event: string, value: Fields, { origin, place }: Pick<Hook, "origin" | "place">): Entry {
  return { file: SETTINGS_FILE, type: "member", keys: ["hooks", event], value, origin, place };
}
