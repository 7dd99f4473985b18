import { textField, withoutNulls } from "../../syntax/fields.js";
import type { AgentPrompt, Setup, Translated } from "../other-client.js";
import { lostFields } from "../portable/losses.js";
import { checkNativeFields } from "../portable/native-fields.js";
import { plainAgentServers } from "../portable/plain-server.js";
import { markdownFile } from "../portable/prompts.js";
import { toolList } from "../portable/tool-list.js";
import { agentSchema, isTool, TOOL_NAMES } from "./facts.js";

export function emitAgent(agent: AgentPrompt, setup: Setup): Translated[] {
  const { id: of, fields, placeOf } = agent;
  const native = withoutNulls(agent.native);
  checkNativeFields(agent, "gemini", agentSchema, "Gemini would drop this agent");

  const { tools, losses } = toolList(agent, setup, TOOL_NAMES);
  const servers = plainAgentServers(agent);
  const name = textField(fields.name) || of;
  const own = {
    name: slug(name),
    description: textField(fields.description) || of,
    tools: tools?.filter(isTool),
    max_turns: fields.maxTurns,
    mcp_servers: servers.configs,
    ...native,
  };
  const file = agent.wrapped(`agents/${slug(of)}.md`, (body) => markdownFile(own, body), { escapeAs: "gemini" });
  const { variable } = agent.facts;

  const handled = ["tools", "disallowedTools", "mcpServers", "maxTurns"];
  if (fields.permissionMode === "plan" && !tools?.includes("run_shell_command")) handled.push("permissionMode");
  if (native.model !== undefined) handled.push("model");
  if (variable)
    losses.push({
      lost: `\`\${word}\` as written in an agent, where it would fail`,
      of,
      place: () => agent.placeOfText(variable),
    });
  if (slug(name) !== name)
    losses.push({ lost: "capitals and signs in an agent's name", of, place: () => placeOf("name") });
  for (const tool of tools?.filter((one) => !isTool(one)) ?? [])
    losses.push({ lost: `the tool ${tool}`, of, place: () => placeOf("tools") });
  return [file, ...losses, ...servers.losses, ...lostFields(agent, handled)];
}

/** It passes over a file whose name starts with an underscore. */
function slug(name: string): string {
  return name.toLowerCase().replace(/^_|[^a-z0-9_-]/g, "-");
}
