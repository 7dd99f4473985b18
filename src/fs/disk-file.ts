import { readFileSync } from "node:fs";
import { diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { explainSystemError, isSystemError } from "../diagnostics/system-error.js";
import { LIMITS } from "./limits.js";
import { readBriefly } from "./read-briefly.js";
import type { SourceFile } from "./source-file.js";
import { decode } from "./text.js";

/** What is at a path, with links followed. */
export interface FileInfo {
  readonly stamp: number;
  readonly mode: number;
  readonly size: number;
  /** `other` is a device, a pipe, or something that the system would not describe. */
  readonly kind: "file" | "folder" | "other";
  /** The content of a file that is not saved yet. */
  readonly unsaved?: Buffer;
  /** How often this run has opened it. */
  opened?: number;
}

/** The stamp of a path that does not exist. */
export const ABSENT = 0;

export class DiskFile implements SourceFile {
  readonly stamp: number;
  readonly mode: number;

  constructor(
    readonly file: string,
    private readonly disk: { absolute(file: string): string },
    private readonly info: FileInfo | undefined,
    private readonly textLimit: number,
  ) {
    this.stamp = info?.stamp ?? ABSENT;
    this.mode = info?.mode ?? 0;
  }

  get isSaved(): boolean {
    return !this.info?.unsaved;
  }

  bytes(): Buffer {
    return this.read(LIMITS.supportFileBytes, (path) => this.info?.unsaved ?? readFileSync(path));
  }

  text(): string {
    const bytes = this.read(this.textLimit, (path) => this.info?.unsaved ?? readBriefly(path, this.info?.size));
    const text = decode(bytes);
    if (text !== undefined) return text;
    const lossy = bytes.toString("utf8");
    const line = lossy.slice(0, lossy.replaceAll("\0", "\ufffd").indexOf("\ufffd")).split("\n").length;
    const [message, help] =
      lossy.includes("\ufffd") || !lossy.includes("\0")
        ? ["this file is not UTF-8", "Save it as UTF-8."]
        : ["this file holds a NUL character", "Remove it, or if the file is UTF-16, save it as UTF-8."];
    throw new Failure(diagnostic("bad-encoding", message, { file: this.file, line }, help));
  }

  private read<T>(limit: number, read: (path: string) => T): T {
    const { file, disk, info } = this;
    if (info && info.size > limit) {
      const message = `this file has ${info.size} bytes, and the limit is ${limit / 1024 / 1024} MB`;
      throw new Failure(diagnostic("file-too-large", message, { file }, "Split it, or move it out of the sources."));
    }
    // Reading a pipe would never end.
    if (info?.kind === "other" && info.mode !== 0) {
      throw new Failure(diagnostic("unreadable-file", "this is not a regular file", { file }, "Remove it."));
    }
    try {
      return read(disk.absolute(file));
    } catch (error) {
      throw unreadable(file, error);
    }
  }
}

/** The Failure for a refused read. Anything else is passed through. */
export function unreadable(file: string, error: unknown): unknown {
  if (!isSystemError(error)) return error;
  const { cause, fix } = explainSystemError(error);
  return new Failure(diagnostic("unreadable-file", `cannot read ${file}: ${cause}`, { file }, fix));
}
