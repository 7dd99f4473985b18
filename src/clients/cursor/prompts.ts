import { markdownFile } from "../portable/prompts.js";

// Agents, skills and commands.

import { mergeClientFields } from "../../kinds/client-fields.js";
import { textField, withoutNulls } from "../../syntax/fields.js";
import type { Loss, Prompt, Setup, Translated } from "../other-client.js";
import { commandAsSkill, USER_ONLY } from "../portable/as-skill.js";
import { lostFields } from "../portable/losses.js";
import { checkNativeFields } from "../portable/native-fields.js";
import { lostPlaceholders } from "../portable/placeholder-losses.js";
import { EDIT_TOOLS, toolsOf } from "../portable/tools.js";
import { agentSchema } from "./facts.js";

/** It is written even when `.claude/agents/` has the agent: this copy wins, and only it has `readonly` and the skills. */
export function emitAgent(agent: Prompt): Translated[] {
  const { id, fields, placeOf } = agent;
  const native = withoutNulls(agent.native);
  checkNativeFields(agent, "cursor", agentSchema);

  const { allowed, denied, cannotEdit } = toolsOf(fields);
  const own = {
    name: textField(fields.name) || id,
    description: fields.description,
    readonly: cannotEdit || undefined,
    is_background: String(fields.background) === "true" || undefined,
    ...native,
  };
  const isCarried = !allowed && denied.every((tool) => own.readonly && EDIT_TOOLS.includes(tool));
  const toolList: Loss = {
    lost: own.readonly ? "a read-only agent's list of tools, beyond `readonly`" : "an agent's list of tools",
    of: id,
    restriction: true,
    place: () => placeOf(fields.tools === undefined ? "disallowedTools" : "tools"),
  };
  const handled = ["tools", "disallowedTools", "background", ...(native.model ? ["model"] : [])];
  return [
    agent.wrapped(`agents/${id}.md`, (body) => markdownFile(own, body)),
    ...(isCarried ? [] : [toolList]),
    ...lostFields(agent, fields.permissionMode === "plan" ? [...handled, "permissionMode"] : handled),
  ];
}

export function emitSkill(skill: Prompt): Translated[] {
  return [...lostFields(skill, ["when_to_use", "argument-hint", USER_ONLY]), ...lostPlaceholders(skill)];
}

/** Cursor's commands are giving way to skills, which have descriptions, and which it finds in `.codex/` too. */
export function emitCommand(command: Prompt, setup: Setup): Translated[] {
  const { file, losses } = commandAsSkill(command, setup, "/");
  const isInCodex = setup.clients.includes("codex") && mergeClientFields(command.fields.clients).codex !== false;
  return isInCodex && Object.keys(command.native).length === 0 ? losses : [file, ...losses];
}
