import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { textField } from "../../syntax/fields.js";
import type { Prompt, Setup, Translated } from "../other-client.js";
import { lostFields } from "../portable/losses.js";
import { checkNativeFields } from "../portable/native-fields.js";
import { markdownFile } from "../portable/prompts.js";
import { toolsOf } from "../portable/tools.js";
import { agentPermission } from "./agent-permission.js";
import { agentSchema, HEX_OF_COLOR, PRIMARY_AGENTS, STOPS } from "./facts.js";

export function emitAgent(agent: Prompt, setup: Setup): Translated[] {
  const { id, fields, native } = agent;
  checkNativeFields(agent, "opencode", agentSchema, STOPS);
  if (PRIMARY_AGENTS.includes(id) && !native.mode) {
    const message = `OpenCode has its own "${id}" agent, which this one would replace`;
    const help = "Rename it, or set `clients: { opencode: { mode: primary } }` if that is meant.";
    throw new Failure(diagnostic("invalid-id", message, agent.placeOf("name"), help));
  }
  const { permission, losses } = agentPermission(agent, native, setup);
  const color = HEX_OF_COLOR.get(textField(fields.color));
  const frontmatter = {
    ...{ description: fields.description, mode: "subagent", steps: fields.maxTurns, color },
    ...native,
    tools: undefined,
    permission: Object.keys(permission).length > 0 ? permission : undefined,
  };
  const handled = [
    ...["tools", "disallowedTools", "skills", "maxTurns"],
    ...(color || native.color ? ["color"] : []),
    ...(native.model ? ["model"] : []),
    // Plan mode also keeps the shell from writing.
    ...(fields.permissionMode === "plan" && !toolsOf(fields).has("Bash") ? ["permissionMode"] : []),
  ];
  return [
    agent.wrapped(`agents/${id}.md`, (body) => markdownFile(frontmatter, body)),
    ...losses,
    ...lostFields(agent, handled),
  ];
}
