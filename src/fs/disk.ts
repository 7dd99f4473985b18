import { readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { explainSystemError, isSystemError } from "../diagnostics/system-error.js";
import { LIMITS } from "./limits.js";
import type { SourceFile } from "./source-file.js";
import { decode } from "./text.js";

export interface Entry {
  readonly stamp: number;
  readonly mode: number;
  readonly size: number;
  /** `other` is a device, a pipe, or something that the system would not describe. */
  readonly kind: "file" | "folder" | "other";
}

/** The stamp of a path that does not exist. */
export const ABSENT = 0;

/**
 * One run's view of the disk. Every path is looked at once and remembered, so the run can later
 * be proved current by looking at the same paths again. Paths are relative to the project.
 */
export class Disk {
  readonly root: string;
  readonly seen = new Map<string, Entry | undefined>();
  private readonly started = Date.now();

  constructor(root: string) {
    // Without links in it, `..` in a relative path means what it says.
    this.root = realpathSync.native(root);
  }

  absolute(file: string): string {
    return sep === "/" && file[0] !== "/" && !file.startsWith("..") ? `${this.root}/${file}` : resolve(this.root, file);
  }

  /** The name by which this class and diagnostics know a path. */
  relative(path: string): string {
    return relative(this.root, resolve(this.root, path)).replaceAll(sep, "/") || ".";
  }

  stat(file: string): Entry | undefined {
    const known = this.seen.get(file);
    return known !== undefined || this.seen.has(file) ? known : this.look(file, this.started);
  }

  /** Looks again at a path that this run has just changed. */
  refresh(file: string): Entry | undefined {
    return this.look(file, Number.POSITIVE_INFINITY);
  }

  /** Drops what was seen of some paths, so that they are looked at again. */
  forget(matches: (file: string) => boolean): void {
    for (const file of this.seen.keys()) if (matches(file)) this.seen.delete(file);
  }

  /** The path with every link resolved, even if its last parts do not exist yet. */
  real(file: string): string {
    const path = this.absolute(file);
    try {
      return realpathSync.native(path);
    } catch {
      return dirname(path) === path ? path : join(this.real(dirname(path)), basename(path));
    }
  }

  isFolder(file: string): boolean {
    return this.stat(file)?.kind === "folder";
  }

  /** The file, if there is anything at that path. */
  find(file: string, limit?: number): SourceFile | undefined {
    return this.stat(file) && this.open(file, limit);
  }

  /** A file that is expected to exist. If it cannot be read, reading it says why. */
  open(file: string, textLimit: number = LIMITS.textBytes): SourceFile {
    return new DiskFile(this, file, textLimit);
  }

  private look(file: string, trustedBefore: number): Entry | undefined {
    let entry: Entry | undefined;
    try {
      const stats = statSync(this.absolute(file), { throwIfNoEntry: false });
      entry = stats && {
        stamp: stampOf(stats, trustedBefore),
        mode: stats.mode & 0o777,
        size: stats.size,
        kind: stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other",
      };
    } catch (error) {
      const absent = isSystemError(error) && error.code === "ENOTDIR";
      entry = absent ? undefined : { stamp: Math.random(), mode: 0, size: 0, kind: "other" };
    }
    this.seen.set(file, entry);
    return entry;
  }
}

/** A 53-bit digest of what the system says about a file. */
function stampOf({ ctimeMs, mtimeMs, size, ino, mode }: Stats, trustedBefore: number): number {
  // A file changed within the clock's last tick could change again unseen, so it gets a stamp that matches nothing.
  const coarse = ctimeMs % 1000 === 0;
  if (coarse ? ctimeMs > Date.now() - 2500 : ctimeMs > trustedBefore - 20) return Math.random();
  numbers[0] = ctimeMs;
  numbers[1] = mtimeMs;
  numbers[2] = size;
  numbers[3] = ino;
  let high = mode;
  let low = 0x9e3779b9;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? 0;
    high = Math.imul(high ^ word, 0x85ebca6b);
    high ^= high >>> 13;
    low = Math.imul(low ^ word, 0xc2b2ae35);
    low ^= low >>> 16;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;
}

const numbers = new Float64Array(4);
const words = new Int32Array(numbers.buffer);

// Given a string instead, Node builds an object like this on every read.
const AS_TEXT = { encoding: "utf8", flag: "r" } as const;

class DiskFile implements SourceFile {
  readonly stamp: number;
  readonly mode: number;

  constructor(
    private readonly disk: Disk,
    readonly file: string,
    private readonly textLimit: number,
  ) {
    const entry = disk.stat(file);
    this.stamp = entry?.stamp ?? ABSENT;
    this.mode = entry?.mode ?? 0;
  }

  bytes(): Buffer {
    return this.read(LIMITS.supportFileBytes, (path) => readFileSync(path));
  }

  text(): string {
    // Reading straight to text is much faster, and right unless there is something to convert or refuse.
    const direct = this.read(this.textLimit, (path) => readFileSync(path, AS_TEXT));
    if (!/[\0\r\ufeff\ufffd]/.test(direct)) return direct;
    const bytes = this.bytes();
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
    const { file, disk } = this;
    const entry = disk.stat(file);
    if (entry && entry.size > limit) {
      const message = `this file has ${entry.size} bytes, and the limit is ${limit / 1024 / 1024} MB`;
      throw new Failure(diagnostic("file-too-large", message, { file }, "Split it, or move it out of the sources."));
    }
    // Reading a pipe would never end.
    if (entry?.kind === "other" && entry.mode !== 0) {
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
