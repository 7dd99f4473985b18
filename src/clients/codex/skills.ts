// Codex has skills, and neither commands nor path rules. Those become skills in its own folder.

import { mergeClientFields } from "../../kinds/client-fields.js";
import { isTrue } from "../../kinds/frontmatter-fields.js";
import { textArtifact } from "../../output/artifact.js";
import { valueAt } from "../../syntax/fields.js";
import type { Prompt, Setup, SkillPrompt, Translated } from "../other-client.js";
import { commandAsSkill, ruleAsSkill, USER_ONLY } from "../portable/as-skill.js";
import { lostFields } from "../portable/losses.js";
import { lostPlaceholders } from "../portable/placeholder-losses.js";
import { configEntry, usersConfig } from "./config.js";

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
  const { name, file, losses } = commandAsSkill(command, setup, "$");
  return [
    file,
    ...(isTrue(command.fields[USER_ONLY])
      ? [textArtifact(`skills/${name}/${POLICY_FILE}`, POLICY, command.origin)]
      : []),
    ...listDescriptions(command, setup),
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
