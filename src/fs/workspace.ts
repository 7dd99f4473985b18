import { type Cache, NO_CACHE } from "./cache.js";
import { Disk } from "./disk.js";
import type { UnsavedFile } from "./overlay.js";

/** What one run reads through. */
export interface Workspace {
  disk: Disk;
  cache: Cache;
}

/** For commands that only read a project. */
export function readOnlyWorkspace(root: string, unsaved?: readonly UnsavedFile[]): Workspace {
  return { disk: new Disk(root, unsaved), cache: NO_CACHE };
}
