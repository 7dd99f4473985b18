import { Failure } from "../../diagnostics/diagnostic.js";
import type { Fields } from "../../syntax/fields.js";
import { isMapping, mappingField, textField } from "../../syntax/fields.js";
import { checkSchema } from "../../syntax/schema.js";
import type { Hook, Loss, Prompt, Setup, Translated } from "../other-client.js";
import { lostFields } from "../portable/losses.js";
import { plainServer } from "../portable/plain-server.js";
import { markdownFile } from "../portable/prompts.js";
import { ownServers, toolList } from "../portable/tool-list.js";
import { agentSchema, TOOL_NAMES } from "./facts.js";
import { emitAgentHooks } from "./hooks.js";

/** It is written even beside Claude Code's, which it hides, since Copilot would ignore `disallowedTools` there. */
export function emitAgent(agent: Prompt, setup: Setup): Translated[] {
  const { id: of, fields, native, placeOf } = agent;
  const problems = checkSchema(agentSchema.loose(), withoutEmpty(native), () => placeOf("clients"), {
    unknown: "unknown-key",
    invalid: "invalid-value",
    above: ["clients", "copilot"],
    loss: "Copilot would drop this agent",
  });
  if (problems.length > 0) throw new Failure(problems);

  const { tools, losses } = toolList(agent, setup, TOOL_NAMES);
  const servers = Object.entries(ownServers(fields)).map(([id, config]) => ({
    id,
    ...plainServer({ id, config, place: () => placeOf("mcpServers") }),
  }));
  const carried = servers.flatMap(({ id, config }) => (config ? [[id, { ...config, tools: ["*"] }]] : []));
  // A user's agent would look for its scripts in each project.
  const hasHooks = setup.scope.type !== "user";
  const own = {
    name: textField(fields.name) || of,
    description: textField(fields.description) || of,
    tools,
    "include-custom-instructions": String(fields.omitClaudeMd) !== "true",
    "mcp-servers": carried.length > 0 ? Object.fromEntries(carried) : undefined,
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
    agent.file(`agents/${of}.agent.md`, () => markdownFile(own, agent.body()), own),
    ...losses,
    ...(tools?.includes("edit") && !tools.includes("create") ? [alsoCreates] : []),
    ...servers.flatMap((server) => server.losses),
    ...(hasHooks ? emitAgentHooks(hooksOf(agent), setup) : []),
    ...unknown.map((key) => ({ lost: `the unknown field \`${key}\``, of, place: () => placeOf("clients") })),
    ...lostFields(agent, handled),
  ];
}

/** A null takes a field out of the file. */
function withoutEmpty(native: Fields): Fields {
  return Object.fromEntries(Object.entries(native).filter(([key, value]) => value !== null || key === "description"));
}

function hooksOf({ fields, origin, placeOf }: Prompt): Hook[] {
  return Object.entries(mappingField(fields.hooks)).flatMap(([event, groups]) =>
    [groups]
      .flat()
      .filter(isMapping)
      .flatMap(({ matcher, hooks }) =>
        [hooks]
          .flat()
          .filter(isMapping)
          .map((action) => ({
            event,
            matcher: textField(matcher) || undefined,
            action,
            origin,
            place: () => placeOf("hooks"),
          })),
      ),
  );
}
