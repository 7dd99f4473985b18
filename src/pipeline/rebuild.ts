import { type Diagnostic, diagnostic, hasErrors } from "../diagnostics/diagnostic.js";
import { caught } from "../diagnostics/result.js";
import { applyRules } from "../diagnostics/rules.js";
import type { Disk } from "../fs/disk.js";
import { withMutex } from "../fs/mutex.js";
import { StoredCache } from "../fs/stored-cache.js";
import type { Workspace } from "../fs/workspace.js";
import type { Artifact } from "../output/artifact.js";
import { outputFile } from "../output/artifact.js";
import { MANIFEST_NAME } from "../output/manifest.js";
import { checkOutputFolder } from "../output/placement.js";
import { type Plan, planOutput } from "../output/plan.js";
import { LOCK_FILE } from "../project/lockfile.js";
import { conflictHelp } from "./conflict-help.js";
import { failedBuild, type Job, type JobResult, type SnapshotResult, type WriteOptions, writesNothing } from "./job.js";
import { diffLock, type LockStep, planLock, staleLock, writeLock } from "./lockfile-plan.js";
import { claimOutput } from "./owner.js";
import type { Snapshot } from "./snapshot.js";

interface Run {
  job: Job;
  options: WriteOptions;
  disk: Disk;
  dir: string;
  name: string;
  snapshot: Snapshot<SnapshotResult>;
}

/** Build, plan and apply, for a job whose snapshot is missing or out of date. */
export function rebuild(run: Run): Promise<JobResult> {
  const { disk, options, name, dir } = run;
  if (writesNothing(options)) return buildAndWrite(run);
  return withMutex(disk.root, name, (waited) => {
    // Another run may have written since the snapshot was checked. If we waited for it, the sources had time to change too.
    disk.forget(waited ? () => true : (file) => file === dir || file.startsWith(`${dir}/`));
    return buildAndWrite(run);
  });
}

/** Build, then plan, then apply. An error at one stage stops the next, so that nothing is written. */
async function buildAndWrite(run: Run): Promise<JobResult> {
  const { job, options, disk, dir, name, snapshot } = run;
  const cache = new StoredCache(disk, name);
  const workspace = { disk, cache };
  const writing = !writesNothing(options);
  const built = await job.build(workspace, dir).catch((error: unknown) => failedBuild(caught(error).diagnostics));
  const { files, entries, mayPrune, rules } = built;
  const misplaced = checkOutputFolder(disk, dir, built.sourceFolders, files);
  const { value: claim, diagnostics: taken } = claimOutput(workspace, dir, job, options.force);
  const ofSources = [
    ...applyRules([...built.diagnostics, ...misplaced, ...taken], rules, options.strict),
    ...applyRules(built.notes ?? [], rules),
  ];
  if (hasErrors(ofSources)) {
    if (writing) cache.save({ dropUnused: false });
    return { ok: false, diagnostics: ofSources, files: [], inputs: disk.seen.keys() };
  }

  const help = (file: Artifact): string => conflictHelp(disk, dir, file, job.forceHint);
  const plan = planOutput(workspace, {
    dir,
    files,
    entries,
    mayPrune,
    claim,
    force: options.force,
    forceHint: job.forceHint,
    conflictHelp: help,
  });
  const neededLock = built.locks && planLock(disk, built.locks);
  const lock = job.leaveLock ? undefined : neededLock;
  const stale = options.check
    ? [
        ...staleFiles(plan, job.command),
        ...staleManifest(plan, job.command),
        ...(lock ? [staleLock(lock, job.command)] : []),
      ]
    : [];
  const ofPlan = applyRules([...plan.diagnostics, ...stale], rules, options.strict);
  // If `--strict` refused what arrives, a fresh clone could never be built with it.
  const arrivals = hasErrors(ofPlan) ? [] : [...(built.announce?.(plan) ?? []), ...plan.entries.notes];
  const ofOutput = [...ofPlan, ...applyRules(arrivals, rules)];
  const diff = options.diff ? await diffOf(disk, plan, lock) : undefined;

  if (writing && !hasErrors(ofOutput)) {
    ofOutput.push(...applyRules(await write(workspace, plan, lock), rules));
    // Don't snapshot a run with output warnings, even ones that the config hides: the next run would find another state.
    // Nor one that left the lock stale for another job to write.
    if (ofOutput.length + plan.diagnostics.length === 0 && lock === neededLock) {
      const shared = new Set(entries?.map(({ file }) => file));
      const kept = plan.steps.filter(({ path, wanted }) => wanted || shared.has(path));
      snapshot.record({ diagnostics: ofSources, paths: kept.map(({ path }) => outputFile(dir, path)) });
    }
  }
  if (writing) cache.save({ dropUnused: !built.partial });
  return {
    ok: !hasErrors(ofOutput),
    diagnostics: [...ofSources, ...ofOutput],
    files: [
      ...plan.steps.map(({ path, action }) => ({ path: outputFile(dir, path), action })),
      ...(lock ? [{ path: LOCK_FILE, action: lock.action }] : []),
    ],
    ...(diff !== undefined && { diff }),
    inputs: disk.seen.keys(),
  };
}

async function diffOf(disk: Disk, plan: Plan, lock: LockStep | undefined): Promise<string> {
  return (await import("../output/diff.js")).diffPlan(disk, plan) + (lock ? await diffLock(lock) : "");
}

/** The lock comes last, so that it never pins what the output does not hold. */
async function write(workspace: Workspace, plan: Plan, lock: LockStep | undefined): Promise<Diagnostic[]> {
  const applied = (await import("../output/apply.js")).applyPlan(workspace, plan);
  return lock && !hasErrors(applied) ? [...applied, ...(await writeLock(workspace.disk, lock))] : applied;
}

function staleManifest({ dir, diagnostics }: Plan, command: string): Diagnostic[] {
  if (!diagnostics.some(({ code }) => code === "manifest-damaged")) return [];
  const file = `${dir}/${MANIFEST_NAME}`;
  return [diagnostic("output-stale", `${file} must be written anew`, { file }, `Run \`${command}\`.`)];
}

function staleFiles({ dir, steps }: Plan, command: string): Diagnostic[] {
  const states = { create: "is missing", update: "is out of date", delete: "is no longer generated" };
  return steps.flatMap(({ path, action }) =>
    action === "unchanged" || action === "conflict"
      ? []
      : diagnostic(
          "output-stale",
          `${outputFile(dir, path)} ${states[action]}`,
          { file: outputFile(dir, path) },
          `Run \`${command}\`.`,
        ),
  );
}
