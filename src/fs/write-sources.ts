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
  /** For a new folder, that of any one of its files. */
  change: SourceChange;
}

/**
 * The one way to write a file that belongs to the user. It makes all of the changes or none, and throws a Failure when
 * a file is no longer as it was read. A replaced file keeps its mode and any link to it. Even after a kill, each file
 * and each new folder is whole.
 */
export function writeSources(disk: Disk, changes: readonly SourceChange[]): Promise<void> {
  return withMutex(disk.root, "sources", async () => {
    const staged = new StagedSources(disk);
    try {
      staged.stage(changes);
      staged.commit();
    } finally {
      staged.discard();
    }
  });
}

/** The two steps of `writeSources`, for a caller that has work to do between them. */
export class StagedSources {
  private readonly moves = new Map<string, Move>();

  constructor(private readonly disk: Disk) {}

  stage(changes: readonly SourceChange[]): void {
    const { disk, moves } = this;
    for (const change of changes) {
      const { path } = change;
      explained(path, () => needsWriting(disk, change) && stage(disk.real(path), change, moves));
    }
  }

  commit(): void {
    const done: Move[] = [];
    try {
      for (const move of this.moves.values()) {
        const { target, staged, change } = move;
        explained(this.disk.relative(target), () => {
          // Another program may have saved it while the rest was staged.
          if (!needsWriting(this.disk, change)) return;
          if (staged) renameWithRetry(staged, target);
          else fs.removeSync(target);
          done.push(move);
        });
      }
    } catch (error) {
      for (const { target, change } of done) {
        if (change.original) fs.writeFileSync(target, change.original);
        else fs.removeSync(target);
      }
      throw error;
    }
  }

  discard(): void {
    for (const { staged } of this.moves.values()) if (staged && fs.existsSync(staged)) fs.removeSync(staged);
  }
}

/** Where the new content of an absolute path waits. No listing includes such a name. */
export function stagedPath(target: string): string {
  return join(dirname(target), `.${basename(target)}.agentcc~`);
}

function explained(file: string, work: () => unknown): void {
  try {
    work();
  } catch (error) {
    if (!isSystemError(error)) throw error;
    const { cause, fix } = explainSystemError(error);
    throw new Failure(diagnostic("io-error", `cannot write to ${file}: ${cause}`, { file }, fix));
  }
}

/** False when the file has the new content already. Throws a Failure when it has neither that nor the original. */
function needsWriting(disk: Disk, { path: file, content, original }: SourceChange): boolean {
  const path = disk.absolute(file);
  const now = exists(path) ? fs.readFileSync(path) : undefined;
  const equals = (other: string | Buffer | undefined): boolean =>
    now && other !== undefined ? now.equals(Buffer.from(other)) : now === other;
  if (equals(content)) return false;
  if (equals(original)) return true;
  const help = "It is left as it is. Run the command again.";
  throw new Failure(
    diagnostic("edit-conflict", `${file} changed on disk while agentcc was working on it`, { file }, help),
  );
}

/** Writes the new content beside where it will go. */
function stage(path: string, change: SourceChange, moves: Map<string, Move>): void {
  const { content, mode, original } = change;
  let target = path;
  while (!exists(dirname(target))) target = dirname(target);
  if (content === undefined) {
    moves.set(target, { target, change });
    return;
  }
  const staged = stagedPath(target);
  // A run that was killed may have left it.
  if (!moves.has(target)) fs.removeSync(staged);
  moves.set(target, { target, staged, change });
  const file = staged + path.slice(target.length);
  fs.outputFileSync(file, content);
  const wantedMode = original ? fs.statSync(path).mode : mode;
  if (wantedMode !== undefined) fs.chmodSync(file, wantedMode);
}

/** A link that leads nowhere counts too. */
function exists(path: string): boolean {
  return fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}
