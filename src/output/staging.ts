import { chmodSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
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
  // For each folder: the highest one on its way that does not exist, null if all do, or undefined behind a link or a file.
  const known = new Map<string, string | null | undefined>([["", null]]);
  const newTopOf = (folder: string): string | null | undefined => {
    if (!known.has(folder)) {
      const above = newTopOf(splitPath(folder)[0]);
      const stats = above === null ? lstatSync(`${output}/${folder}`, { throwIfNoEntry: false }) : undefined;
      known.set(folder, above !== null ? above : !stats ? folder : stats.isDirectory() ? null : undefined);
    }
    return known.get(folder);
  };
  const moves = new Map<string, Move>();
  for (const file of files) {
    const path = newTopOf(splitPath(file.path)[0]) ?? file.path;
    const move = moves.get(path) ?? { path, isFolder: path !== file.path, files: [] };
    if (move.files.push(file) === 1) moves.set(path, move);
  }
  return [...moves.values()];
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
