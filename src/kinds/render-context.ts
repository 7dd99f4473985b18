import { type Locate, locator } from "../diagnostics/position.js";
import type { Result } from "../diagnostics/result.js";
import type { Cache } from "../fs/cache.js";
import { lazy } from "../fs/cache.js";
import { sha256 } from "../fs/hash.js";
import type { SourceFile } from "../fs/source-file.js";
import { markedEncoding } from "../fs/text.js";
import type { Fields } from "../syntax/fields.js";
import { renderedBytes } from "../syntax/liquid/keep-encoding.js";
import type { Renderer } from "../syntax/liquid/renderer.js";
import type { Piece } from "./agent/check-rendered.js";
import type { ClientId } from "./client-fields.js";

/** What every emitter of one build shares. */
export interface RenderContext {
  cache: Cache;
  renderer: Renderer;
  /** The variables that every template and `.md.liquid` file has. */
  shared: { vars: Fields; project: Fields; client: ClientId };
  /** Where agents are rendered more than once: each plain partial as it was first read and checked. */
  partials?: Record<"sanitized" | "verbatim", Map<SourceFile, Result<Piece | undefined>>>;
  /** Changes when a template or one of those variables does. */
  stamp: string;
}

/**
 * Turns offsets in the text made from `source` into places. Rendering moves lines, so for a `.liquid`
 * source the same text is looked for in the source itself, and then in the fragments.
 */
export function placesFor(renderer: Renderer, source: SourceFile, text: string, firstLine = 1): Locate {
  if (!source.file.endsWith(".liquid")) return locator(source.file, text, firstLine);
  let lookups = 0;
  return (offset, length = 1) =>
    (++lookups <= 100 ? renderer.find(text.slice(offset, offset + length), source) : undefined) ?? {
      file: source.file,
      line: 1,
    };
}

/** The bytes to copy. UTF-16 is converted, since Claude Code would garble it. */
export function asUtf8(source: SourceFile): Buffer {
  const bytes = source.bytes();
  return markedEncoding(bytes)?.startsWith("utf-16") ? Buffer.from(source.text()) : bytes;
}

/** A `.md.liquid` source as the file that it renders to. It is rendered on first use, which may throw a Failure. */
export function renderedFile(
  template: SourceFile,
  { renderer, shared, stamp }: Omit<RenderContext, "cache">,
): SourceFile {
  const text = lazy(() => renderer.markdown(template, shared));
  return {
    file: template.file,
    mode: template.mode,
    stamp: stampOfText(`${template.stamp} ${stamp}`),
    text,
    bytes: () => renderedBytes(template, text()),
    rendered: { template, locate: (part, firstLine) => placesFor(renderer, template, part, firstLine) },
  };
}

/** A stamp for a file whose content follows from this text. */
export function stampOfText(text: string): number {
  return Number.parseInt(sha256(text).slice(0, 13), 16);
}
