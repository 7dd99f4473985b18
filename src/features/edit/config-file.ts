import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { NO_CACHE } from "../../fs/cache.js";
import { Disk } from "../../fs/disk.js";
import { decodeExactly } from "../../fs/text.js";
import { findConfig } from "../../project/find-config.js";

/** A source file as it was when an edit began. */
export interface Original {
  /** Relative to the project. */
  file: string;
  /** Undefined when there was no such file. */
  bytes?: Buffer;
  /** With its BOM and its line ends. */
  text: string;
}

/** The project's config, or an empty one where it would go. */
export function readConfigFile(root: string): Original {
  const disk = new Disk(root);
  return readOriginal(disk, findConfig({ disk, cache: NO_CACHE }, "").source.file);
}

export function readOriginal(disk: Disk, file: string): Original {
  const source = disk.find(file);
  if (!source) return { file, text: "" };
  const bytes = source.bytes();
  // Where the bytes are no text, `text()` throws the diagnostic that says so.
  const text = decodeExactly(bytes) ?? source.text();
  return { file, bytes, text: encodingOf(bytes) ? `\ufeff${text}` : text };
}

/** Throws a Failure when someone else has changed the file since it was read. */
export function checkUnchanged(root: string, { file, bytes }: Original): void {
  const path = new Disk(root).absolute(file);
  const now = existsSync(path) ? readFileSync(path) : undefined;
  if (now && bytes ? now.equals(bytes) : now === bytes) return;
  const help = "Nothing was saved. Run the command again.";
  throw new Failure(diagnostic("edit-conflict", `${file} changed on disk during this edit`, { file }, help));
}

/** Replaces a file in one step, keeping its mode, its encoding and any link to it. */
export function saveOver(root: string, original: Original, text: string): void {
  const path = new Disk(root).real(original.file);
  const encoding = original.bytes && encodingOf(original.bytes);
  const bytes = Buffer.from(text, encoding?.startsWith("utf-16") ? "utf16le" : "utf8");
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(temporary, encoding === "utf-16be" ? bytes.swap16() : bytes);
    checkUnchanged(root, original);
    if (original.bytes) chmodSync(temporary, statSync(path).mode);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** What the byte order mark says, if there is one. */
function encodingOf(bytes: Buffer): "utf-8" | "utf-16le" | "utf-16be" | undefined {
  const mark = bytes.toString("hex", 0, 3);
  if (mark === "efbbbf") return "utf-8";
  return mark.startsWith("fffe") ? "utf-16le" : mark.startsWith("feff") ? "utf-16be" : undefined;
}
