import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { SourceFile } from "../../fs/source-file.js";
import { checkSkillFile } from "../../kinds/checks/skill-file.js";
import { asWarnings, checkText } from "../../kinds/checks/text.js";
import type { Definition } from "../../kinds/definition.js";
import { type CompileContext, placesFor } from "../../kinds/render-context.js";
import type { ResolvedSkill } from "../../kinds/skill/resolver.js";
import type { Artifact } from "../../output/artifact.js";
import { cachedArtifact } from "../../output/cached-artifact.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";

/** A skill's files, byte for byte and with their modes. */
export function copySkill(
  { id, definition }: ResolvedSkill,
  { cache, target }: CompileContext,
  into: Diagnostic[],
): Artifact[] {
  if (definition.plugin || (target.inPlace && definition.layer.kind === "hand-written")) return [];
  return [...definition.files].flatMap(([name, source]) => {
    const make = (): Buffer => (source === definition.source ? asUtf8(source) : source.bytes());
    return cachedArtifact(
      cache,
      { path: `skills/${id}/${name}`, origin: source.file, mode: source.mode, stamp: source.stamp, make },
      into,
    );
  });
}

export function copyCommand(
  { id, source, diagnostics }: Definition,
  context: CompileContext,
  into: Diagnostic[],
): Artifact[] {
  const { cache, renderer, shared } = context;
  const liquid = source.file.endsWith(".liquid");
  const make = (found: Diagnostic[]): Buffer => {
    const text = renderer.text(source, shared);
    const markdown = parseMarkdown(source.file, text);
    const locate = placesFor(renderer, source, markdown.body, markdown.bodyLine);
    for (const entry of checkSkillFile(markdown, { locate, keepDelimiters: liquid })) found.push(entry);
    return liquid ? Buffer.from(text) : asUtf8(source);
  };
  into.push(...diagnostics);
  const stamp = liquid ? `${source.stamp} ${context.stamp}` : source.stamp;
  return cachedArtifact(
    cache,
    { path: `commands/${id.replaceAll(":", "/")}.md`, origin: source.file, stamp, make },
    into,
  );
}

/** CLAUDE.md: its parts in order, with a blank line between them. */
export function joinInstructions(parts: SourceFile[], context: CompileContext, into: Diagnostic[]): Artifact[] {
  const { cache, renderer, shared } = context;
  const last = parts.at(-1);
  if (!last) return [];
  const make = (found: Diagnostic[]): Buffer => {
    const texts = parts.map((source) => {
      const text = renderer.text(source, shared);
      const problems = checkText(text, placesFor(renderer, source, text), {
        keepDelimiters: source.file.endsWith(".liquid"),
      });
      for (const fault of asWarnings(problems)) found.push(fault);
      return source === last || text.endsWith("\n") ? text : `${text}\n`;
    });
    return Buffer.from(texts.join("\n"));
  };
  const stamp = [context.stamp, ...parts.map(({ file, stamp }) => `${file} ${stamp}`)].join();
  return cachedArtifact(cache, { path: "CLAUDE.md", origin: last.file, stamp, make }, into);
}

/** Claude Code would garble UTF-16, so that alone is not copied as it is. */
function asUtf8(source: SourceFile): Buffer {
  const bytes = source.bytes();
  return (bytes[0] ?? 0) >= 0xfe ? Buffer.from(source.text()) : bytes;
}
