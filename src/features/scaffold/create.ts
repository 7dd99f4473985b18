import { dirname } from "node:path";
import fs from "fs-extra";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import type { Disk } from "../../fs/disk.js";

export interface NewFile {
  /** Relative to the project. */
  path: string;
  content: string | Buffer;
  mode?: number;
}

export function alreadyExists(what: string, file: string, help: string): Failure {
  return new Failure(diagnostic("already-exists", `${what} exists already`, { file }, help));
}

/** Writes all of the files or none, and replaces nothing. Returns a function that takes them away again. */
export function createFiles(disk: Disk, files: NewFile[]): () => void {
  const taken = files.find(({ path }) => disk.stat(path));
  if (taken) throw alreadyExists(taken.path, taken.path, "Edit it, or move it away first.");
  const made: string[] = [];
  const undo = (): void => {
    for (const path of made.toReversed()) fs.removeSync(path);
  };
  try {
    for (const { path, content, mode } of files) {
      const target = disk.absolute(path);
      const folder = fs.mkdirSync(dirname(target), { recursive: true });
      if (folder !== undefined) made.push(folder);
      fs.closeSync(fs.openSync(target, "wx"));
      made.push(target);
      fs.writeFileSync(target, content);
      if (mode !== undefined) fs.chmodSync(target, mode);
    }
  } catch (error) {
    undo();
    throw error;
  }
  return undo;
}
