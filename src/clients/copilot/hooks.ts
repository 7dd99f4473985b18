import { textArtifact } from "../../output/artifact.js";
import type { Fields } from "../../syntax/fields.js";
import { formatJson } from "../../syntax/json.js";
import type { Hook, Loss, PermissionRule, Setup, Translated } from "../other-client.js";
import type { BridgeFolder } from "../portable/bridge/emit.js";
import {
  bridgeCommand,
  bridgedHook,
  bridgedRules,
  bridgeFiles,
  DEFAULT_TIMEOUT,
  isToolEvent,
  lostHookOptions,
  matchedTools,
  whyNotBridged,
} from "../portable/bridge/emit.js";
import { lostHook, lostRule } from "../portable/losses.js";
import { DIALECT, EVENTS, FOREIGN_EVENTS } from "./facts.js";

/** The tools that Copilot does not call by Claude Code's names: those of servers, and the one for skills. */
const RENAMED = ".+-.+|skill";

export function emitHooks(hooks: Hook[], setup: Setup): Translated[] {
  // Wherever it is started, it runs only the hooks at the repository's root.
  if (setup.scope.type === "package") return hooks.map((hook) => lostHook(hook, "a package's hooks"));
  const isDirect = setup.withClaude && setup.scope.type !== "user";
  const isBridged = (hook: Hook): boolean =>
    !whyNotBridged(hook, EVENTS) && matcherOf(hook) !== "" && (!isDirect || namesRenamedTool(hook));
  const bridged = hooks.filter(isBridged);
  const groups = bridged.map((hook, index): Group => {
    const command = bridgeCommand(setup, "agentcc-hooks", index);
    return [hook.event, isDirect ? RENAMED : matcherOf(hook), command, hook.action.timeout ?? DEFAULT_TIMEOUT];
  });
  // Its own hooks run first, and those of .claude/settings.json then see the input as these left it.
  const needFields = isDirect ? hooks.filter(seesFiles) : [];
  if (needFields.length > 0)
    groups.push(["PreToolUse", Object.keys(DIALECT.fields).join("|"), bridgeCommand(setup, "agentcc-hooks", "fields")]);
  const sources = [...bridged, ...needFields];
  const losses = hooks.flatMap((hook) => {
    if (isDirect) return lostWhenDirect(hook);
    return isBridged(hook)
      ? lostHookOptions(hook)
      : lostHook(hook, whyNotBridged(hook, EVENTS) ?? "hooks for tools that it lacks");
  });
  return [
    ...hooksFile("agentcc-hooks", groups, sources),
    ...bridgeFiles(setup, DIALECT, "agentcc-hooks", { hooks: bridged.map(bridgedHook) }, sources),
    ...losses,
  ];
}

/** No file of a project gives Copilot permissions, so a hook enforces them. */
export function emitPermissions(rules: PermissionRule[], setup: Setup): Translated[] {
  if (setup.scope.type === "package") return rules.map((rule) => lostRule(rule, `a package's ${rule.list} rules`));
  const { kept, data, losses } = bridgedRules(rules);
  return [
    ...hooksFile("agentcc-rules", [["PreToolUse", undefined, bridgeCommand(setup, "agentcc-rules", "rules")]], kept),
    ...bridgeFiles(setup, DIALECT, "agentcc-rules", data, kept),
    ...losses,
  ];
}

/** Copilot runs the hooks in an agent's file as they are. */
export function lostInAgentHook(hook: Hook): Loss[] {
  return [
    ...lostWhenDirect(hook),
    ...(seesFiles(hook) ? [lostHook(hook, "`file_path` in the input of an agent's hook, which gets `path`")] : []),
    ...(namesRenamedTool(hook) ? [lostHook(hook, "an agent's hooks for MCP tools and skills")] : []),
  ];
}

/** What goes wrong when Copilot runs a hook with no bridge between. */
function lostWhenDirect(hook: Hook): Loss[] {
  const { event, action } = hook;
  if (FOREIGN_EVENTS.includes(event)) return [lostHook(hook, "Claude Code's input for hooks on this event")];
  if (!EVENTS.includes(event)) return [lostHook(hook, "hooks on events that it lacks")];
  if (action.type !== "command") return [lostHook(hook, "hooks that are not commands")];
  if (action.args) return [lostHook(hook, "a hook's `args`, and runs its command without them")];
  return lostHookOptions(hook, ["if"]);
}

function matcherOf({ event, matcher }: Hook): string | undefined {
  return isToolEvent(event) ? matchedTools(matcher, DIALECT)?.join("|") : undefined;
}

function namesRenamedTool({ event, matcher = "" }: Hook): boolean {
  return isToolEvent(event) && /mcp_|Skill/.test(matcher);
}

function seesFiles({ event, matcher }: Hook): boolean {
  const tools = matchedTools(matcher, DIALECT);
  return isToolEvent(event) && (tools?.some((tool) => Object.hasOwn(DIALECT.fields, tool)) ?? true);
}

type Group = [event: string, matcher: string | undefined, command: string, timeout?: unknown];

function hooksFile(name: BridgeFolder, groups: Group[], [first]: { origin: string }[]): Translated[] {
  const hooks: Record<string, Fields[]> = {};
  for (const [event, matcher, command, timeout] of groups) {
    hooks[event] ??= [];
    hooks[event].push({ matcher, hooks: [{ type: "command", command, timeout }] });
  }
  return first ? [textArtifact(`hooks/${name}.json`, formatJson({ hooks }), first.origin)] : [];
}
