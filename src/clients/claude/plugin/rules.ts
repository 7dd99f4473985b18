import { diagnostic } from "../../../diagnostics/diagnostic.js";
import type { Result } from "../../../diagnostics/result.js";
import { decode } from "../../../fs/text.js";
import { rulePatterns } from "../../../kinds/checks/rule.js";
import type { Definition } from "../../../kinds/definition.js";
import { type Artifact, textArtifact } from "../../../output/artifact.js";
import { parseMarkdown, placesIn } from "../../../syntax/frontmatter.js";

/**
 * The text of a rule that is always on, less its frontmatter. The client loads no rule from a plugin, and a skill cannot
 * stand in for one with `paths`: its text is not sent when a matching file is read.
 */
export function ruleText({ id, source }: Definition, emitted: Result<Artifact[]>): Result<Artifact[]> {
  const [file] = emitted.value;
  if (!file) return emitted;
  const { fields = {}, body } = parseMarkdown(source.file, decode(file.content()) ?? "");
  if (rulePatterns(fields).every((pattern) => pattern === "**"))
    return { ...emitted, value: body.trim() === "" ? [] : [textArtifact(file.path, `${body.trim()}\n`, file.origin)] };
  const message = `a plugin cannot load a rule when a file matches, so "${id}" is left out`;
  const help = "Remove `paths` to have it in every conversation, or make it a skill, which the model loads by choice.";
  const lost = diagnostic("plugin-rule-lost", message, placesIn(source)(["paths"], "key"), help);
  return { value: [], diagnostics: [...emitted.diagnostics, { ...lost, subject: id }] };
}
