import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { explainSystemError, isSystemError } from "../../diagnostics/system-error.js";
import { renameWithRetry } from "../../fs/rename.js";
import { pinKey } from "../lockfile.js";
import type { GitAddress } from "./address.js";
import { recordUse } from "./cache-use.js";
import { FILES } from "./cached-file.js";
import { exportCommit } from "./export.js";
import { fetchProgress } from "./progress.js";
import { fetchCommit, resolveRef } from "./remote.js";
import { isIntact, seal } from "./seal.js";

const ABANDONED_MS = 24 * 60 * 60_000;

export interface Fetched {
  commit: string;
  /** Absolute. */
  dir: string;
  /** Set when this call wrote the folder. */
  fresh?: boolean;
}

/**
 * The files of a git source, at `pinned` or else where its ref is now. A pinned commit in the cache needs no git.
 * `lockFile` is the lock that will pin it.
 */
export async function fetchSource(address: GitAddress, lockFile: string, pinned?: string): Promise<Fetched> {
  const cache = cacheFolder();
  const entryOf = (commit: string): string => cacheEntry(address, commit);
  const at = (commit: string): Fetched => ({ commit, dir: join(entryOf(commit), FILES) });
  // The use is recorded before the entry is checked or published, so that no prune can come between.
  const isReady = async (commit: string): Promise<boolean> => {
    if (!existsSync(entryOf(commit))) return false;
    await recordUse(cache, commit, lockFile);
    return isIntact(entryOf(commit));
  };
  if (pinned && (await isReady(pinned))) return at(pinned);

  const again = pinned && existsSync(entryOf(pinned)) ? " again, since its copy in the cache is damaged" : "";
  fetchProgress(`Fetching ${pinKey(address)}${again}`);
  let work: string | undefined;
  try {
    work = startWork(join(cache, "fetching"));
    const [repository, draft] = [join(work, "git"), join(work, "entry")];
    for (const folder of [repository, draft]) mkdirSync(folder);
    const wanted = pinned ?? (await resolveRef(repository, address));
    if (await isReady(wanted)) return at(wanted);
    const commit = await fetchCommit(repository, address, wanted);
    await exportCommit(repository, commit, join(draft, FILES), address.url);
    seal(draft);
    await recordUse(cache, commit, lockFile);
    publish(draft, entryOf(commit), join(work, "damaged"));
    return { ...at(commit), fresh: true };
  } catch (error) {
    if (!isSystemError(error)) throw error;
    const message = `cannot keep ${address.url} in ${cache}: ${explainSystemError(error).cause}`;
    throw new Failure(diagnostic("io-error", message, {}, "Set AGENTCC_CACHE_DIR to a folder that can be written."));
  } finally {
    fetchProgress("", true);
    if (work) remove(work);
  }
}

/** Whether `fetchSource` would have this commit without git. */
export function isCached(address: GitAddress, commit: string): boolean {
  return isIntact(cacheEntry(address, commit));
}

/** An entry is named by its commit and never changes, so projects and runs can share it. */
function cacheEntry({ remote }: GitAddress, commit: string): string {
  const name = /([\w.-]{1,40}?)(?:\.git)?\/*$/.exec(remote)?.[1] ?? "source";
  return join(cacheFolder(), "sources", `${name}-${commit}`);
}

export function cacheFolder(): string {
  const { AGENTCC_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return resolve(AGENTCC_CACHE_DIR || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "agentcc"));
}

/** Creates a temporary folder for one fetch, and deletes old ones that killed fetches left. */
function startWork(parent: string): string {
  mkdirSync(parent, { recursive: true });
  for (const path of readdirSync(parent).map((name) => join(parent, name))) {
    const changed = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (changed !== undefined && changed < Date.now() - ABANDONED_MS) remove(path);
  }
  return mkdtempSync(join(parent, "fetch-"));
}

/** One rename, so an entry is whole or absent. Another run may get there first, with the same files. */
function publish(draft: string, entry: string, bin: string): void {
  mkdirSync(dirname(entry), { recursive: true });
  try {
    if (existsSync(entry) && !isIntact(entry)) renameWithRetry(entry, bin);
    renameWithRetry(draft, entry);
  } catch (error) {
    if (!isIntact(entry)) throw error;
  }
}

function remove(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // A later fetch clears it away.
  }
}
