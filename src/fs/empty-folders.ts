import { rmdirSync } from "node:fs";
import { posix } from "node:path";
import type { Disk } from "./disk.js";

/** Removes a folder of the project if it is empty, and then those above it. */
export function removeEmptyFolders(disk: Disk, dir: string): void {
  try {
    for (let folder = dir; folder !== "."; folder = posix.dirname(folder)) rmdirSync(disk.absolute(folder));
  } catch {
    // It holds something, or is gone already.
  }
}
