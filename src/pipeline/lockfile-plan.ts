import { mkdirSync, rmSync } from "node:fs";
import { dirname, posix } from "node:path";
import { type Diagnostic, diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { explainSystemError, isSystemError } from "../diagnostics/system-error.js";
import type { Disk } from "../fs/disk.js";
import { replaceFile } from "../fs/state-folder.js";
import { formatLock, LOCK_FILE, type Lock, pinKey } from "../project/lockfile.js";

/** What lock.yaml says, and what it should. */
export interface Locks {
  before: Lock;
  after: Lock;
}

export interface LockStep extends Locks {
  action: "create" | "update" | "delete";
  /** Undefined when nothing is left to pin. */
  text?: string;
}

/** Undefined when the lock is right. Its meaning is compared, so comments and line ends make no difference. */
export function planLock(disk: Disk, locks: Locks): LockStep | undefined {
  const text = formatLock(locks.after);
  if (text === formatLock(locks.before)) return undefined;
  return { ...locks, text, action: text === undefined ? "delete" : disk.stat(LOCK_FILE) ? "update" : "create" };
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

export async function diffLock(disk: Disk, { action, text = "" }: LockStep): Promise<string> {
  const { diffText } = await import("../output/diff.js");
  const [from, to] = [
    action === "create" ? "/dev/null" : `a/${LOCK_FILE}`,
    action === "delete" ? "/dev/null" : `b/${LOCK_FILE}`,
  ];
  return diffText(from, to, disk.find(LOCK_FILE)?.text() ?? "", text);
}

export function writeLock(disk: Disk, { text }: LockStep): void {
  const path = disk.absolute(LOCK_FILE);
  const temporary = `${dirname(path)}/.lock.yaml.${process.pid}~`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    if (text === undefined) rmSync(path, { force: true });
    else replaceFile(path, text, temporary);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    rmSync(temporary, { force: true });
    const { cause, fix } = explainSystemError(error);
    throw new Failure(diagnostic("io-error", `cannot write to ${LOCK_FILE}: ${cause}`, { file: LOCK_FILE }, fix));
  }
  for (const file of [LOCK_FILE, posix.dirname(LOCK_FILE)]) if (disk.seen.has(file)) disk.refresh(file);
}
