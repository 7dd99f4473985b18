import { AGENTS_FOLDER, OTHER_CLIENTS } from "../clients/registry.js";
import { type Diagnostic, hasErrors } from "../diagnostics/diagnostic.js";
import { attempt, caught } from "../diagnostics/result.js";
import { applyRules } from "../diagnostics/rules.js";
import type { Disk } from "../fs/disk.js";
import { withMutex } from "../fs/mutex.js";
import { rebase, rebaseDiagnostic } from "../fs/rebase.js";
import { StoredCache } from "../fs/stored-cache.js";
import type { Workspace } from "../fs/workspace.js";
import type { Artifact } from "../output/artifact.js";
import { outputFile } from "../output/artifact.js";
import { checkOutputFolder } from "../output/placement.js";
import { type Plan, planOutput } from "../output/plan.js";
import type { Claim } from "../output/step.js";
import { findRoot } from "../project/packages.js";
import { joinLocks } from "../project/wanted-lock.js";
import { conflictHelp } from "./conflict-help.js";
import { saveForEdits } from "./edits/apply.js";
import type { JobBuild, JobResult, Part, Run } from "./job.js";
import { failedBuild, writesNothing } from "./job.js";
import { diffLock, type LockStep, planLock, staleLock, writeLock } from "./lockfile-plan.js";
import { claimOutput } from "./owner.js";
import { staleOutputs } from "./stale.js";

/** What a compile may write outside its own folder. */
const OTHER_OUTPUTS = new RegExp(
  `(?:^|/)(?:${[AGENTS_FOLDER, ...OTHER_CLIENTS.map(({ folder }) => folder), ".mcp.json", "AGENTS.md"].join("|")})(?:/|$)`,
);

/** A part whose files are known. Its diagnostics have their paths from its own project. */
interface BuiltPart {
  part: Part;
  workspace: Workspace & { cache: StoredCache };
  built: JobBuild;
  claim: Claim;
  diagnostics: Diagnostic[];
}

interface PlannedPart extends BuiltPart {
  plan: Plan;
  /** The same plan, with its folder from the job's project. */
  shown: Plan;
}

/** Build, plan and apply, for a job whose snapshot is missing or out of date. */
export function rebuild(run: Run): Promise<JobResult> {
  const { disk, options, name, dir } = run;
  if (writesNothing(options)) return buildAndWrite(run);
  // All of a monorepo takes turns at its root.
  const top = attempt(() => findRoot(disk)).value?.dir ?? ".";
  return withMutex(disk.real(top), name, (waited) => {
    // Another run may have written since the snapshot was checked. If we waited for it, the sources had time to change too.
    disk.forget(waited ? () => true : (file) => `/${file}/`.includes(`/${dir}/`) || OTHER_OUTPUTS.test(file));
    return buildAndWrite(run);
  });
}

/** Build, then plan, then apply. An error at one stage, in any part, stops the next, so that nothing is written. */
async function buildAndWrite(run: Run): Promise<JobResult> {
  const { job, options, disk, dir, name, snapshot } = run;
  const writing = !writesNothing(options);
  const alone: Part = { disk, dir, build: job.build };
  const failing = (error: unknown): Part[] => [{ ...alone, build: () => Promise.reject(error) }];
  const parts: BuiltPart[] = [];
  const cache = new StoredCache(disk, name);
  for (const part of (await job.parts?.({ disk, cache }).catch(failing)) ?? [alone])
    parts.push(...(await buildPart(run, part, part.disk === disk ? cache : new StoredCache(part.disk, name))));
  const ofSources = distinct(run, parts);
  if (hasErrors(ofSources)) {
    if (writing) saveCaches(parts, false);
    return { ok: false, diagnostics: ofSources, files: [], inputs: disk.inputs() };
  }

  const planned = parts.map((part) => planPart(run, part));
  const locks = joinLocks(
    parts.flatMap(({ built: { locks }, part }) =>
      locks ? { ...locks, file: rebase(part.disk, disk, locks.file) } : [],
    ),
  );
  const neededLock = locks && planLock(disk, locks);
  const lock = job.leaveLock ? undefined : neededLock;
  const ofOutput = [...(lock && options.check ? [staleLock(lock, job.command)] : []), ...distinct(run, planned)];
  const diff = options.diff ? await diffOf(disk, planned, lock) : undefined;

  if (writing && !hasErrors(ofOutput)) {
    ofOutput.push(...(await write(run, planned, lock)));
    // Don't snapshot a run with output warnings, even ones that the config hides: the next run would find another state.
    // Nor one that left the lock stale for another job to write.
    if (ofOutput.length === 0 && planned.every(({ plan }) => plan.diagnostics.length === 0) && lock === neededLock)
      snapshot.record({
        diagnostics: ofSources,
        paths: planned.flatMap(keptPaths),
        saved: parts[0]?.part === alone ? saveForEdits(run, parts[0].built.forEdits?.()) : undefined,
      });
  }
  if (writing) saveCaches(parts, true);
  return {
    ok: !hasErrors(ofOutput),
    diagnostics: [...ofSources, ...ofOutput],
    files: [
      ...planned.flatMap(({ shown }) =>
        shown.steps.map(({ path, action }) => ({ path: outputFile(shown.dir, path), action })),
      ),
      ...(lock ? [{ path: lock.file, action: lock.action }] : []),
    ],
    ...(diff !== undefined && { diff }),
    inputs: disk.inputs(),
  };
}

