// Claude Code drops an agent whose frontmatter it cannot read, so with `required` a problem is an error. It still loads
// a skill or a command, so for those it is a warning.

import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import type { Markdown } from "../../syntax/frontmatter.js";
import type { YamlText } from "../../syntax/yaml.js";

interface Options {
  required: boolean;
}

const NONE_READ = "Claude Code reads none of this frontmatter";

/** What keeps agentcc itself from reading the frontmatter, and what it had to repair. */
export function checkReadable(
  { file, fields, yaml, flaw, diagnostics }: Markdown,
  { required }: Options,
): Diagnostic[] {
  const code = required ? "frontmatter-missing" : "frontmatter-ignored";
  if (flaw === "unclosed")
    return [
      diagnostic(code, "the frontmatter never closes", { file, line: 1 }, "End it with a line that holds only `---`."),
    ];
  if (required && fields && !yaml) {
    const help = "Start the file with `---`, its name and description, and `---` again.";
    return [diagnostic(code, "this agent has no frontmatter", { file, line: 1 }, help)];
  }
  const invalid = required ? undefined : diagnostics.find((entry) => entry.code === "invalid-yaml");
  return invalid ? [diagnostic(code, `${invalid.message}; ${NONE_READ}`, invalid, invalid.help)] : diagnostics;
}

/**
 * What Claude Code would misread if it got this frontmatter unchanged. Frontmatter that agentcc rewrites needs no such
 * check.
 */
export function checkAsWritten(markdown: Markdown, { required }: Options): Diagnostic[] {
  const { file, yaml, flaw, misreading } = markdown;
  const found: Diagnostic[] = [];
  if (flaw === "late") {
    const message = "Claude Code sees no frontmatter unless `---` is the first line";
    const code = required ? "frontmatter-missing" : "frontmatter-ignored";
    found.push(diagnostic(code, message, { file, line: 1 }, "Remove what comes before it."));
  }
  for (const entry of yaml ? checkEarlyDelimiter(yaml) : [])
    found.push(required ? { ...entry, severity: "error" } : entry);
  if (misreading) {
    const { cause, keys, place, help } = misreading;
    const effect = keys ? `Claude Code misreads \`${keys.join("`, `")}\`` : NONE_READ;
    found.push(
      diagnostic(required && !keys ? "invalid-yaml" : "frontmatter-ignored", `${cause}, so ${effect}`, place, help),
    );
  }
  return found;
}

/** Warns of a `---` within frontmatter, where the client takes it to end. */
function checkEarlyDelimiter({ file, text, firstLine }: YamlText): Diagnostic[] {
  const at = text.indexOf("---");
  if (at === -1) return [];
  const message = "Claude Code ends the frontmatter at this `---` and loses the keys after it";
  const help = 'Remove it, or write it as "\\x2d--" inside double quotes.';
  return [diagnostic("frontmatter-ignored", message, locator(file, text, firstLine)(at, 3), help)];
}
