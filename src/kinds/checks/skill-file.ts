import { SKILL_DESCRIPTION_LIMIT } from "../../clients/claude/facts.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import { textField, withoutNulls } from "../../syntax/fields.js";
import type { Markdown } from "../../syntax/frontmatter.js";
import { checkSchema } from "../../syntax/schema.js";
import { checkClientNames, skillFieldsSchema } from "../frontmatter-fields.js";
import { checkAsWritten, checkReadable } from "./frontmatter.js";
import { asWarnings, checkFilledIn, checkText } from "./text.js";

/**
 * Checks a SKILL.md or a command, compiled or hand-written. These reach the client as they are, and it loads them
 * whatever their text says, so only a file that cannot be read is an error.
 */
export function checkSkillFile(
  markdown: Markdown,
  { locate = locator(markdown.file, markdown.body, markdown.bodyLine), keepDelimiters = false } = {},
): Diagnostic[] {
  const { body, placeOf } = markdown;
  const fields = withoutNulls(markdown.fields ?? {});
  const found = [
    ...checkReadable(markdown, { required: false }),
    ...checkAsWritten(markdown, { required: false }),
    ...checkSchema(skillFieldsSchema, fields, placeOf, { unknown: "unknown-field", invalid: "ignored-value" }),
    ...checkClientNames(fields, placeOf),
    ...checkFilledIn(fields.description, () => placeOf(["description"])),
    ...asWarnings(checkText(body, locate, { keepDelimiters })),
  ];
  const length = textField(fields.description).length + textField(fields.when_to_use).length;
  if (length > SKILL_DESCRIPTION_LIMIT) {
    const message = `the description has ${length} characters, and Claude Code cuts it at ${SKILL_DESCRIPTION_LIMIT}`;
    found.push(diagnostic("long-description", message, placeOf(["description"]), "Move the detail into the body."));
  }
  return found;
}
