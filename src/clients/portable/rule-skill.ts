import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import type { Prompt, Setup, Translated } from "../other-client.js";
import { skillText } from "./skill-files.js";

/** A path rule for a client that has none: a skill in its own folder, whose description names the patterns. */
export function ruleAsSkill(rule: Prompt, patterns: string[], { skills }: Setup): Translated[] {
  const name = `rule-${rule.id.replaceAll(":", "-")}`;
  if (skills.some((skill) => skill.name === name)) {
    const message = `this rule becomes the skill "${name}", and another skill has that name`;
    throw new Failure(diagnostic("duplicate-id", message, rule.placeOf("paths"), "Rename one of them."));
  }
  const description = `Rules to load before reading or changing files that match ${patterns.join(", ")}`;
  const text = (): string => skillText({ ...rule, fields: { description } }, name, rule.native, rule.body());
  return [
    rule.file(`skills/${name}/SKILL.md`, text),
    { lost: "loading a path rule by itself, so it is a skill", of: rule.id, place: () => rule.placeOf("paths") },
  ];
}
