import type { Fields } from "../../syntax/fields.js";
import { isMapping } from "../../syntax/fields.js";
import { toolName } from "../claude/facts.js";
import type { Loss, Prompt, Setup } from "../other-client.js";
import { mcpTool, toolsOf } from "./tools.js";

// An agent's tools, for a client that takes only a list of what is allowed.

export interface ToolNames {
  /** By Claude Code's name. */
  builtIn: Map<string, string[]>;
  /** `tool` is `*` for all of a server's. */
  mcp(server: string, tool: string): string;
}

/** `tools` is undefined for every tool. */
export function toolList(agent: Prompt, { servers }: Setup, names: ToolNames): { tools?: string[]; losses: Loss[] } {
  const { id: of, fields, placeOf } = agent;
  const { allowed, denied: written } = toolsOf(fields);
  // Claude Code removes the whole tool, whatever its pattern.
  const denied = written.map(toolName);
  if (!allowed && denied.length === 0) return { losses: [] };
  const losses: Loss[] = [];
  const lose = (lost: string, restriction = false): string[] => {
    losses.push({ lost, of, restriction, place: () => placeOf(allowed ? "tools" : "disallowedTools") });
    return [];
  };
  const known = [...servers.map(({ id }) => id), ...Object.keys(ownServers(fields))];
  const wanted = allowed ?? [...names.builtIn.keys(), ...known.map((id) => `mcp__${id}`)];
  const tools = wanted.flatMap((entry) => {
    const name = toolName(entry);
    const mcp = mcpTool(name);
    if (denied.includes(name)) return [];
    if (!mcp) {
      if (name !== entry && names.builtIn.has(name)) lose("the patterns in a tool list", true);
      return names.builtIn.get(name) ?? lose(`the tool ${name}`);
    }
    const against = denied
      .flatMap((other) => mcpTool(other) ?? [])
      .filter(({ server }) => [mcp.server, "*"].includes(server));
    if (against.some(({ tool }) => tool === undefined)) return [];
    if (against.some(({ tool }) => mcp.tool === undefined || tool?.includes("*")))
      return lose("all tools of a server when some are disallowed");
    return mcp.tool?.includes("*") ? lose(`the tool ${name}`) : names.mcp(mcp.server, mcp.tool ?? "*");
  });
  return { tools: [...new Set(tools)], losses };
}

/** The servers that an agent defines itself, and does not merely name. */
export function ownServers({ mcpServers }: Fields): Record<string, Fields> {
  const all = [mcpServers].flat().filter(isMapping).flatMap(Object.entries);
  return Object.fromEntries(all.filter(([, config]) => isMapping(config)));
}
