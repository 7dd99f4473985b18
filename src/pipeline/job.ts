import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Rules } from "../diagnostics/rules.js";
import type { Cache } from "../fs/cache.js";
import type { Disk } from "../fs/disk.js";
import type { UnsavedFile } from "../fs/overlay.js";
import type { Workspace } from "../fs/workspace.js";
import type { Artifact } from "../output/artifact.js";
import type { Entry } from "../output/entries/entry.js";
import type { Plan } from "../output/plan.js";
import type { Action } from "../output/step.js";
import type { Locks } from "../project/lockfile.js";
import type { Snapshot } from "./snapshot.js";

export interface WriteOptions {
  /** Write nothing, and fail if anything would change. */
  check?: boolean;
  /** Write nothing. */
  dryRun?: boolean;
  /** Write nothing, and return what would change as a unified diff. */
  diff?: boolean;
  /** Replace files that were edited or are not agentcc's, keeping a copy of each. */
  force?: boolean;
  /** Make every warning an error. */
  strict?: boolean;
}

/** The files that an output folder should hold. */
export interface JobBuild {
  files: Artifact[];
  /** What it wants in files that it shares with the user. */
  entries?: Entry[];
  diagnostics: Diagnostic[];
  /** Warns of the hooks, servers and permissions that a plan brings from sources. */
  announce?(plan: Plan): Diagnostic[];
  /** Warnings that `--strict` leaves as they are. */
  notes?: Diagnostic[];
  rules?: Rules;
  /** The paths in the manifest that this build may prune. Others belong to other jobs, or were not asked for. Default: all. */
  mayPrune?(path: string): boolean;
  /** Set when only some of the project was built, so cached results that it did not use are kept. */
  partial?: boolean;
  /** Folders that hold sources, where no output may go. */
  sourceFolders: string[];
  /** The folders of other clients, which are written with this one or not at all. */
  beside?: FolderBuild[];
  /** What lock.yaml must say for these files to be built again elsewhere. */
  locks?: Locks;
  /** What `Job.edits` will need. Called only after a clean run. */
  forEdits?(): string | undefined;
}

export type FolderBuild = Pick<JobBuild, "files" | "entries" | "mayPrune" | "announce"> & { dir: string };

/** One output folder, and how to work out its files. Prompts, plugins and workflows are each one of these. */
export interface Job {
  root: string;
  /** Names its lock and its cache files. */
  name: string;
  /** The output folder: absolute, or relative to the project. */
  output: string;
  /** Files to lay over the disk, for a run that writes nothing. */
  unsaved?: UnsavedFile[];
  /** Everything that the files depend on, other than what `build` reads through the workspace. */
  settings: unknown;
  /** The command that brings the folder up to date, for the help under `--check`. */
  command: string;
  /** How to replace a file that is in the way, for a command that has no `--force` of its own. */
  forceHint?: string;
  /** Set when another job of the same command writes lock.yaml. */
  leaveLock?: boolean;
  /** Set when several projects may write to the folder, since a build prunes only what it has built before. */
  shared?: boolean;
  /** Import heavy code inside this, so that an unchanged run never loads it. */
  build(workspace: Workspace, dir: string): Promise<JobBuild>;
  /** The folders to build in its place, if the project is part of a monorepo. An error in one writes none. */
  parts?(workspace: Workspace): Promise<Part[] | undefined>;
  /** For a job that can do without `build` when all that changed is below some folders. */
  edits?: {
    folders: string[];
    /** The outputs that the edit touches. Undefined when it may change anything else, a diagnostic included. */
    build(edit: Edit): Promise<Edited | undefined>;
  };
}

/** What has changed since a clean run, and what that run knew. */
export interface Edit {
  disk: Disk;
  dir: string;
  /** Opens the results of the last whole build. */
  cache(): Promise<Cache>;
  changed: string[];
  diagnostics: Diagnostic[];
  /** From `JobBuild.forEdits`. */
  saved: string;
}

export interface Edited {
  files: EditedFile[];
  /** What the next edit will need. */
  saved: string;
}

export interface EditedFile {
  /** Its output folder. */
  dir: string;
  file: Artifact;
}

/** One project's share of a job. */
export interface Part extends Pick<Job, "build"> {
  /** For a package: its path from the root. */
  name?: string;
  disk: Disk;
  /** Its output folder. */
  dir: string;
}

export interface FileChange {
  /** Relative to the project. */
  path: string;
  action: Action;
}

export interface JobResult {
  ok: boolean;
  diagnostics: Diagnostic[];
  files: FileChange[];
  diff?: string;
  /** Every path that the result depends on, relative to the project. */
  inputs: Iterable<string>;
}

/** One run of a job. */
export interface Run {
  job: Job;
  options: WriteOptions;
  disk: Disk;
  dir: string;
  name: string;
  snapshot: Snapshot<SnapshotResult>;
}

/** What a snapshot keeps of a clean run. */
export interface SnapshotResult {
  diagnostics: Diagnostic[];
  paths: string[];
  /** The hash of what was saved for edits, which has a file of its own so that an unchanged run need not read it. */
  saved?: string;
}

export function failedBuild(diagnostics: Diagnostic[]): JobBuild {
  return { files: [], diagnostics, sourceFolders: [] };
}

export function writesNothing({ check, dryRun, diff }: WriteOptions): boolean {
  return Boolean(check || dryRun || diff);
}
