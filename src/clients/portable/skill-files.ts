import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import type { Cache } from "../../fs/cache.js";
import { cached } from "../../fs/cache.js";
import { decodeExactly } from "../../fs/text.js";
import type { ResolvedSkill } from "../../kinds/skill/resolver.js";
import type { Artifact } from "../../output/artifact.js";
import { textArtifact } from "../../output/artifact.js";
import type { Fields } from "../../syntax/fields.js";
import type { Loss, Prompt } from "../other-client.js";
import type { Mover } from "./prompts.js";
import { descriptionOf, markdownFile } from "./prompts.js";

// Skills in the form that every other client loads.

/** Past these, Codex or Copilot drops a skill. */
const LONGEST_NAME = 64;
const LONGEST_DESCRIPTION = 1024;

/** The frontmatter's `name` stays, so that a client which also reads Claude Code's copy lists the two as one. */
export function skillName({ id, info }: ResolvedSkill): string {
  return info.alias ?? id;
}

/** The text of a SKILL.md. Throws a Failure for a name that is too long. */
export function skillText(
  prompt: Pick<Prompt, "id" | "fields" | "body" | "placeOf">,
  name: string,
  fields: Fields,
  body: string,
): string {
  if (name.length > LONGEST_NAME) {
    const message = `"${name}" has more than ${LONGEST_NAME} characters, so Codex and Copilot drop this skill`;
    throw new Failure(diagnostic("invalid-id", message, prompt.placeOf("name"), "Shorten it."));
  }
  const whole = descriptionOf(prompt);
  const description =
    whole.length > LONGEST_DESCRIPTION
      ? `${whole.slice(0, LONGEST_DESCRIPTION - 1).replace(/[\ud800-\udbff]$/, "")}…`
      : whole;
  return markdownFile({ name, description, ...fields }, body);
}

/** What a skill or a command loses in any other client's SKILL.md. */
export function lostInSkill(prompt: Prompt): Loss[] {
  const { id, placeOf } = prompt;
  const isCut = descriptionOf(prompt).length > LONGEST_DESCRIPTION;
  const lost = `a description's text past ${LONGEST_DESCRIPTION} characters`;
  return isCut ? [{ lost, of: id, place: () => placeOf("description") }] : [];
}

/** A skill's files in `skills/ID/`, SKILL.md first. `folder` is how prompts name that. */
export function skillFiles(
  skill: ResolvedSkill,
  prompt: Prompt,
  copies: Artifact[],
  folder: string,
  mover: Mover,
  cache: Cache,
): Artifact[] {
  const { name: _name, description: _description, when_to_use: _when, clients: _clients, ...rest } = prompt.fields;
  const hint = rest["argument-hint"];
  // Copilot drops a skill whose hint YAML reads as a list.
  const fields = { ...rest, "argument-hint": Array.isArray(hint) ? `[${hint.join(", ")}]` : hint, ...prompt.native };
  const fileWith = (body: string): string => skillText(prompt, skillName(skill), fields, body);
  const main = prompt.wrapped(`skills/${skill.id}/SKILL.md`, fileWith, { skillFolder: folder });
  return [main, ...copies.slice(1).map((copy) => withPathsMoved(copy, mover, cache))];
}

function withPathsMoved(copy: Artifact, { move }: Mover, cache: Cache): Artifact {
  const { path, origin, mode, hash } = copy;
  const namesSkills = cached(cache, `names skills ${path} ${origin}`, hash, () =>
    copy.content().includes(".claude/skills/"),
  );
  const text = namesSkills ? decodeExactly(copy.content()) : undefined;
  return text === undefined ? copy : textArtifact(path, move(text), origin, mode);
}
