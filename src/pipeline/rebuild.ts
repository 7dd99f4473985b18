import { attemptInto, type Diagnostic, diagnostic, Failure, hasErrors } from "../diagnostics/diagnostic.js";
import { applyRules } from "../diagnostics/rules.js";
import type { Disk } from "../fs/disk.js";
import { withMutex } from "../fs/mutex.js";
import { StoredCache } from "../fs/stored-cache.js";
import { checkCollisions, checkOutputFolder } from "../output/placement.js";
import { type Plan, planOutput } from "../output/plan.js";
import { LOCK_FILE } from "../project/lockfile.js";
import { type Build, type Job, type JobResult, type SnapshotResult, type WriteOptions, writesNothing } from "./job.js";
import { diffLock, planLock, staleLock, writeLock } from "./lockfile-plan.js";
import type { Snapshot } from "./snapshot.js";

interface Run {
  job: Job;
  options: WriteOptions;
  disk: Disk;
  dir: string;
  name: string;
  snapshot: Snapshot<SnapshotResult>;
}

/** Build, plan and apply, for a job whose last result no longer stands. */
export function rebuild(run: Run): Promise<JobResult> {
  const { disk, options, name, dir } = run;
  if (writesNothing(options)) return buildAndWrite(run);
  return withMutex(disk.root, name, (waited) => {
    // Another run may have written since the snapshot was checked. If we waited for it, the sources had time to change too.
    disk.forget(waited ? () => true : (file) => file === dir || file.startsWith(`${dir}/`));
    return buildAndWrite(run);
  });
}

async function buildAndWrite({ job, options, disk, dir, name, snapshot }: Run): Promise<JobResult> {
  const cache = new StoredCache(disk, name);
  const workspace = { disk, cache };
  const writing = !writesNothing(options);
  const build = await job.build(workspace, dir).catch(failedBuild);
  const placement = [
    ...checkCollisions(build.files),
    ...checkOutputFolder(disk, dir, build.sourceFolders, build.files),
  ];
  const ofSources = applyRules([...build.diagnostics, ...placement], build.rules, options.strict);
  if (hasErrors(ofSources)) {
    if (writing) cache.save(false);
    return { ok: false, diagnostics: ofSources, files: [], inputs: disk.seen.keys() };
  }

  const covers = (path: string): boolean => (job.writes?.test(path) ?? true) && (build.covers?.(path) ?? true);
  const plan = planOutput(workspace, { dir, files: build.files, covers, force: options.force });
  const unpinned = build.locks && planLock(disk, build.locks);
  const lock = job.leaveLock ? undefined : unpinned;
  const stale = options.check ? [...drift(plan, job.command), ...(lock ? [staleLock(lock, job.command)] : [])] : [];
  const ofOutput = applyRules([...plan.diagnostics, ...stale], build.rules, options.strict);
  const diff = options.diff
    ? (await import("../output/diff.js")).diffPlan(disk, plan) + (lock ? await diffLock(lock) : "")
    : undefined;
  if (writing && !hasErrors(ofOutput)) {
    const { applyPlan } = await import("../output/apply.js");
    ofOutput.push(...applyRules(attemptInto(ofOutput, () => applyPlan(workspace, plan)) ?? [], build.rules));
    if (lock && !hasErrors(ofOutput)) ofOutput.push(...(await writeLock(disk, lock)));
    // What was said about the output folder would not be said again, and may change what the next run finds.
    if (ofOutput.length + plan.diagnostics.length === 0 && lock === unpinned) {
      snapshot.record({ diagnostics: ofSources, paths: plan.steps.flatMap(({ wanted }) => wanted?.path ?? []) });
    }
  }
  if (writing) cache.save(build.covers === undefined);
  return {
    ok: !hasErrors(ofOutput),
    diagnostics: [...ofSources, ...ofOutput],
    files: [
      ...plan.steps.map(({ path, action }) => ({ path: `${dir}/${path}`, action })),
      ...(lock ? [{ path: LOCK_FILE, action: lock.action }] : []),
    ],
    ...(diff !== undefined && { diff }),
    inputs: disk.seen.keys(),
  };
}

function failedBuild(error: unknown): Build {
  if (error instanceof Failure) return { files: [], diagnostics: error.diagnostics, sourceFolders: [] };
  throw error;
}

function drift({ dir, steps }: Plan, command: string): Diagnostic[] {
  const states = { create: "is missing", update: "is out of date", delete: "is no longer generated" };
  return steps.flatMap(({ path, action }) =>
    action === "unchanged" || action === "conflict"
      ? []
      : diagnostic(
          "output-stale",
          `${dir}/${path} ${states[action]}`,
          { file: `${dir}/${path}` },
          `Run \`${command}\`.`,
        ),
  );
}
