import type { Fields } from "../syntax/fields.js";
import { formatFrontmatter } from "../syntax/format-frontmatter.js";
import { SCAFFOLD_MARK } from "./checks/text.js";

/** A note for the author to replace. Every compile warns of it until then. */
export function fillIn(what: string): string {
  return `${SCAFFOLD_MARK} ${what}`;
}

export function yamlText(fields: Fields): string {
  return `${formatFrontmatter(fields)}\n`;
}

export function markdownText(fields: Fields, body: string): string {
  return `---\n${yamlText(fields)}---\n\n${body}\n`;
}
