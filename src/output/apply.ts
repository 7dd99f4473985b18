import fs from "node:fs";
import { dirname, join, posix } from "node:path";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { caught } from "../diagnostics/result.js";
import { explainSystemError, isSystemError } from "../diagnostics/system-error.js";
import type { Disk } from "../fs/disk.js";
import { renameWithRetry } from "../fs/rename.js";
import { replaceFile } from "../fs/state-folder.js";
import type { Workspace } from "../fs/workspace.js";
import { StagedSources, stagedPath } from "../fs/write-sources.js";
import { outputFile } from "./artifact.js";
import { backUp } from "./backup.js";
import { writeLocalRecord } from "./local-record.js";
import { formatManifest } from "./manifest-format.js";
import { MANIFEST_NAME, STAGING_NAME } from "./names.js";
import { followLinks } from "./placement.js";
import { type Plan, splitHashes } from "./plan.js";
import { movesOf, stageMove } from "./staging.js";

/** In the staging folder: the shared files that are being written. */
const STAGED_LIST = "shared";

/**
 * Carries out a plan. Every new file is staged before anything is touched, so a full disk changes nothing. The
 * manifest then names them as pending before they move into place, so a killed run's files are known as ours.
 */
export function applyPlan(workspace: Workspace, plan: Plan): Diagnostic[] {
  const { disk } = workspace;
  const { dir, steps, manifestStale } = plan;
  const staging = disk.absolute(`${dir}/${STAGING_NAME}`);
  if (!manifestStale && steps.every(({ action }) => action === "unchanged") && !disk.stat(`${dir}/${STAGING_NAME}`)) {
    record(disk, plan, "after");
    return [];
  }
  const existed = disk.isFolder(dir);
  const shared = new StagedSources(disk);
  try {
    return writePlan(workspace, plan, staging, shared);
  } catch (error) {
    if (!isSystemError(error)) return caught(error).diagnostics;
    const { cause, fix } = explainSystemError(error);
    // A rename fails from the staging folder, and its `dest` is the file that the user knows.
    const path = "dest" in error && typeof error.dest === "string" ? error.dest : error.path;
    const file = path && !path.startsWith(staging) ? disk.relative(path) : dir;
    return [diagnostic("io-error", `cannot write to ${file}: ${cause}`, { file }, fix)];
  } finally {
    shared.discard();
    if (fs.existsSync(staging)) remove(staging);
    if (!existed || plan.after.size === 0) removeIfEmpty(disk.absolute(dir));
    refreshFolders(disk, [
      `${dir}/${STAGING_NAME}/.`,
      ...steps.flatMap(({ path, action }) => (action === "unchanged" ? [] : outputFile(dir, path))),
    ]);
  }
}

