import type { Fields } from "../../syntax/fields.js";
import { mappingField, textField, withoutNulls } from "../../syntax/fields.js";
import type { NativePrompt } from "../native-setup.js";
import { withNative } from "../portable/given-fields.js";
import { BUILT_IN_AGENTS, HEX_OF_COLOR } from "./facts.js";
import { agentTools } from "./read-permission.js";
import { fromSwitches } from "./rules.js";
import { fromTemplate } from "./template.js";

// An agent or a command of OpenCode's, from a file or from a config, as a source.

type Source = Pick<NativePrompt, "fields" | "body">;

export function asAgent(id: string, given: Fields, body: string, servers: string[]): Source {
  const {
    name: _name,
    description,
    mode = "all",
    steps,
    maxSteps,
    color,
    tools,
    permission,
    ...native
  } = withoutNulls(given);
  const rules = typeof permission === "string" ? { "*": permission } : mappingField(permission);
  const { fields, rest } = agentTools({ ...fromSwitches(tools), ...rules }, servers);
  const named = [...HEX_OF_COLOR].find(([, hex]) => hex === color)?.[0];
  return {
    fields: withNative(
      "opencode",
      { name: id, description, ...fields, maxTurns: steps ?? maxSteps, color: named },
      {
        ...native,
        mode: mode === "subagent" ? undefined : mode,
        color: named ? undefined : color,
        permission: Object.keys(rest).length > 0 ? rest : undefined,
      },
    ),
    body: `${body.trim()}\n`,
  };
}

export function asCommand(given: Fields, template: string): Source & { takesRest: boolean } {
  const { name: _name, description, agent, subtask, ...native } = withoutNulls(given);
  const named = [...BUILT_IN_AGENTS].find(([, own]) => own === agent)?.[0] ?? agent;
  const fields =
    subtask === true && textField(agent)
      ? withNative("opencode", { description, context: "fork", agent: named }, native)
      : withNative("opencode", { description }, { ...native, agent, subtask });
  return { fields, ...fromTemplate(template) };
}
