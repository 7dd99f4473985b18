import { basename, dirname, join } from "node:path";
import fs from "fs-extra";
import { diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { explainSystemError, isSystemError } from "../diagnostics/system-error.js";
import type { Disk } from "./disk.js";
import { withMutex } from "./mutex.js";
import type { UnsavedFile } from "./overlay.js";
import { renameWithRetry } from "./rename.js";

export interface SourceChange extends UnsavedFile {
  /** The bytes that the change was made from. Absent for a new file. */
  original?: Buffer;
}

/** One rename: of a file, or of a new folder with all its files. Paths are absolute. */
interface Move {
  target: string;
  /** Undefined for a deletion. */
  staged?: string;
  original?: Buffer;
}

/**
 * The one way to write a file that belongs to the user. It makes all of the changes or none, and throws a Failure when
 * a file is no longer as it was read. A replaced file keeps its mode and any link to it. Even after a kill, each file
 * and each new folder is whole.
 */
export function writeSources(disk: Disk, changes: readonly SourceChange[]): Promise<void> {
  return withMutex(disk.root, "sources", async () => {
    const moves = new Map<string, Move>();
    const done: Move[] = [];
    let file = ".";
    try {
      for (const change of changes) {
        file = change.path;
        if (needsWriting(disk, change)) stage(disk.real(file), change, moves);
      }
      for (const move of moves.values()) {
        file = disk.relative(move.target);
        if (move.staged) renameWithRetry(move.staged, move.target);
        else fs.removeSync(move.target);
        done.push(move);
      }
    } catch (error) {
      for (const { target, original } of done) {
        if (original) fs.writeFileSync(target, original);
        else fs.removeSync(target);
      }
      if (!isSystemError(error)) throw error;
      const { cause, fix } = explainSystemError(error);
      throw new Failure(diagnostic("io-error", `cannot write to ${file}: ${cause}`, { file }, fix));
    } finally {
      for (const { staged } of moves.values()) if (staged && fs.existsSync(staged)) fs.removeSync(staged);
    }
  });
}

/** False when the file has the new content already. Throws a Failure when it has neither that nor the original. */
function needsWriting(disk: Disk, { path: file, content, original }: SourceChange): boolean {
  const path = disk.absolute(file);
  const now = exists(path) ? fs.readFileSync(path) : undefined;
  const equals = (other: string | Buffer | undefined): boolean =>
    now && other !== undefined ? now.equals(Buffer.from(other)) : now === other;
  if (equals(content)) return false;
  if (equals(original)) return true;
  const help = "Nothing was saved. Run the command again.";
  throw new Failure(diagnostic("edit-conflict", `${file} changed on disk during this edit`, { file }, help));
}

/** Writes the new content beside where it will go, under a name that no listing includes. */
function stage(path: string, { content, mode, original }: SourceChange, moves: Map<string, Move>): void {
  let target = path;
  while (!exists(dirname(target))) target = dirname(target);
  if (content === undefined) {
    moves.set(target, { target, original });
    return;
  }
  const staged = join(dirname(target), `.${basename(target)}.agentcc~`);
  // A run that was killed may have left it.
  if (!moves.has(target)) fs.removeSync(staged);
  moves.set(target, { target, staged, original });
  const file = staged + path.slice(target.length);
  fs.outputFileSync(file, content);
  const wantedMode = original ? fs.statSync(path).mode : mode;
  if (wantedMode !== undefined) fs.chmodSync(file, wantedMode);
}

/** A link that leads nowhere counts too. */
function exists(path: string): boolean {
  return fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}
