import { attempt, type Diagnostic } from "../../../diagnostics/diagnostic.js";
import { type SourceFile, textSource } from "../../../fs/source-file.js";
import { splitFrontmatter } from "../../../syntax/frontmatter.js";
import { parseMapping } from "../../../syntax/yaml.js";
import { mendAsClient } from "../../../syntax/yaml-repair.js";

/** An agent's file with the invalid YAML that Claude Code forgives made valid. Every line keeps its number. */
export function mendAgentFile(source: SourceFile): { source: SourceFile; diagnostics: Diagnostic[] } {
  const yaml = attempt([], () => splitFrontmatter(source.file, source.text()))?.yaml;
  const mended = yaml && !parseMapping(yaml).data ? mendAsClient(yaml) : undefined;
  if (!yaml || !mended) return { source, diagnostics: [] };
  const text = source.text().replace(yaml.text, () => mended.text);
  return { source: textSource(source.file, text), diagnostics: mended.diagnostics };
}
