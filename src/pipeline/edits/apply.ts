// The short way for an edit that the job can trace to a few outputs.

import { debuglog } from "node:util";
import { caught, resultOf } from "../../diagnostics/result.js";
import { type Cache, NO_CACHE } from "../../fs/cache.js";
import { CacheFile } from "../../fs/cache-file.js";
import { sha256 } from "../../fs/hash.js";
import { withMutex } from "../../fs/mutex.js";
import { outputFile } from "../../output/artifact.js";
import { MANIFEST_NAME } from "../../output/names.js";
import { planOutput } from "../../output/plan.js";
import type { Run, SnapshotResult } from "../job.js";

/** Stores what edits will need. Returns its hash, which ties it to the snapshot. */
export function saveForEdits({ disk, name }: Run, text: string | undefined): string | undefined {
  if (text !== undefined) new CacheFile(disk, `${name}.edits`).write(text, String);
  return text && sha256(text);
}

/** Returns the files that were updated, or undefined when it takes a whole build, which also reports any problem. */
export async function applyEdit(
  run: Run,
  { result, changed }: { result: SnapshotResult; changed: string[] },
): Promise<string[] | undefined> {
  const { job, disk, dir, name, snapshot } = run;
  const saved = result.saved && new CacheFile(disk, `${name}.edits`).read(String);
  if (!saved || !job.edits || sha256(saved) !== result.saved) return undefined;
  const cache = async (): Promise<Cache> => new (await import("../../fs/stored-cache.js")).StoredCache(disk, name);
  const edit = { disk, dir, cache, changed, saved, diagnostics: result.diagnostics };
  const { value: made } = await job.edits.build(edit).then(resultOf, caught);
  disk.forgetOpened();
  if (!made) return undefined;
  const edited = made.files;
  const { applyPlan } = await import("../../output/apply.js");

  const updated = await withMutex(disk.root, name, async (waited) => {
    const dirs = [...new Set(edited.map(({ dir }) => dir))];
    const touched = [
      ...dirs.map((dir) => outputFile(dir, MANIFEST_NAME)),
      ...edited.map(({ dir, file }) => outputFile(dir, file.path)),
    ];
    // Another run may have written since the snapshot was checked.
    if (waited || touched.some((file) => disk.stat(file)?.stamp !== disk.refresh(file)?.stamp)) return undefined;
    const workspace = { disk, cache: NO_CACHE };
    const plans = dirs.map((dir) => {
      // Clients that share a file each name it.
      const files = new Map(edited.flatMap((one) => (one.dir === dir ? [[one.file.path, one.file]] : [])));
      return planOutput(workspace, { dir, files: [...files.values()], mayPrune: () => false });
    });
    if (
      plans.some(({ diagnostics }) => diagnostics.length > 0) ||
      plans.some((plan) => applyPlan(workspace, plan).length > 0)
    )
      return undefined;
    snapshot.record(made.saved === saved ? result : { ...result, saved: saveForEdits(run, made.saved) });
    return plans.flatMap(({ dir, steps }) =>
      steps.flatMap(({ path, action }) => (action === "unchanged" ? [] : outputFile(dir, path))),
    );
  });
  if (updated) debuglog("agentcc")("an edit was applied without a whole build");
  else disk.forget(() => true);
  return updated;
}
