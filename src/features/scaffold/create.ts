import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import type { Disk } from "../../fs/disk.js";
import type { SourceChange } from "../../fs/write-sources.js";

export function alreadyExists(what: string, file: string, help: string): Failure {
  return new Failure(diagnostic("already-exists", `${what} exists already`, { file }, help));
}

/** Throws a Failure when one of the files would replace something. */
export function checkFree(disk: Disk, files: SourceChange[]): void {
  const taken = files.find(({ path, original }) => !original && disk.stat(path));
  if (taken) throw alreadyExists(taken.path, taken.path, "Edit it, or move it away first.");
}
