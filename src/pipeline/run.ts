import { Disk } from "../fs/disk.js";
import { loadEnvironment } from "../project/environment.js";
import type { FileChange, Job, JobResult, Run, SnapshotResult, WriteOptions } from "./job.js";
import { writesNothing } from "./job.js";
import { Snapshot } from "./snapshot.js";

/** Brings a job's output folder up to date. If no input has changed, it returns the last result without building. */
export async function runJob(job: Job, options: WriteOptions): Promise<JobResult> {
  const disk = new Disk(job.root, job.unsaved);
  const dir = disk.relative(job.output);
  const name = jobName(job.name, dir);
  const settings = JSON.stringify([dir, job.settings, options.strict === true, loadEnvironment()]);
  // A URL among them may hold a token, which must not be stored.
  const purpose = settings.includes("://") ? (await import("../fs/hash.js")).sha256(settings) : settings;
  const snapshot = new Snapshot<SnapshotResult>(disk, name, purpose);
  const run: Run = { job, options, disk, dir, name, snapshot };
  const last = snapshot.recall(writesNothing(options) ? undefined : job.edits?.folders);
  const updated = last?.changed.length ? await (await import("./edits/apply.js")).applyEdit(run, last) : [];
  if (!last || !updated) return (await import("./rebuild.js")).rebuild(run);
  const written = new Set(updated);
  return {
    ok: true,
    diagnostics: last.result.diagnostics,
    files: last.result.paths.map((path): FileChange => ({ path, action: written.has(path) ? "update" : "unchanged" })),
    ...(options.diff && { diff: "" }),
    inputs: disk.seen.keys(),
  };
}

/** Names the lock and the cache files of a job on one output folder. */
export function jobName(name: string, dir: string): string {
  return `${name}-${dir.replace(/\W+/g, "_").slice(-60)}`;
}
