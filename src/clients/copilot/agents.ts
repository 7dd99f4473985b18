import { lazy } from "../../fs/cache.js";
import { mappingField, textField, withoutNulls } from "../../syntax/fields.js";
import type { Hook, Loss, Prompt, Setup, Translated } from "../other-client.js";
import { lostFields } from "../portable/losses.js";
import { checkNativeFields } from "../portable/native-fields.js";
import { plainAgentServers } from "../portable/plain-server.js";
import { markdownFile } from "../portable/prompts.js";
import { hooksIn } from "../portable/settings.js";
import { toolList } from "../portable/tool-list.js";
import { agentSchema, TOOL_NAMES } from "./facts.js";
import { emitAgentHooks } from "./hooks.js";

const looseSchema = lazy(() => agentSchema.loose());

/** It is written even beside Claude Code's, which it hides, since Copilot would ignore `disallowedTools` there. */
export function emitAgent(agent: Prompt, setup: Setup): Translated[] {
  const { id: of, fields, native, placeOf } = agent;
  // It needs a description, so a null must not take that out.
  const given = { ...withoutNulls(native), description: native.description };
  checkNativeFields(agent, "copilot", looseSchema(), "Copilot would drop this agent", given);

  const { tools, losses } = toolList(agent, setup, TOOL_NAMES);
  const servers = plainAgentServers(agent, { tools: ["*"] });
  // A user's agent would look for its scripts in each project.
  const hasHooks = setup.scope.type !== "user";
  const own = {
    name: textField(fields.name) || of,
    description: textField(fields.description) || of,
    tools,
    "include-custom-instructions": String(fields.omitClaudeMd) !== "true",
    "mcp-servers": servers.configs,
    hooks: hasHooks ? fields.hooks : undefined,
    ...native,
  };
  const unknown = Object.keys(native).filter((key) => !Object.hasOwn(agentSchema.shape, key));
  const alsoCreates: Loss = { lost: "Edit without Write", of, restriction: true, place: () => placeOf("tools") };
  const handled = ["tools", "disallowedTools", "mcpServers", "omitClaudeMd"];
  if (hasHooks) handled.push("hooks");
  if (fields.permissionMode === "plan" && !tools?.includes("bash")) handled.push("permissionMode");
  if (native.model !== undefined) handled.push("model");
  return [
    agent.wrapped(`agents/${of}.agent.md`, (body) => markdownFile(own, body)),
    ...losses,
    ...(tools?.includes("edit") && !tools.includes("create") ? [alsoCreates] : []),
    ...servers.losses,
    ...(hasHooks ? emitAgentHooks(hooksOf(agent), setup) : []),
    ...unknown.map((key) => ({ lost: `the unknown field \`${key}\``, of, place: () => placeOf("clients") })),
    ...lostFields(agent, handled),
  ];
}

function hooksOf({ fields, origin, placeOf }: Prompt): Hook[] {
  const source = { origin, place: () => placeOf("hooks") };
  return Object.entries(mappingField(fields.hooks)).flatMap(([event, groups]) =>
    [groups].flat().flatMap((group) => hooksIn(event, mappingField(group), source)),
  );
}
