import { textArtifact } from "../../output/artifact.js";
import type { Fields } from "../../syntax/fields.js";
import { formatToml } from "../../syntax/toml.js";
import type { PermissionRule, Setup, Translated } from "../other-client.js";
import { bridgeCommand, bridgedRules, bridgeFiles } from "../portable/bridge/emit.js";
import { mcpTool } from "../portable/tools.js";
import { DIALECT, TOOL_NAMES } from "./facts.js";
import { hookEntry } from "./hooks.js";

/** Low, so that any policy of the user's own outranks these. */
const PRIORITY = 1;

/** A hook enforces deny and ask rules. Only a policy can allow, and Gemini takes those only from the user's folder. */
export function emitPermissions(all: PermissionRule[], setup: Setup): Translated[] {
  const trusted = new Set(setup.servers.flatMap(({ id }) => (isTrusted(id, all) ? id : [])));
  const rules = all.filter(({ list, tool }) => list !== "allow" || !trusted.has(mcpTool(tool)?.server ?? ""));
  const allowed = rules.filter((rule) => setup.scope.type === "user" && rule.list === "allow" && policyFor(rule));
  const { kept, data, losses } = bridgedRules(rules.filter((rule) => !allowed.includes(rule)));
  const hooks = [{ type: "command", command: bridgeCommand(setup, "agentcc-rules", "rules") }];
  const policies = allowed.map((rule) => ({ ...policyFor(rule), decision: "allow", priority: PRIORITY }));
  return [
    ...bridgeFiles(setup, DIALECT, "agentcc-rules", data, kept),
    ...kept.slice(0, 1).map((first) => hookEntry("BeforeTool", { hooks }, first)),
    ...allowed.slice(0, 1).map(({ origin }) => ({
      ...textArtifact("policies/agentcc.toml", formatToml({ rule: policies }), origin),
      parts: () => [...new Set(allowed.map((rule) => rule.origin))],
    })),
    ...losses,
  ];
}

/** Whether the rules allow all of a server's tools, and hold none back. */
export function isTrusted(server: string, rules: PermissionRule[]): boolean {
  const own = rules.filter(({ tool }) => [server, "*"].includes(mcpTool(tool)?.server ?? ""));
  return own.every(({ list }) => list === "allow") && own.some(({ tool }) => mcpTool(tool)?.tool === undefined);
}

/** Undefined where a policy would allow more than the rule does. */
function policyFor({ tool, pattern }: PermissionRule): Fields | undefined {
  const mcp = mcpTool(tool);
  if (mcp) return mcp.tool?.includes("*") ? undefined : { mcpName: mcp.server, toolName: mcp.tool ?? "*" };
  const toolName = TOOL_NAMES.builtIn.get(tool);
  if (!toolName || pattern === undefined) return toolName && { toolName };
  const commandPrefix = tool === "Bash" ? /^([^*]+)[ :]\*$/.exec(pattern)?.[1] : undefined;
  return commandPrefix ? { toolName: "run_shell_command", commandPrefix } : undefined;
}
