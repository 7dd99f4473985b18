// Codex has skills, and neither commands nor path rules. Those become skills in its own folder.

import { mergeClientFields } from "../../kinds/client-fields.js";
import { isTrue } from "../../kinds/frontmatter-fields.js";
import { textArtifact } from "../../output/artifact.js";
import { valueAt } from "../../syntax/fields.js";
import type { Prompt, Setup, SkillPrompt, Translated } from "../other-client.js";
import { explainedBody, freeSkillName, lostPlaceholders, ruleAsSkill } from "../portable/as-skill.js";
import { lostFields } from "../portable/losses.js";
import { lostInSkill, skillText } from "../portable/skill-files.js";
import { configEntry, usersConfig } from "./config.js";

const USER_ONLY = "disable-model-invocation";
const POLICY_FILE = "agents/openai.yaml";
const POLICY = "policy:\n  allow_implicit_invocation: false\n";
const OMITS_DESCRIPTIONS = ["features", "omit_skill_descriptions"];

export function emitSkill(skill: SkillPrompt, setup: Setup): Translated[] {
  const isCarried = !isTrue(skill.fields[USER_ONLY]) || skill.addFile(POLICY_FILE, POLICY);
  return [
    ...listDescriptions(skill, setup),
    ...lostFields(skill, ["when_to_use", "argument-hint", ...(isCarried ? [USER_ONLY] : [])]),
    ...lostPlaceholders(skill),
  ];
}

export function emitCommand(command: Prompt, setup: Setup): Translated[] {
  const { id, origin, native } = command;
  const name = freeSkillName(id, "command", setup);
  const { body, losses } = explainedBody(command);
  const isUsersOnly = isTrue(command.fields[USER_ONLY]);
  // Cursor reads this folder too, and honours the field.
  const fields = { [USER_ONLY]: isUsersOnly || undefined, ...native };
  const renamed = {
    lost: "the names of commands that skills have too",
    of: `${id} is $${name}`,
    place: () => ({ file: origin }),
  };
  return [
    command.file(`skills/${name}/SKILL.md`, () => skillText(command, name, fields, body)),
    ...(isUsersOnly ? [textArtifact(`skills/${name}/${POLICY_FILE}`, POLICY, origin)] : []),
    ...listDescriptions(command, setup),
    ...(name === id.replaceAll(":", "-") ? [] : [renamed]),
    ...lostFields(command, ["when_to_use", "argument-hint", "arguments", USER_ONLY]),
    ...lostInSkill(command),
    ...seenByCursor(command, setup),
    ...losses,
  ];
}

export function emitPathRule(rule: Prompt, patterns: string[], setup: Setup): Translated[] {
  // Cursor has the rule itself. This field keeps the skill from its model, and Codex ignores it.
  const fields = setup.clients.includes("cursor") ? { [USER_ONLY]: true } : {};
  return [
    ...ruleAsSkill(rule, patterns, setup, fields),
    ...listDescriptions(rule, setup),
    ...seenByCursor(rule, setup),
  ];
}

function seenByCursor({ id, fields, placeOf }: Prompt, { clients }: Setup): Translated[] {
  if (!clients.includes("cursor") || mergeClientFields(fields.clients).cursor !== false) return [];
  return [{ lost: "`cursor: false`, since Cursor reads Codex's skills too", of: id, place: () => placeOf("clients") }];
}

/** By default Codex lists skills by name alone, and the model cannot tell when to use one. */
function listDescriptions({ id, origin }: Prompt, setup: Setup): Translated[] {
  const place = (): { file: string } => ({ file: origin });
  const chosen = valueAt(usersConfig(setup), OMITS_DESCRIPTIONS);
  if (chosen === undefined) return [configEntry(OMITS_DESCRIPTIONS, false, { origin, place })];
  return chosen === false ? [] : [{ lost: "descriptions, as your `omit_skill_descriptions` asks", of: id, place }];
}
