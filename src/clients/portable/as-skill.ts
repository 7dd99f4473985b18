// Commands and path rules for a client that takes them only as skills.

import { isTrue } from "../../kinds/frontmatter-fields.js";
import type { Artifact } from "../../output/artifact.js";
import { generatedIn } from "../../output/manifest.js";
import type { Fields } from "../../syntax/fields.js";
import { textField } from "../../syntax/fields.js";
import type { Loss, Prompt, Setup, Translated } from "../other-client.js";
import { AGENTS_FOLDER } from "../registry.js";
import { respell } from "./arguments.js";
import { lostFields } from "./losses.js";
import { lostPlaceholders } from "./placeholder-losses.js";
import { lostInSkill, skillText } from "./skill-files.js";

export const USER_ONLY = "disable-model-invocation";

/** `file` is its SKILL.md. `sign` is what the user types before its name. */
export function commandAsSkill(
  command: Prompt,
  setup: Setup,
  sign: "$" | "/",
): { name: string; file: Artifact; losses: Loss[] } {
  const { id, fields, native, origin } = command;
  const name = freeSkillName(id, "command", setup);
  // Codex ignores the field, but Cursor reads Codex's folder too.
  const own = { [USER_ONLY]: isTrue(fields[USER_ONLY]) || undefined, ...native };
  const renamed = {
    lost: "the names of commands that skills have too",
    of: `${id} is ${sign}${name}`,
    place: () => ({ file: origin }),
  };
  return {
    name,
    file: command.file(`skills/${name}/SKILL.md`, () => skillText(command, name, own, explainedBody(command))),
    losses: [
      ...(name === id.replaceAll(":", "-") ? [] : [renamed]),
      ...lostFields(command, ["when_to_use", "argument-hint", "arguments", USER_ONLY]),
      ...lostInSkill(command),
      ...lostPlaceholders(command, ["shell", "variable"]),
    ],
  };
}

/** The model gets a command beside the user's message, so it is told how to fill in the placeholders itself. */
function explainedBody(prompt: Prompt): string {
  const meanings = new Map<string, string>();
  const explain = (written: string, meaning: string): string => {
    meanings.set(written, `\`${written}\` stands for ${meaning}`);
    return written;
  };
  const text = respell(prompt, {
    all: (written) => explain(written, "all of them"),
    argument: (index, written) => explain(written, `argument number ${index + 1}`),
    shell: (command, written) =>
      written.startsWith("!")
        ? `(run \`${command}\` and use its output)`
        : `Run this, and use its output:\n\n\`\`\`sh\n${command}\n\`\`\``,
  });
  const note = `The arguments are what the user wrote after this command's name. Below, ${[...meanings.values()].join(", and ")}.\n\n`;
  return meanings.size > 0 ? note + text : text;
}

/** A name for the skill that stands for a command or a rule, which no other skill or command has. */
function freeSkillName(id: string, kind: "command" | "rule", { disk, skills, commands }: Setup): string {
  const flat = (name: string): string => name.replaceAll(":", "-");
  const isTaken = (name: string): boolean => {
    const file = `${AGENTS_FOLDER}/skills/${name}/SKILL.md`;
    return (
      skills.some((skill) => skill.name === name || skill.id === name) ||
      commands.some((other) => (kind === "rule" ? flat(other.id) === name : other.id === name && other.id !== id)) ||
      (disk.stat(file) !== undefined && !generatedIn(disk, AGENTS_FOLDER)(file))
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
    {
      lost: "loading a rule by its `paths`, which is left to the model",
      of: rule.id,
      place: () => rule.placeOf("paths"),
    },
    ...lostInSkill(described),
  ];
}
