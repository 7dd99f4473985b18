// What a plan is asked for, and what it decides for each path.

import type { SourceChange } from "../fs/write-sources.js";
import type { Artifact } from "./artifact.js";
import type { Entry } from "./entries/entry.js";

/** A project's claim on an output folder. */
export interface Claim {
  projects: string[];
  /** Whether the folder is inside the project. */
  inProject: boolean;
  /** Set when the files may be another project's, so that each is saved before it is replaced or deleted. */
  takenOver?: boolean;
}

export interface PlanRequest {
  dir: string;
  files: Artifact[];
  entries?: Entry[];
  /** The paths in the manifest that this build may prune. Others stay as they are. Default: all. */
  mayPrune?(path: string): boolean;
  force?: boolean;
  /** How to replace an entry that is in the way. */
  forceHint?: string;
  /** Default: the folder stays whose it is. */
  claim?: Claim;
  /** The help for a conflict over this file. */
  conflictHelp?(file: Artifact): string;
}

export type Action = "create" | "update" | "delete" | "unchanged" | "conflict";

export interface Step {
  /** Relative to the output folder. */
  path: string;
  action: Action;
  wanted?: Artifact;
  /** Set instead for a shared file that changes. */
  change?: SourceChange;
  /** The user's file or folder that `--force` must save and remove first. */
  displaces?: string;
}