function writePlan({ disk, cache }: Workspace, plan: Plan, staging: string, shared: StagedSources): Diagnostic[] {
  const { dir } = plan;
  const steps = plan.steps.filter(({ change }) => !change);
  const changes = plan.steps.flatMap(({ change }) => change ?? []);
  const at = (path: string): string => disk.absolute(`${dir}/${path}`);
  const writes = steps.flatMap(({ action, wanted }) => (wanted && action !== "unchanged" ? wanted : []));
  const displaced = steps.flatMap(({ displaces }) => displaces ?? []);
  const deletes = steps.filter(({ action }) => action === "delete").map(({ path }) => path);
  const output = disk.absolute(dir);
  const moves = movesOf(output, writes);
  const folders = new Set(moves.map(({ path }) => dirname(at(path))));

  for (const folder of new Set([...folders, ...deletes.map((path) => dirname(at(path)))])) checkWritable(folder);
  // A run that was killed may have left the new text of any shared file beside it.
  for (const file of readStagedList(staging)) remove(stagedPath(disk.real(file)));
  remove(staging);
  fs.mkdirSync(staging, { recursive: true });
  if (changes.length > 0) fs.writeFileSync(join(staging, STAGED_LIST), changes.map(({ path }) => `${path}\n`).join(""));
  for (const [index, move] of moves.entries()) stageMove(move, `${staging}/${index}`, output);
  shared.stage(changes);
  const copies = backUp(
    disk,
    plan.steps.flatMap(({ displaces }) => (displaces === undefined ? [] : outputFile(dir, displaces))),
  );

  const intended = new Map([...writes.map(({ path, hash }) => [path, hash] as const), ...newEntries(plan)]);
  if (intended.size > 0) record(disk, plan, "before", intended);
  for (const path of new Set([...deletes, ...displaced])) {
    remove(at(path));
    disk.refresh(`${dir}/${path}`);
    for (let folder = posix.dirname(path); folder !== "." && removeIfEmpty(at(folder)); )
      folder = posix.dirname(folder);
  }
  for (const folder of folders) fs.mkdirSync(followLinks(folder) ?? folder, { recursive: true });
  for (const [index, { path, isFolder, files }] of moves.entries()) {
    // The plan has checked that this folder holds only empty folders and generated files.
    if (!isFolder && disk.isFolder(`${dir}/${path}`)) remove(at(path));
    renameWithRetry(`${staging}/${index}`, at(path));
    for (const { path, hash } of files)
      cache.set(`output ${dir}/${path}`, disk.refresh(`${dir}/${path}`)?.stamp ?? 0, hash);
  }
  // Last, so that no hook is switched on before its script is there.
  shared.commit();
  for (const { path } of changes) disk.refresh(path);
  record(disk, plan, "after");

  const help = "Delete the copy when you no longer need it.";
  return [...copies].map(([file, copy]) =>
    diagnostic("output-backed-up", `saved a copy of ${file} as ${copy}`, { file }, help),
  );
}

/** Writes the manifest and the local record. One that is right already is left, with the line ends that git gave it. */
function record(disk: Disk, plan: Plan, state: "before" | "after", intended = new Map<string, string>()): void {
  const { dir, local, exact, projects } = plan;
  const [entries, localEntries] = splitHashes(plan.entries[state], local);
  const [files, localFiles] = splitHashes(plan[state], local);
  const [pending, localPending] = splitHashes(intended, local);
  if (plan.localStale)
    writeLocalRecord(disk, dir, { files: localFiles, entries: localEntries, pending: localPending, exact });
  if (!plan.manifestStale) return;
  const file = `${dir}/${MANIFEST_NAME}`;
  const temporary = disk.absolute(`${dir}/${STAGING_NAME}/manifest`);
  if (files.size + entries.size + pending.size === 0) remove(disk.absolute(file));
  else replaceFile(disk.absolute(file), formatManifest({ projects, files, entries, pending }), temporary);
  disk.refresh(file);
}

function newEntries({ entries: { before, after } }: Plan): [string, string][] {
  return [...after].filter(([key, hash]) => before.get(key) !== hash);
}

function readStagedList(staging: string): string[] {
  const list = join(staging, STAGED_LIST);
  return fs.existsSync(list) ? fs.readFileSync(list, "utf8").split("\n").slice(0, -1) : [];
}

function remove(path: string): void {
  fs.rmSync(path, { recursive: true, force: true });
}

/** Finds a read-only folder before anything has changed. */
function checkWritable(folder: string): void {
  if (!fs.existsSync(folder)) checkWritable(dirname(folder));
  else if (fs.statSync(folder).isDirectory()) fs.accessSync(folder, fs.constants.W_OK);
}

function removeIfEmpty(folder: string): boolean {
  try {
    fs.rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}

/** Records the new stamps of the folders that we wrote to, so that the next run does not take them for a change. */
function refreshFolders(disk: Disk, files: string[]): void {
  const folders = new Set<string>();
  for (const file of files) {
    for (let folder = posix.dirname(file); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  for (const folder of folders) if (disk.seen.has(folder)) disk.refresh(folder);
}
