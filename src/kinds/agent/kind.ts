import { textField } from "../../syntax/fields.js";
import { contentsOf } from "../contents.js";
import type { Kind } from "../kind.js";
import { agentPermissionChanges } from "../permission-changes.js";
import { fillIn, yamlText } from "../starter.js";
import { checkAgentSource } from "./check-source.js";
import { agentCopies } from "./copies.js";
import type { AgentDefinition } from "./definition.js";
import { findAgents } from "./find.js";
import { mergeAgent } from "./merge.js";
import { agentSchema } from "./read.js";

export const agentKind: Kind<AgentDefinition> = {
  find: findAgents,
  describe: (agent, { index }) => textField(mergeAgent(index, agent).value?.fields.description),
  check: checkAgentSource,
  copies: agentCopies,
  contents: ({ source, partials, categoryFormat, fields = {} }) => ({
    ...contentsOf(source, { "output-format": categoryFormat, ...partials }),
    fields,
  }),
  permissionChanges: agentPermissionChanges,
  schema: () => agentSchema,
  starter(name) {
    const names = name.split("/");
    const path = `agents/${name}`;
    const description = fillIn("when Claude Code should delegate to this agent.");
    const files = {
      [`${path}/agent.yaml`]: `${yamlText({ description })}# The fewest that serve. Without this key, the agent has every tool.\ntools: [Read, Grep, Glob]\n`,
      [`${path}/intro.md`]: `${fillIn("the agent's job, and what a good result is.")}\n`,
      [`${path}/workflow.md`]: `1. ${fillIn("the steps that it would not take unprompted.")}\n`,
      [`${path}/output-format.md`]: `${fillIn("what its report holds. Delete this file to use its category's format.")}\n`,
    };
    return { id: names.at(-1) ?? name, names, path, files };
  },
};
