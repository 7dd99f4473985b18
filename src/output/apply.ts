import { dirname, join, posix } from "node:path";
import fs from "fs-extra";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { caught } from "../diagnostics/result.js";
import { explainSystemError, isSystemError } from "../diagnostics/system-error.js";
import type { Disk } from "../fs/disk.js";
import { renameWithRetry } from "../fs/rename.js";
import { replaceFile } from "../fs/state-folder.js";
import type { Workspace } from "../fs/workspace.js";
import type { Artifact } from "./artifact.js";
import { backUp } from "./backup.js";
import { writeLocalRecord } from "./local-record.js";
import { MANIFEST_NAME, STAGING_NAME } from "./manifest.js";
import { formatManifest } from "./manifest-format.js";
import { outputMode } from "./ownership.js";
import { type Plan, splitHashes } from "./plan.js";

/**
 * Carries out a plan. Every new file is staged before anything is touched, so a full disk changes nothing. The
 * manifest then names them as pending before they move into place, so a killed run's files are known as ours.
 */
export function applyPlan(workspace: Workspace, plan: Plan): Diagnostic[] {
  const { disk } = workspace;
  const { dir, steps, manifestStale } = plan;
  const staging = disk.absolute(`${dir}/${STAGING_NAME}`);
  if (!manifestStale && steps.every(({ action }) => action === "unchanged") && !disk.stat(`${dir}/${STAGING_NAME}`)) {
    record(disk, plan, plan.after);
    return [];
  }
  const existed = disk.isFolder(dir);
  try {
    return writePlan(workspace, plan, staging);
  } catch (error) {
    if (!isSystemError(error)) return caught(error).diagnostics;
    const { cause, fix } = explainSystemError(error);
    // A rename fails from the staging folder, and its `dest` is the file that the user knows.
    const path = "dest" in error && typeof error.dest === "string" ? error.dest : error.path;
    const file = path && !path.startsWith(staging) ? disk.relative(path) : dir;
    return [diagnostic("io-error", `cannot write to ${file}: ${cause}`, { file }, fix)];
  } finally {
    if (fs.existsSync(staging)) fs.removeSync(staging);
    if (!existed || plan.after.size === 0) removeIfEmpty(disk.absolute(dir));
    refreshFolders(disk, [
      `${dir}/${STAGING_NAME}/.`,
      ...steps.flatMap(({ path, action }) => (action === "unchanged" ? [] : `${dir}/${path}`)),
    ]);
  }
}

function writePlan({ disk, cache }: Workspace, plan: Plan, staging: string): Diagnostic[] {
  const { dir, steps, before, after } = plan;
  const at = (path: string): string => disk.absolute(`${dir}/${path}`);
  const writes = steps.flatMap(({ action, wanted }) => (wanted && action !== "unchanged" ? wanted : []));
  const displaced = steps.flatMap(({ displaces }) => displaces ?? []);
  const deletes = steps.filter(({ action }) => action === "delete").map(({ path }) => path);
  const folders = new Set(writes.map(({ path }) => dirname(at(path))));

  for (const folder of new Set([...folders, ...deletes.map((path) => dirname(at(path)))])) checkWritable(folder);
  fs.emptyDirSync(staging);
  for (const [index, file] of writes.entries()) stage(file, join(staging, String(index)));
  const copies = backUp(
    disk,
    displaced.map((path) => `${dir}/${path}`),
  );

  if (writes.length > 0) record(disk, plan, before, new Map(writes.map(({ path, hash }) => [path, hash])));
  for (const path of new Set([...deletes, ...displaced])) {
    fs.removeSync(at(path));
    disk.refresh(`${dir}/${path}`);
    for (let folder = posix.dirname(path); folder !== "." && removeIfEmpty(at(folder)); )
      folder = posix.dirname(folder);
  }
  for (const folder of folders) fs.ensureDirSync(folder);
  for (const [index, { path, hash }] of writes.entries()) {
    const file = `${dir}/${path}`;
    // The plan has checked that this folder holds only empty folders and generated files.
    if (disk.isFolder(file)) fs.removeSync(at(path));
    renameWithRetry(join(staging, String(index)), at(path));
    cache.set(`output ${file}`, disk.refresh(file)?.stamp ?? 0, hash);
  }
  record(disk, plan, after);

  const help = "Delete the copy when you no longer need it.";
  return [...copies].map(([file, copy]) =>
    diagnostic("output-backed-up", `saved a copy of ${file} as ${copy}`, { file }, help),
  );
}

/** Writes the manifest and the local record. One that is right already is left, with the line ends that git gave it. */
function record(disk: Disk, plan: Plan, hashes: Map<string, string>, intended = new Map<string, string>()): void {
  const { dir, local, exact, projects } = plan;
  const [files, localFiles] = splitHashes(hashes, local);
  const [pending, localPending] = splitHashes(intended, local);
  if (plan.localStale) writeLocalRecord(disk, dir, { files: localFiles, pending: localPending, exact });
  if (!plan.manifestStale) return;
  const file = `${dir}/${MANIFEST_NAME}`;
  const temporary = disk.absolute(`${dir}/${STAGING_NAME}/manifest`);
  if (files.size + pending.size === 0) fs.removeSync(disk.absolute(file));
  else replaceFile(disk.absolute(file), formatManifest({ projects, files, pending }), temporary);
  disk.refresh(file);
}

function stage(file: Artifact, path: string): void {
  fs.writeFileSync(path, file.content());
  if (file.mode !== undefined) fs.chmodSync(path, outputMode(file.mode));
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
