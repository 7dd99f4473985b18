import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Result } from "../diagnostics/result.js";
import type { Workspace } from "../fs/workspace.js";
import type { Catalogue, Values } from "../kinds/catalogue.js";
import type { KindName } from "../kinds/registry.js";
import type { RenderContext } from "../kinds/render-context.js";
import type { Artifact } from "../output/artifact.js";
import type { Entry } from "../output/entries/entry.js";
import type { ClientFolder, ReadOptions } from "./client-folder.js";

/** One coding tool, such as Claude Code: which files it needs, and how it reads them. */
export interface Client {
  /** As messages call it. */
  name: string;
  /** Its folder in a project. */
  folder: string;
  /** The emitters for one build. */
  emitters(context: EmitContext): Emitters;
  /** What will go wrong between the things that a build emits, or between them and hand-written files. */
  checkPlanned(context: EmitContext, outputs: Output[]): Diagnostic[];
  /** The only reader of this client's folders. */
  read(workspace: Workspace, dir: string, options?: ReadOptions): ClientFolder;
  /** Checks files on disk as the client will read them. The value is the files that were checked. */
  checkInstalled(workspace: Workspace, folder: ClientFolder, planned?: Values): Result<string[]>;
}

/** Where the output will live. */
export type Scope =
  /** `inPlace` is set when `dir` is the client's own folder, so hand-written skills need not be copied. */
  { type: "project"; dir: string; inPlace: boolean } | { type: "plugin"; name: string };

export interface EmitContext extends RenderContext, Workspace {
  scope: Scope;
  /** All that this build emits. */
  values: Values;
  /** Set when only some agents are built. The output then also holds what earlier builds wrote. */
  partial?: boolean;
  /** Every agent of the project, also when only some are built. */
  chosenAgents: { id: string }[];
  catalogue: Catalogue;
  /** Where the config wants the instructions. */
  instructionsAt?: "folder" | "root";
}

/** What one agent, skill or the like became. */
export interface Output {
  kind: KindName;
  id: string;
  /** The main file comes first. */
  artifacts: Artifact[];
  /** What it adds to shared files. */
  entries: Entry[];
}

export interface Emitter<T, Emitted = Artifact> {
  /** The paths that it can write. Any other in the output folder belongs to another job, and is never pruned. */
  paths: RegExp;
  /** The main file comes first. */
  emit(value: T): Result<Emitted[]>;
}

/** A kind that has no emitter is reported, and left out. */
export type Emitters = { [Key in keyof Values]?: Emitter<Values[Key][number], Artifact | Entry> };
