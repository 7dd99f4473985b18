import type { Place } from "../diagnostics/diagnostic.js";
import { type Locate, locator } from "../diagnostics/position.js";
import { attempt } from "../diagnostics/result.js";

/** A file that the load stage found. Its content is read on demand, and reading may throw a Failure. */
export interface SourceFile {
  /** Relative to the project, with forward slashes. */
  readonly file: string;
  /** Changes whenever the content or the mode may have. */
  readonly stamp: number;
  readonly mode: number;
  bytes(): Buffer;
  /** Decoded, with no BOM and with LF line ends. */
  text(): string;
  /** Set when its content is rendered from this template, in which `locate` finds the places of a text. */
  readonly rendered?: { template: SourceFile; locate(text: string, firstLine: number): Locate };
}

/** A source that is not on disk, or not yet. Nothing cached is ever reused for it. */
export function textSource(file: string, text: string): SourceFile {
  const clean = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  return { file, stamp: Math.random(), mode: 0o644, bytes: () => Buffer.from(text), text: () => clean };
}

/** Where `text` first stands in the first of `sources` that holds it. */
export function placeOfTextIn(sources: SourceFile[], text: string): Place | undefined {
  for (const source of sources) {
    const content = attempt(() => source.text()).value ?? "";
    const at = content.indexOf(text);
    if (at !== -1) return locator(source.file, content)(at, text.length);
  }
  return undefined;
}

export function isLiquid({ file }: { file: string }): boolean {
  return file.endsWith(".liquid");
}
