import { memoryCache } from "../../fs/cache.js";
import { Disk } from "../../fs/disk.js";
import type { Workspace } from "../../fs/workspace.js";

/** Reads the project and writes nothing. An edit resolves it many times, so what it parses is kept in memory. */
export function editingWorkspace(root: string): Workspace {
  return { disk: new Disk(root), cache: memoryCache() };
}
