import { posix } from "node:path";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { caught } from "../diagnostics/result.js";
import type { Disk } from "../fs/disk.js";
import type { SourceChange } from "../fs/write-sources.js";
import type { DiffSide } from "../output/diff.js";
import { formatLock, type Lock, type Locks, pinKey } from "../project/lockfile.js";

export interface LockStep extends Locks {
  action: "create" | "update" | "delete";
  /** It has no content when nothing is left to pin. */
  change: SourceChange;
}

/** Undefined when the lock is right. Its meaning is compared, so comments and line ends make no difference. */
export function planLock(disk: Disk, locks: Locks): LockStep | undefined {
  const text = formatLock(locks.after);
  if (text === formatLock(locks.before)) return undefined;
  const change = { path: locks.file, content: text, original: disk.find(locks.file)?.bytes() };
  return { ...locks, change, action: text === undefined ? "delete" : change.original ? "update" : "create" };
}

export function staleLock({ file, before, after }: LockStep, command: string): Diagnostic {
  const [had, needs] = [entries(before), entries(after)];
  const [lacking, spare] = [needs.filter((name) => !had.includes(name)), had.filter((name) => !needs.includes(name))];
  const problems = [
    lacking.length > 0 && `does not pin ${lacking.join(", ")}`,
    spare.length > 0 && `still pins ${spare.join(", ")}`,
  ];
  const message = `the lock ${problems.filter(Boolean).join(", and ") || "is out of date"}`;
  return diagnostic("lock-stale", message, { file }, `Run \`${command}\`, and commit the lock.`);
}

function entries({ sources, pluginSkills }: Lock): string[] {
  return [...sources.map(pinKey), ...pluginSkills.map(({ id }) => id)];
}

export async function diffLock({ file, change: { original, content } }: LockStep): Promise<string> {
  const { diffFile } = await import("../output/diff.js");
  const side = (text: string | Buffer | undefined): DiffSide => (text ? { name: file, content: text } : undefined);
  return diffFile(side(original), side(content));
}

export async function writeLock(disk: Disk, { change }: LockStep): Promise<Diagnostic[]> {
  const { writeSources } = await import("../fs/write-sources.js");
  const failure = await writeSources(disk, [change]).catch(caught);
  if (failure) return failure.diagnostics;
  // Our own write must not look like someone else's change to the next run.
  for (const file of [change.path, posix.dirname(change.path)]) if (disk.seen.has(file)) disk.refresh(file);
  return [];
}
