// A copied file keeps its BOM and CRLF, and a rendered one has neither, unless it holds `{% keep_encoding %}`.

import { Tag, Tokenizer, TypeGuards } from "liquidjs";
import type { SourceFile } from "../../fs/source-file.js";
import { markedEncoding } from "../../fs/text.js";

export const KEEP_ENCODING = "keep_encoding";

/** Prints nothing: `renderedBytes` looks for it. */
export class KeepEncodingTag extends Tag {
  render(): void {}
}

/** The bytes of the text that `template` rendered to. */
export function renderedBytes(template: SourceFile, text: string): Buffer {
  const source = template.text();
  const keeps =
    source.includes(KEEP_ENCODING) &&
    new Tokenizer(source).readTopLevelTokens().some((one) => TypeGuards.isTagToken(one) && one.name === KEEP_ENCODING);
  return Buffer.from(keeps ? withEncodingOf(template.bytes(), text) : text);
}

/** LF text with the line ends and the UTF-8 BOM of a saved file. */
export function withEncodingOf(saved: Buffer, text: string): string {
  const mark = markedEncoding(saved) === "utf-8" ? "\ufeff" : "";
  return mark + (saved.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
}
