// Agents, skills and commands.

import { Failure } from "../../diagnostics/diagnostic.js";
import { mergeClientFields } from "../../kinds/client-fields.js";
import { isTrue } from "../../kinds/frontmatter-fields.js";
import { textField, withoutNulls } from "../../syntax/fields.js";
import { checkSchema } from "../../syntax/schema.js";
import type { Loss, Prompt, Setup, Translated } from "../other-client.js";
import { explainedBody, freeSkillName, lostPlaceholders } from "../portable/as-skill.js";
import { lostFields } from "../portable/losses.js";
import { NO_EDITS } from "../portable/native-parts.js";
import { markdownFile } from "../portable/prompts.js";
import { lostInSkill, skillText } from "../portable/skill-files.js";
import { toolsOf } from "../portable/tools.js";
import { agentSchema } from "./facts.js";

const USER_ONLY = "disable-model-invocation";

/** It is written even when `.claude/agents/` has the agent: this copy wins, and only it has `readonly` and the skills. */
export function emitAgent(agent: Prompt): Translated[] {
  const { id, fields, placeOf } = agent;
  const native = withoutNulls(agent.native);
  const options = { unknown: "invalid-value", invalid: "invalid-value", above: ["clients", "cursor"] } as const;
  const faults =
    Object.keys(native).length > 0 ? checkSchema(agentSchema, native, () => placeOf("clients"), options) : [];
  if (faults.length > 0) throw new Failure(faults);

  const { allowed, denied, cannotEdit } = toolsOf(fields);
  const own = {
    name: textField(fields.name) || id,
    description: fields.description,
    readonly: cannotEdit || undefined,
    is_background: String(fields.background) === "true" || undefined,
    ...native,
  };
  const isCarried = !allowed && denied.every((tool) => own.readonly && NO_EDITS.split(", ").includes(tool));
  const toolList: Loss = {
    lost: own.readonly ? "a read-only agent's list of tools, beyond `readonly`" : "an agent's list of tools",
    of: id,
    restriction: true,
    place: () => placeOf(fields.tools === undefined ? "disallowedTools" : "tools"),
  };
  const handled = ["tools", "disallowedTools", "background", ...(native.model ? ["model"] : [])];
  return [
    agent.file(`agents/${id}.md`, () => markdownFile(own, agent.body())),
    ...(isCarried ? [] : [toolList]),
    ...lostFields(agent, fields.permissionMode === "plan" ? [...handled, "permissionMode"] : handled),
  ];
}

export function emitSkill(skill: Prompt): Translated[] {
  return [...lostFields(skill, ["when_to_use", "argument-hint", USER_ONLY]), ...lostPlaceholders(skill)];
}

/** Cursor's commands are giving way to skills, which have descriptions, and which it finds in `.codex/` too. */
export function emitCommand(command: Prompt, setup: Setup): Translated[] {
  const { id, fields, native, origin } = command;
  const name = freeSkillName(id, "command", setup);
  const { body, losses } = explainedBody(command);
  const isInCodex = setup.clients.includes("codex") && mergeClientFields(fields.clients).codex !== false;
  const own = { [USER_ONLY]: isTrue(fields[USER_ONLY]) || undefined, ...native };
  const hasCopy = !isInCodex || Object.keys(native).length > 0;
  const renamed = {
    lost: "the names of commands that skills have too",
    of: `${id} is /${name}`,
    place: () => ({ file: origin }),
  };
  return [
    ...(hasCopy ? [command.file(`skills/${name}/SKILL.md`, () => skillText(command, name, own, body))] : []),
    ...(name === id.replaceAll(":", "-") ? [] : [renamed]),
    ...lostFields(command, ["when_to_use", "argument-hint", "arguments", USER_ONLY]),
    ...lostInSkill(command),
    ...losses,
  ];
}
