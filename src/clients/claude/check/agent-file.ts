import { attempt, type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import { locator } from "../../../diagnostics/position.js";
import type { SourceFile } from "../../../fs/source-file.js";
import { readAgentFile } from "../../../kinds/agent/read.js";
import { checkText } from "../../../kinds/checks/text.js";
import { checkEarlyDelimiter } from "../../../kinds/skill/read.js";
import { splitFrontmatter } from "../../../syntax/frontmatter.js";

/** Checks an agent's file as Claude Code will read it, with no compiler in between to mend it. */
export function checkAgentFile(source: SourceFile): Diagnostic[] {
  const { file } = source;
  const { fields, diagnostics } = readAgentFile(source, "agent");
  const markdown = attempt([], () => splitFrontmatter(file, source.text()));
  if (!markdown) return diagnostics;
  const found = [...diagnostics];
  if (markdown.flaw === "late") {
    const message = "Claude Code sees no frontmatter unless `---` is the first line";
    found.push(diagnostic("frontmatter-missing", message, { file, line: 1 }, "Remove what comes before it."));
  }
  for (const entry of markdown.yaml ? checkEarlyDelimiter(markdown.yaml) : [])
    found.push({ ...entry, severity: "error" });
  for (const key of fields ? ["name", "description"] : []) {
    if (fields?.[key] != null) continue;
    const message = `Claude Code drops an agent that has no \`${key}\``;
    found.push(diagnostic("missing-field", message, { file, line: 1 }, `Add \`${key}\` to the frontmatter.`));
  }
  return [...found, ...checkText(markdown.body, locator(file, markdown.body, markdown.bodyLine))];
}
