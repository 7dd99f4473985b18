import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { explainSystemError, isSystemError } from "../../diagnostics/system-error.js";
import { renameWithRetry } from "../../fs/rename.js";
import { decode } from "../../fs/text.js";
import { filesIn, knownProjects, otherReaders, withCacheLocked } from "./cache-use.js";
import { cacheFolder } from "./store.js";

interface CachedCommit {
  /** The last part of its repository's address. */
  name: string;
  commit: string;
  bytes: number;
}

export interface Pruned {
  cache: string;
  removed: CachedCommit[];
  /** How many stay because a lock pins them, and how many more because a process is reading them. */
  kept: { pinned: number; inUse: number };
}

const ENTRY = /^(.+)-([0-9a-f]{40}|[0-9a-f]{64})$/;

/** Removes the commits that neither `ownLock` nor that of any known project pins, and that no process is reading. */
export async function pruneCache(ownLock: string, dryRun: boolean): Promise<Pruned> {
  const cache = cacheFolder();
  const result: Pruned = { cache, removed: [], kept: { pinned: 0, inUse: 0 } };
  if (!existsSync(join(cache, "sources"))) return result;
  try {
    const { unused, bin } = await withCacheLocked(cache, () => {
      // Readers first: one that ends after this has written its lock by the time that the locks are read.
      const readers = otherReaders(cache);
      const projects = knownProjects(cache);
      const pinned = new Set([ownLock, ...projects.map(({ lock }) => lock)].flatMap(commitsIn));
      const unused = filesIn(join(cache, "sources")).flatMap((path) => {
        const [, name, commit] = ENTRY.exec(basename(path)) ?? [];
        if (name === undefined || commit === undefined) return [];
        const reason = pinned.has(commit) ? "pinned" : readers.commits.includes(commit) ? "inUse" : undefined;
        if (reason) result.kept[reason]++;
        return reason ? [] : { path, name, commit };
      });
      if (dryRun) return { unused };
      const gone = projects.filter(({ lock }) => !existsSync(dirname(dirname(lock))));
      for (const file of [...readers.abandoned, ...gone.map(({ record }) => record)]) rmSync(file, { force: true });
      // One rename takes an entry away whole. If this run is killed, a later fetch empties the bin.
      mkdirSync(join(cache, "fetching"), { recursive: true });
      const bin = mkdtempSync(join(cache, "fetching", "pruned-"));
      for (const { path } of unused) renameWithRetry(path, join(bin, basename(path)));
      return { unused, bin };
    });
    for (const { path, name, commit } of unused)
      result.removed.push({ name, commit, bytes: sizeOf(bin ? join(bin, basename(path)) : path) });
    if (bin) rmSync(bin, { recursive: true, force: true, maxRetries: 3 });
    return result;
  } catch (error) {
    if (!isSystemError(error)) throw error;
    const message = `cannot prune ${cache}: ${error.path ?? "it"}: ${explainSystemError(error).cause}`;
    throw new Failure(
      diagnostic("io-error", message, {}, "Fix that, and run this again. No pinned commit was removed."),
    );
  }
}

/** Whatever looks like a commit, so that a lock with a merge conflict or of a newer version keeps its pins too. */
function commitsIn(lock: string): string[] {
  try {
    const bytes = readFileSync(lock);
    return (decode(bytes) ?? bytes.toString("latin1")).match(/\b[0-9a-f]{40,64}\b/g) ?? [];
  } catch (error) {
    if (isSystemError(error) && (error.code === "ENOENT" || error.code === "ENOTDIR")) return [];
    throw error;
  }
}

function sizeOf(path: string): number {
  const stats = lstatSync(path);
  return stats.isDirectory() ? readdirSync(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0) : stats.size;
}
