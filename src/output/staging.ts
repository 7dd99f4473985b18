import { chmodSync, lstatSync, mkdirSync, type Stats, writeFileSync } from "node:fs";
import { isSystemError } from "../diagnostics/system-error.js";
import { splitPath } from "../fs/paths.js";
import type { Artifact } from "./artifact.js";
import { outputMode } from "./on-disk.js";

/** A file, or a whole new folder, that moves into place with one rename. */
export interface Move {
  /** In the output folder. */
  path: string;
  isFolder: boolean;
  files: Artifact[];
}

/** The moves that put these files into the absolute folder `output`. */
export function movesOf(output: string, files: Artifact[]): Move[] {
  const newFolderOf = newFolderFinder(output);
  const moves = new Map<string, Move>();
  for (const file of files) {
    const path = newFolderOf(file.path) ?? file.path;
    const move = moves.get(path) ?? { path, isFolder: path !== file.path, files: [] };
    if (move.files.push(file) === 1) moves.set(path, move);
  }
  return [...moves.values()];
}

/** Finds the highest folder on the way to a file that does not exist yet, unless a link or a file comes first. */
function newFolderFinder(output: string): (path: string) => string | undefined {
  // Windows cannot rename a folder while a scanner holds any file in it.
  if (process.platform === "win32") return () => undefined;
  const known = new Map<string, Stats | undefined>();
  return (path) => {
    for (let slash = path.indexOf("/"); slash !== -1; slash = path.indexOf("/", slash + 1)) {
      const folder = path.slice(0, slash);
      if (!known.has(folder)) known.set(folder, lstatSync(`${output}/${folder}`, { throwIfNoEntry: false }));
      const stats = known.get(folder);
      if (!stats?.isDirectory()) return stats ? undefined : folder;
    }
    return undefined;
  };
}

/** Writes what a move takes to `staged`. */
export function stageMove({ path, isFolder, files }: Move, staged: string, output: string): void {
  let made: string | undefined;
  for (const file of files) {
    const target = staged + file.path.slice(path.length);
    try {
      const [folder] = splitPath(target);
      if (isFolder && folder !== made) mkdirSync(folder, { recursive: true });
      made = folder;
      writeFileSync(target, bytesOf(file));
      if (file.mode !== undefined) chmodSync(target, outputMode(file.mode));
    } catch (error) {
      // The one failure that is the file's own, and not the disk's.
      throw isSystemError(error) && error.code === "ENAMETOOLONG"
        ? Object.assign(error, { dest: `${output}/${file.path}` })
        : error;
    }
  }
}

const joined = Buffer.allocUnsafeSlow(256 * 1024);

/** They hold only until the next call, since thousands of new buffers would keep the collector busy. */
function bytesOf(file: Artifact): Buffer {
  const pieces = file.pieces?.() ?? [file.content()];
  if (pieces.length === 1 && pieces[0]) return pieces[0];
  if (pieces.reduce((size, { length }) => size + length, 0) > joined.length) return Buffer.concat(pieces);
  return joined.subarray(
    0,
    pieces.reduce((at, piece) => at + piece.copy(joined, at), 0),
  );
}
