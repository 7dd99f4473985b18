import { type Diagnostic, diagnostic, type Place } from "../../diagnostics/diagnostic.js";
import type { Locate } from "../../diagnostics/position.js";
import { LIMITS } from "../../fs/limits.js";
import { findDelimiterPairs } from "../../syntax/liquid/delimiters.js";
import { maskCode } from "../../syntax/markdown/mask.js";
import { PARTIALS } from "../agent/partials.js";
import { checkXml } from "./xml.js";

/** What `agentcc new` writes wherever the author has to fill something in. */
export const SCAFFOLD_MARK = "Replace this text:";

const NOTES = ["TODO:", "FIXME:", "TBD:"];
const SUSPECT = new RegExp(`\\b(?:${NOTES.join("|")})|${SCAFFOLD_MARK}|\\[object Object\\]`, "g");

/** Plain text is far quicker to search for. */
const SUSPECT_WORDS = [...NOTES, SCAFFOLD_MARK, "[object"];

const VARIABLES = [
  ...Object.values(PARTIALS),
  "frontmatter",
  "skills",
  "preloadedSkills",
  "dynamicSkills",
  "preloadedSkillIds",
];
const OWN_VARIABLE = new RegExp(
  `^\\{\\{-?\\s*(?:(?:${VARIABLES.join("|")})\\s*(?:\\||-?\\}\\})|(?:agent|vars|project)\\.\\w)`,
);

/** Checks text that reaches the model: tags, fences, template artifacts and placeholders. */
export function checkText(text: string, locate: Locate, { keepDelimiters = false } = {}): Diagnostic[] {
  const masked = maskCode(text);
  const found = checkXml(masked, locate);

  for (const { start, end } of findDelimiterPairs(masked).slice(0, LIMITS.findings)) {
    const { prose } = masked;
    const place = locate(start, end - start);
    // `${{ vars.X }}` belongs to GitHub Actions.
    if (prose[start - 1] !== "$" && OWN_VARIABLE.test(prose.slice(start, Math.min(end, start + 100)))) {
      const help = "Put the text in backticks. A file is rendered only when it is named *.md.liquid.";
      found.push(diagnostic("template-artifact", "this template variable was never rendered", place, help));
    } else if (!keepDelimiters) {
      const help = "If the model should see them, put the text in backticks.";
      found.push(diagnostic("leftover-delimiter", "Liquid delimiters reach the model as text", place, help));
    }
  }

  if (!SUSPECT_WORDS.some((word) => text.includes(word))) return found;
  const { prose } = masked;
  SUSPECT.lastIndex = 0;
  for (let match = SUSPECT.exec(prose); match && found.length < 3 * LIMITS.findings; match = SUSPECT.exec(prose)) {
    const [word] = match;
    const place = locate(match.index, word.length);
    found.push(
      word[0] === "["
        ? diagnostic(
            "template-artifact",
            `${word} reaches the model`,
            place,
            "Print one of the object's fields, or use backticks.",
          )
        : diagnostic(
            "placeholder",
            `"${word}" reaches the model`,
            place,
            "Write the missing text, or remove the note.",
          ),
    );
  }
  return found;
}

/** A description is metadata, which `checkText` never sees, and yet the model chooses by it. */
export function checkFilledIn(description: unknown, place: () => Place): Diagnostic[] {
  if (typeof description !== "string" || !description.includes(SCAFFOLD_MARK)) return [];
  return [diagnostic("placeholder", `"${SCAFFOLD_MARK}" reaches the model`, place(), "Write the description.")];
}
