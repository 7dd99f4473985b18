import { isTrue } from "../../kinds/frontmatter-fields.js";
import type { Prompt, Setup, Translated } from "../other-client.js";
import { respell } from "../portable/arguments.js";
import { lostFields } from "../portable/losses.js";
import { lostPlaceholders } from "../portable/placeholder-losses.js";
import { lostInSkill, skillText } from "../portable/skill-files.js";
import { lostImports } from "../portable/standing-text.js";

export const SKILL_FIELDS = ["when_to_use", "argument-hint", "disable-model-invocation", "user-invocable"];

/** A skill, even beside Claude Code's file, which it hides: Copilot misses one in a group, and names no arguments. */
export function emitCommand(command: Prompt, { skills }: Setup): Translated[] {
  const { id, fields, native, origin } = command;
  if (skills.some((skill) => skill.name === id))
    return [{ lost: "commands with the name of a skill", of: id, place: () => ({ file: origin }) }];
  const flag = (key: string): boolean | undefined => (fields[key] == null ? undefined : isTrue(fields[key]));
  const hint = fields["argument-hint"];
  const own = {
    "argument-hint": Array.isArray(hint) ? `[${hint.join(", ")}]` : hint?.toString(),
    "disable-model-invocation": flag("disable-model-invocation"),
    "user-invocable": flag("user-invocable"),
    ...native,
  };
  const body = (): string =>
    respell(command, {
      all: (written) => written,
      argument: (index) => `$ARGUMENTS[${index}]`,
      shell: (_, written) => written,
      text: (text) => text.replace(/\$(?:ARGUMENTS\b|\d(?!\w))/g, "\\$&"),
    });
  return [
    command.file(`skills/${id.replaceAll(":", "-")}/SKILL.md`, () => skillText(command, id, own, body())),
    ...lostFields(command, [...SKILL_FIELDS, "arguments"]),
    ...lostPlaceholders(command, ["shell", "variable"]),
    ...lostImports({ text: command.body(), origin }),
    ...lostInSkill(command),
  ];
}
