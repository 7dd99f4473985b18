import type { Prompt, Setup, Translated } from "../other-client.js";
import { skillText } from "./skill-files.js";

/** A rule with `paths` as a skill in the client's own folder, which the model is told to load for those files. */
export function pathRuleSkill(rule: Prompt, patterns: string[], { skills }: Setup): Translated[] {
  const { id, native, placeOf } = rule;
  let name = `rule-${id.replaceAll(":", "-")}`;
  while (skills.some((skill) => skill.id === name || skill.name === name)) name += "-paths";
  const description = `Rules to load before reading or changing a file that matches: ${patterns.join(", ")}`;
  const text = (): string => skillText({ ...rule, fields: { description } }, name, native, rule.body());
  return [
    rule.file(`skills/${name}/SKILL.md`, text),
    { lost: "loading a rule by its `paths`, which is left to the model", of: id, place: () => placeOf("paths") },
  ];
}
