import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { textField } from "../../syntax/fields.js";
import { formatFrontmatter } from "../../syntax/format-frontmatter.js";
import type { Prompt, Setup, Translated } from "../other-client.js";
import { ruleAsSkill } from "../portable/as-skill.js";
import { withoutEmpty } from "../portable/given-fields.js";

const MOST_GLOBS = 256;

export function emitPathRule(rule: Prompt, patterns: string[], setup: Setup): Translated[] {
  // Cursor keeps a user's own rules in its settings, and not in files.
  if (setup.scope.type === "user") return ruleAsSkill(rule, patterns, setup);
  const { globs: _globs, ...native } = rule.native;
  const given = [rule.native.globs ?? patterns.map(atAnyDepth)].flat().map(String);
  const globs = [...new Set(withoutBraces(given, rule))].join(",");
  // Cursor's documentation and its editor write this line without quotes, although that is not always YAML.
  const head = formatFrontmatter(
    withoutEmpty({ description: textField(rule.fields.description) || undefined, alwaysApply: false, ...native }),
  );
  const path = `rules/${rule.id.replaceAll(":", "/")}.mdc`;
  return [rule.file(path, () => `---\nglobs: ${globs}\n${head}\n---\n\n${rule.body()}`)];
}

/** In Claude Code, a pattern with no slash matches in every folder. */
function atAnyDepth(pattern: string): string {
  const files = pattern.endsWith("/") ? `${pattern}**` : pattern;
  return /\/./.test(pattern) ? files.replace(/^\//, "") : `**/${files}`;
}

/** A comma ends a pattern, even between braces. */
function withoutBraces(patterns: string[], rule: Prompt): string[] {
  const refuse = (message: string): Failure =>
    new Failure(
      diagnostic("invalid-value", message, rule.placeOf("paths"), "Simplify it, or set `clients: { cursor: false }`."),
    );
  if (patterns.length > MOST_GLOBS) throw refuse(`Cursor would need more than ${MOST_GLOBS} patterns for this rule`);
  if (patterns.some((pattern) => /[\p{Cc}\u2028\u2029]|---/u.test(pattern)))
    throw refuse("Cursor cannot read a pattern that holds a line break or `---`");
  const expanded = patterns.flatMap((pattern) => {
    const found = /\{([^{},]*,[^{}]*)\}/.exec(pattern);
    if (!found) return pattern;
    const { 0: group, 1: inner = "", index } = found;
    return inner.split(",").map((choice) => pattern.slice(0, index) + choice + pattern.slice(index + group.length));
  });
  return expanded.length === patterns.length ? patterns : withoutBraces(expanded, rule);
}
