import { type Cache, NO_CACHE } from "./cache.js";
import { Disk } from "./disk.js";

/** What one run reads through. */
export interface Workspace {
  disk: Disk;
  cache: Cache;
}

/** For commands that only read a project. */
export function readOnlyWorkspace(root: string): Workspace {
  return { disk: new Disk(root), cache: NO_CACHE };
}
