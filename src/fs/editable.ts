import type { Disk } from "./disk.js";
import { decodeExactly, markedEncoding } from "./text.js";
import type { SourceChange } from "./write-sources.js";

/** A source file as it was when an edit began. */
export interface Original {
  /** Relative to the project. */
  file: string;
  /** Undefined when there was no such file. */
  bytes?: Buffer;
  /** With its BOM and its line ends. */
  text: string;
}

export function readOriginal(disk: Disk, file: string): Original {
  const source = disk.find(file);
  if (!source) return { file, text: "" };
  const bytes = source.bytes();
  // Where the bytes are no text, `text()` throws the diagnostic that says so.
  const text = decodeExactly(bytes) ?? source.text();
  return { file, bytes, text: markedEncoding(bytes) ? `\ufeff${text}` : text };
}

/** The change that saves `text` over a file, in the encoding that the file has. */
export function changeText({ file, bytes: original }: Original, text: string): SourceChange {
  const encoding = original && markedEncoding(original);
  const bytes = Buffer.from(text, encoding?.startsWith("utf-16") ? "utf16le" : "utf8");
  return { path: file, original, content: encoding === "utf-16be" ? bytes.swap16() : bytes };
}

/** The text after its BOM, and a function that makes the change to another such text. */
export function afterMark(original: Original): { text: string; change(text: string): SourceChange } {
  const mark = original.text.startsWith("\ufeff") ? "\ufeff" : "";
  return { text: original.text.slice(mark.length), change: (text) => changeText(original, mark + text) };
}