/** A part's own folder, and then those that go beside it. */
async function buildPart({ job, options }: Run, own: Part, cache: StoredCache): Promise<BuiltPart[]> {
  const { disk } = own;
  const workspace = { disk, cache };
  const main = await own.build(workspace, own.dir).catch((error: unknown) => failedBuild(caught(error).diagnostics));
  const { rules, partial, sourceFolders, beside = [] } = main;
  const others = beside.map(({ dir, ...wanted }) => ({
    part: { ...own, dir },
    built: { ...wanted, rules, partial, sourceFolders, diagnostics: [] },
  }));
  return [{ part: own, built: main }, ...others].map(({ part, built }: Pick<BuiltPart, "part" | "built">) => {
    const misplaced = checkOutputFolder(disk, part.dir, sourceFolders, built.files);
    const { value: claim, diagnostics: taken } = claimOutput(workspace, part.dir, job, options.force, part !== own);
    const diagnostics = [
      ...applyRules([...built.diagnostics, ...misplaced, ...taken], rules, options.strict),
      ...applyRules(built.notes ?? [], rules),
    ];
    return { part, workspace, built, claim, diagnostics };
  });
}

function saveCaches(parts: BuiltPart[], isComplete: boolean): void {
  const caches = new Map(parts.map(({ workspace, built }) => [workspace.cache, built.partial]));
  for (const [cache, partial] of caches) cache.save({ dropUnused: isComplete && !partial });
}

function planPart({ job, options, disk }: Run, from: BuiltPart): PlannedPart {
  const { part, workspace, built, claim } = from;
  const { files, entries, mayPrune, rules } = built;
  const { dir } = part;
  const plan = planOutput(workspace, {
    dir,
    files,
    entries,
    mayPrune,
    claim,
    force: options.force,
    forceHint: job.forceHint,
    conflictHelp: (file: Artifact) => conflictHelp(part.disk, dir, file, job.forceHint),
  });
  const stale = options.check ? staleOutputs(plan, job.command) : [];
  const ofPlan = applyRules([...plan.diagnostics, ...stale], rules, options.strict);
  // If `--strict` refused what arrives, a fresh clone could never be built with it.
  const arrivals = hasErrors(ofPlan) ? [] : [...(built.announce?.(plan) ?? []), ...plan.entries.notes];
  const diagnostics = [...ofPlan, ...applyRules(arrivals, rules)];
  return { ...from, plan, shown: { ...plan, dir: rebase(part.disk, disk, dir) }, diagnostics };
}

/** The diagnostics of all parts, from the job's project. A source that several use is reported once. */
function distinct({ disk }: Run, parts: Pick<BuiltPart, "part" | "diagnostics">[]): Diagnostic[] {
  const known = new Set<string>();
  return parts.flatMap(({ part, diagnostics }) => {
    if (parts.length === 1 && part.disk === disk) return diagnostics;
    return diagnostics.flatMap((own) => {
      const entry = rebaseDiagnostic(part.disk, disk, own);
      const key = JSON.stringify([entry.code, entry.severity, entry.file, entry.line, entry.column, entry.message]);
      if (known.has(key)) return [];
      known.add(key);
      // Its place does not say which package met it.
      const isElsewhere = part.name !== undefined && (own.file?.startsWith("../") ?? true);
      return isElsewhere ? { ...entry, message: `${entry.message} (in the package ${part.name})` } : entry;
    });
  });
}

function keptPaths({ built, shown }: PlannedPart): string[] {
  const shared = new Set(built.entries?.map(({ file }) => file));
  return shown.steps.flatMap(({ path, wanted }) => (wanted || shared.has(path) ? outputFile(shown.dir, path) : []));
}

async function diffOf(disk: Disk, planned: PlannedPart[], lock: LockStep | undefined): Promise<string> {
  const { diffPlan } = await import("../output/diff.js");
  return planned.map(({ shown }) => diffPlan(disk, shown)).join("") + (lock ? await diffLock(lock) : "");
}

/** The lock comes last, so that it never pins what the output does not hold. */
async function write(run: Run, planned: PlannedPart[], lock: LockStep | undefined): Promise<Diagnostic[]> {
  const { applyPlan } = await import("../output/apply.js");
  const found: Diagnostic[] = [];
  // Through a link, two folders may share one file. Each then plans twice more, on what the other has left of it.
  const linked = withFilesInCommon(planned);
  // The root comes after its packages, so that its record still names a former one that could not be cleaned.
  for (const first of [...planned.toReversed(), ...linked]) {
    if (linked.includes(first)) for (const file of sharedFiles(first)) first.part.disk.refresh(file);
    const one = linked.includes(first) ? planPart(run, first) : first;
    if (hasErrors(one.diagnostics)) return [...found, ...distinct(run, [one])];
    const { part, workspace, plan, built } = one;
    found.push(...distinct(run, [{ part, diagnostics: applyRules(applyPlan(workspace, plan), built.rules) }]));
    if (hasErrors(found)) return found;
  }
  return lock ? [...found, ...(await writeLock(run.disk, lock))] : found;
}

function sharedFiles({ plan, built }: PlannedPart): string[] {
  const changed = plan.steps.flatMap(({ path, change }) => (change ? path : []));
  return [...new Set([...changed, ...(built.entries ?? []).map(({ file }) => file)])].map((path) =>
    outputFile(plan.dir, path),
  );
}

function withFilesInCommon(planned: PlannedPart[]): PlannedPart[] {
  const users = new Map<string, PlannedPart[]>();
  for (const one of planned.length > 1 ? planned : []) {
    for (const real of new Set(sharedFiles(one).map((file) => one.part.disk.real(file))))
      users.set(real, [...(users.get(real) ?? []), one]);
  }
  return [...new Set([...users.values()].filter((all) => all.length > 1).flat())];
}
