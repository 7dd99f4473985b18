// Commands and path rules for a client that has no placeholders, and takes them as skills.

import { generatedIn } from "../../output/manifest.js";
import type { Fields } from "../../syntax/fields.js";
import { textField } from "../../syntax/fields.js";
import type { Loss, Prompt, Setup, Translated } from "../other-client.js";
import { AGENTS_FOLDER } from "../registry.js";
import { respell } from "./arguments.js";
import { lostInSkill, skillText } from "./skill-files.js";

/** The model gets a command beside the user's message, so it is told how to fill in the placeholders itself. */
export function explainedBody(prompt: Prompt): { body: string; takesArguments: boolean; losses: Loss[] } {
  const meanings = new Map<string, string>();
  const losses: Loss[] = [];
  const explain = (written: string, meaning: string): string => {
    meanings.set(written, `\`${written}\` stands for ${meaning}`);
    return written;
  };
  const text = respell(prompt, {
    all: (written) => explain(written, "all of them"),
    argument: (index, written) => explain(written, `argument number ${index + 1}`),
    shell(command, written) {
      losses.push({ lost: "running !`commands` in advance", of: prompt.id, place: () => prompt.placeOfText(written) });
      return written.startsWith("!")
        ? `(run \`${command}\` and use its output)`
        : `Run this, and use its output:\n\n\`\`\`sh\n${command}\n\`\`\``;
    },
  });
  const note = `The arguments are what the user wrote after this command's name. Below, ${[...meanings.values()].join(", and ")}.\n\n`;
  return { body: meanings.size > 0 ? note + text : text, takesArguments: meanings.size > 0, losses };
}

/** A skill's file is shared, so its placeholders stay as they are. */
export function lostPlaceholders(skill: Prompt): Loss[] {
  const { takesArguments, losses } = explainedBody(skill);
  const lost = { lost: "a skill's arguments", of: skill.id, place: () => ({ file: skill.origin }) };
  return takesArguments ? [lost, ...losses] : losses;
}

/** A name for the skill that stands for a command or a rule, which no other skill or command has. */
export function freeSkillName(id: string, kind: "command" | "rule", { disk, skills, commands }: Setup): string {
  const flat = (name: string): string => name.replaceAll(":", "-");
  const isTaken = (name: string): boolean => {
    const path = `skills/${name}/SKILL.md`;
    return (
      skills.some((skill) => skill.name === name || skill.id === name) ||
      commands.some((other) => (kind === "rule" ? flat(other.id) === name : other.id === name && other.id !== id)) ||
      (disk.stat(`${AGENTS_FOLDER}/${path}`) !== undefined && !generatedIn(disk, AGENTS_FOLDER)(path))
    );
  };
  let name = kind === "rule" ? `${flat(id)}-rule` : flat(id);
  while (isTaken(name)) name += `-${kind}`;
  return name;
}

/** The model has to load it by itself, which its description asks for. */
export function ruleAsSkill(rule: Prompt, patterns: string[], setup: Setup, fields: Fields = {}): Translated[] {
  const name = freeSkillName(rule.id, "rule", setup);
  const description = `Read this before you work on a file that matches ${patterns.join(" or ")}. ${textField(rule.fields.description)}`;
  const described = { ...rule, fields: { description } };
  return [
    rule.file(
      `skills/${name}/SKILL.md`,
      () => skillText(described, name, { ...fields, ...rule.native }, rule.body()),
      fields,
    ),
    ...lostInSkill(described),
  ];
}
