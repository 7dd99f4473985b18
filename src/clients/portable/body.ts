// A prompt's body, as the other clients get it. An edit of that body is applied without loading them, so all that they
// make of it is here.

import { withOneLineEnd } from "../../fs/text.js";
import { withSkillFolder } from "../../kinds/skill/preloaded-text.js";
import { escapeMultiline } from "../../syntax/toml-text.js";
import { SKILL_PATH } from "../claude/skill-paths.js";
import { TEMPLATE_VARIABLE, withoutVariables } from "../gemini/template-variables.js";

/** All that an emitter may know of an agent's body. */
export interface BodyFacts {
  isBlank: boolean;
  /** The first text that Gemini would take for a variable. */
  variable?: string;
}

/** These change only ASCII, so they work on UTF-8 that was read as Latin-1. */
const ESCAPES = { toml: escapeMultiline, gemini: withoutVariables };

/** What is done to a body on its way into a file. */
export interface BodyForm {
  escapeAs?: keyof typeof ESCAPES;
  /** For a skill: what stands for the variable of its folder. */
  skillFolder?: string;
}

/** A file, less the body in it. */
export interface Wrapping extends BodyForm {
  before: string;
  after: string;
}

/** With LF line ends, no blank line at its start, and one line end at its end. */
export function tidyBody(text: string): string {
  const start = (text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text).replace(/^\s*\n/, "");
  return withOneLineEnd(start);
}

/** Points a project's paths into `.claude/skills/` at the folders that `dirs` has by id. */
export function withSkillsIn(text: string, dirs: Map<string, string>): string {
  return text.replace(SKILL_PATH, (path, id: string) =>
    dirs.has(id) ? path.replace(".claude/", `${dirs.get(id)}/`) : path,
  );
}

export function factsOf(body: string): BodyFacts {
  return { isBlank: body === "\n", variable: body.includes("${") ? body.match(TEMPLATE_VARIABLE)?.[0] : undefined };
}

/** The file, in pieces, so that all clients share one copy of the body. */
export function wrapBody({ before, after, escapeAs, skillFolder }: Wrapping, given: Buffer): Buffer[] {
  const body =
    skillFolder === undefined || !given.includes("${CLAUDE_")
      ? given
      : Buffer.from(withSkillFolder(given.toString(), skillFolder));
  return [
    Buffer.from(before),
    escapeAs ? escaped(body, ESCAPES[escapeAs]) : body,
    ...(after ? [Buffer.from(after)] : []),
  ];
}

function escaped(body: Buffer, change: (text: string) => string): Buffer {
  const text = body.toString("latin1");
  const changed = change(text);
  return changed === text ? body : Buffer.from(changed, "latin1");
}
