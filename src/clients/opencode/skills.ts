import { isTrue } from "../../kinds/frontmatter-fields.js";
import type { Setup, SkillPrompt, Translated } from "../other-client.js";
import { lostFields } from "../portable/losses.js";
import { lostPlaceholders } from "../portable/placeholder-losses.js";
import { emitPermissions } from "./permissions.js";

export function emitSkill(skill: SkillPrompt, setup: Setup): Translated[] {
  // With no rules in the settings, nothing else writes the one that hides the skill.
  const hides = isTrue(skill.fields["disable-model-invocation"]) && setup.permissions.length === 0;
  return [
    ...(hides ? emitPermissions([], setup) : []),
    // The file is shared with other clients, so its placeholders stay Claude Code's.
    ...lostPlaceholders(skill, ["position", "name", "shell", "variable"]),
    ...lostFields(skill, ["when_to_use", "disable-model-invocation"]),
  ];
}
