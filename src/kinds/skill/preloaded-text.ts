import type { SourceFile } from "../../fs/source-file.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";
import { withoutArguments } from "../checks/expansion.js";
import { listField } from "../list-field.js";

/** The text of SKILL.md after its frontmatter, trimmed, as the client would preload it. */
export function preloadedText(source: SourceFile): string {
  const { fields, body } = parseMarkdown(source.file, source.text());
  return withoutArguments(body, listField(fields?.arguments) ?? []).trim();
}

/** Only Claude Code fills in the variable. */
export function withSkillFolder(text: string, folder: string): string {
  return text.replace(/\$\{CLAUDE_SKILL_DIR\}/g, () => folder);
}
