import { posix } from "node:path";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { caught } from "../diagnostics/result.js";
import type { Disk } from "../fs/disk.js";
import type { SourceChange } from "../fs/write-sources.js";
import type { DiffSide } from "../output/diff.js";
import { formatLock, LOCK_FILE, type Lock, type Locks, pinKey } from "../project/lockfile.js";

export interface LockStep extends Locks {
  action: "create" | "update" | "delete";
  /** It has no content when nothing is left to pin. */
  change: SourceChange;
}

/** Undefined when the lock is right. Its meaning is compared, so comments and line ends make no difference. */
export function planLock(disk: Disk, locks: Locks): LockStep | undefined {
  const text = formatLock(locks.after);
  if (text === formatLock(locks.before)) return undefined;
  const change = { path: LOCK_FILE, content: text, original: disk.find(LOCK_FILE)?.bytes() };
  return { ...locks, change, action: text === undefined ? "delete" : change.original ? "update" : "create" };
}

export function staleLock({ before, after }: LockStep, command: string): Diagnostic {
  const [had, needs] = [entries(before), entries(after)];
  const [lacking, spare] = [needs.filter((name) => !had.includes(name)), had.filter((name) => !needs.includes(name))];
  const problems = [
    lacking.length > 0 && `does not pin ${lacking.join(", ")}`,
    spare.length > 0 && `still pins ${spare.join(", ")}`,
  ];
  const message = `the lock ${problems.filter(Boolean).join(", and ") || "is out of date"}`;
  return diagnostic("lock-stale", message, { file: LOCK_FILE }, `Run \`${command}\`, and commit the lock.`);
}

function entries({ sources, pluginSkills }: Lock): string[] {
  return [...sources.map(pinKey), ...pluginSkills.map(({ id }) => id)];
}

export async function diffLock({ change: { original, content } }: LockStep): Promise<string> {
  const { diffFile } = await import("../output/diff.js");
  const side = (text: string | Buffer | undefined): DiffSide => (text ? { name: LOCK_FILE, content: text } : undefined);
  return diffFile(side(original), side(content));
}

export async function writeLock(disk: Disk, { change }: LockStep): Promise<Diagnostic[]> {
  const { writeSources } = await import("../fs/write-sources.js");
  const failure = await writeSources(disk, [change]).catch(caught);
  if (failure) return failure.diagnostics;
  // Our own write must not look like someone else's change to the next run.
  for (const file of [LOCK_FILE, posix.dirname(LOCK_FILE)]) if (disk.seen.has(file)) disk.refresh(file);
  return [];
}
