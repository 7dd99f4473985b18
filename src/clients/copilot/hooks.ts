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
  clientsTools,
  DEFAULT_TIMEOUT,
  whyNotBridged,
} from "../portable/bridge/emit.js";
import { isToolEvent, lostHookFields, whyLeftOut } from "../portable/hook-commands.js";
import { lostHook, lostRule } from "../portable/losses.js";
import { DIALECT, EVENTS, FOREIGN_EVENTS } from "./facts.js";

/** The tools that Copilot does not call by Claude Code's names: those of servers, and the one for skills. */
const RENAMED = ".+-.+|skill";

export function emitHooks(hooks: Hook[], setup: Setup): Translated[] {
  // Wherever it is started, it runs only the hooks at the repository's root.
  if (setup.scope.type === "package") return hooks.map((hook) => lostHook(hook, "a package's hooks"));
  const isDirect = setup.withClaude && setup.scope.type !== "user";
  const isBridged = (hook: Hook): boolean =>
    !whyNotBridged(hook, EVENTS, DIALECT) && (!isDirect || namesRenamedTool(hook));
  const bridged = hooks.filter(isBridged);
  const groups = bridged.map((hook, index): Group => {
    const command = bridgeCommand(setup, "agentcc-hooks", index);
    return [
      hook.event,
      isDirect ? RENAMED : clientsTools(hook, DIALECT)?.join("|"),
      command,
      hook.action.timeout ?? DEFAULT_TIMEOUT,
    ];
  });
  const losses = hooks.flatMap((hook) =>
    isDirect ? lostWhenDirect(hook) : (whyNotBridged(hook, EVENTS, DIALECT) ?? lostHookFields(hook, ["if"])),
  );
  return [
    ...hooksFile("agentcc-hooks", groups, bridged),
    ...bridgeFiles(setup, DIALECT, "agentcc-hooks", { hooks: bridged.map(bridgedHook) }, bridged),
    ...(isDirect ? withClaudesFields(hooks, setup) : []),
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
export function emitAgentHooks(hooks: Hook[], setup: Setup): Translated[] {
  const inPackage = setup.scope.type === "package";
  const lostFields = "`file_path` in the input of an agent's hook, which in a package gets `path`";
  return [
    ...hooks.flatMap(lostWhenDirect),
    ...hooks.filter(namesRenamedTool).map((hook) => lostHook(hook, "an agent's hooks for MCP tools and skills")),
    ...(inPackage
      ? hooks.filter(seesFiles).map((hook) => lostHook(hook, lostFields))
      : withClaudesFields(hooks, setup)),
  ];
}

/** A hook that adds Claude Code's field names to a call. It runs before those in .claude/ and in agents, which see them. */
function withClaudesFields(hooks: Hook[], setup: Setup): Translated[] {
  const sources = hooks.filter(seesFiles);
  const group: Group = [
    "PreToolUse",
    Object.keys(DIALECT.fields).join("|"),
    bridgeCommand(setup, "agentcc-fields", "fields"),
  ];
  return [
    ...hooksFile("agentcc-fields", [group], sources),
    ...bridgeFiles(setup, DIALECT, "agentcc-fields", {}, sources),
  ];
}

/** What goes wrong when Copilot runs a hook with no bridge between. */
function lostWhenDirect(hook: Hook): Loss[] {
  const { event, action } = hook;
  if (FOREIGN_EVENTS.includes(event)) return [lostHook(hook, "Claude Code's input for hooks on this event")];
  const why = whyLeftOut(hook, EVENTS, ["if", "powershell"]);
  if (why) return [why];
  if (action.args) return [lostHook(hook, "a hook's `args`, and runs its command without them")];
  return lostHookFields(hook);
}

function namesRenamedTool({ event, matcher = "" }: Hook): boolean {
  return isToolEvent(event) && /mcp_|Skill/.test(matcher);
}

function seesFiles(hook: Hook): boolean {
  const tools = clientsTools(hook, DIALECT);
  return isToolEvent(hook.event) && (tools?.some((tool) => Object.hasOwn(DIALECT.fields, tool)) ?? true);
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
