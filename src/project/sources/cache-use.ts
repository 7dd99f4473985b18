// Who needs the commits in the source cache: the projects that have used it, and the processes that are reading it.

import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { isSystemError } from "../../diagnostics/system-error.js";
import { sha256 } from "../../fs/hash.js";
import { isAlive, withMutex } from "../../fs/mutex.js";
import { replaceFile } from "../../fs/state-folder.js";
import { parseJsonObject } from "../../syntax/json.js";

/** The version of each format is in its folder's name. */
const PROJECTS = "projects-v1";
const READERS = "readers-v1";
/** A process of another machine or container cannot be asked whether it still runs. */
const FOREIGN_READER_MS = 24 * 60 * 60_000;

const ownNotes = new Set<string>();

/** Runs `work` while no commit is claimed or pruned by anyone else. */
export function withCacheLocked<T>(cache: string, work: () => T): Promise<T> {
  return withMutex(cache, "sources", async () => work());
}

/** Notes that this process reads `commit` until it ends, and that `lockFile` may pin commits. */
export function recordUse(cache: string, commit: string, lockFile: string): Promise<void> {
  return withCacheLocked(cache, () => {
    const project = join(cache, PROJECTS, `${sha256(lockFile).slice(0, 32)}.json`);
    const note = join(cache, READERS, ownName());
    try {
      for (const file of [project, note]) mkdirSync(dirname(file), { recursive: true });
      if (!existsSync(project)) replaceFile(project, JSON.stringify({ lock: lockFile }));
      if (!existsSync(note) || !readFileSync(note, "utf8").includes(commit)) appendFileSync(note, `${commit}\n`);
      if (ownNotes.size === 0) process.once("exit", dropOwnNotes);
      ownNotes.add(note);
    } catch (error) {
      // A cache that cannot be written still serves what it has.
      if (!isSystemError(error)) throw error;
    }
  });
}

/** The lock of each project that has used the cache, with the file that records it. */
export function knownProjects(cache: string): { lock: string; record: string }[] {
  return filesIn(join(cache, PROJECTS)).flatMap((record) => {
    const lock = parseJsonObject(readFileSync(record, "utf8"))?.lock;
    return typeof lock === "string" ? { lock, record } : [];
  });
}

/** What other running processes read, and the notes that killed ones left. */
export function otherReaders(cache: string): { commits: string[]; abandoned: string[] } {
  const [commits, abandoned]: [string[], string[]] = [[], []];
  for (const note of filesIn(join(cache, READERS))) {
    if (note === join(cache, READERS, ownName())) continue;
    const [, pid, host] = /(\d+)@([^@]*)$/.exec(note) ?? [];
    try {
      const runs = host === ownHost() ? isAlive(Number(pid)) : Date.now() - statSync(note).mtimeMs < FOREIGN_READER_MS;
      if (runs) commits.push(...readFileSync(note, "utf8").split("\n"));
      else abandoned.push(note);
    } catch (error) {
      // It has just ended.
      if (!isSystemError(error) || error.code !== "ENOENT") throw error;
    }
  }
  return { commits, abandoned };
}

export function filesIn(dir: string): string[] {
  return existsSync(dir)
    ? readdirSync(dir)
        .sort()
        .map((name) => join(dir, name))
    : [];
}

function ownHost(): string {
  return encodeURIComponent(hostname());
}

function ownName(): string {
  return `${process.pid}@${ownHost()}`;
}

function dropOwnNotes(): void {
  try {
    for (const note of ownNotes) rmSync(note, { force: true });
  } catch {
    // The next prune clears it away.
  }
}
