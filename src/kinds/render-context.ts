import { type Locate, locator } from "../diagnostics/position.js";
import type { Cache } from "../fs/cache.js";
import type { SourceFile } from "../fs/source-file.js";
import { markedEncoding } from "../fs/text.js";
import type { Fields } from "../syntax/fields.js";
import type { Renderer } from "../syntax/liquid/renderer.js";

/** What every emitter of one build shares. */
export interface RenderContext {
  cache: Cache;
  renderer: Renderer;
  /** The variables that every template and `.md.liquid` file has. */
  shared: { vars: Fields; project: Fields };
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
