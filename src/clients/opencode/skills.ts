import { isTrue } from "../../kinds/frontmatter-fields.js";
import type { Loss, Setup, SkillPrompt, Translated } from "../other-client.js";
import { respell } from "../portable/arguments.js";
import { lostFields } from "../portable/losses.js";
import { emitPermissions } from "./permissions.js";

export function emitSkill(skill: SkillPrompt, setup: Setup): Translated[] {
  const losses: Loss[] = [];
  const lose = (lost: string, written: string): string => {
    losses.push({ lost, of: skill.id, place: () => skill.placeOfText(written) });
    return written;
  };
  // The file is shared with other clients, so its placeholders stay Claude Code's.
  respell(skill, {
    all: (written) => written,
    argument: (_, written) => lose("a skill's arguments by position or name", written),
    shell: (_, written) => lose("a skill's shell commands when the model loads it", written),
  });
  // With no rules in the settings, nothing else writes the one that hides the skill.
  const hides = isTrue(skill.fields["disable-model-invocation"]) && setup.permissions.length === 0;
  return [
    ...(hides ? emitPermissions([], setup) : []),
    ...losses,
    ...lostFields(skill, ["when_to_use", "disable-model-invocation"]),
  ];
}
