import { sep } from "node:path";
import { compare } from "../diagnostics/compare.js";
import { type Diagnostic, diagnostic, hasErrors } from "../diagnostics/diagnostic.js";
import type { Workspace } from "../fs/workspace.js";
import type { Artifact } from "./artifact.js";
import { readManifest } from "./manifest.js";
import { hasMode, readOnDisk } from "./ownership.js";
import { type Obstacle, obstacleFinder } from "./placement.js";

export type Action = "create" | "update" | "delete" | "unchanged" | "conflict";

interface Step {
  /** Relative to the output folder. */
  path: string;
  action: Action;
  wanted?: Artifact;
  /** The user's file or folder that `--force` must save and remove first. */
  displaces?: string;
}

export interface Plan {
  /** The output folder, relative to the project. */
  dir: string;
  steps: Step[];
  /** The manifest's hashes as they are now, and as they will be. */
  before: Map<string, string>;
  after: Map<string, string>;
  /** False when the manifest on disk already says `after`. */
  manifestStale: boolean;
  diagnostics: Diagnostic[];
}

export interface PlanRequest {
  dir: string;
  files: Artifact[];
  /** The paths in the manifest that this build may prune. Others stay as they are. Default: all. */
  mayPrune?(path: string): boolean;
  force?: boolean;
  /** The help for a conflict over this file. */
  conflictHelp?(file: Artifact): string;
}

/**
 * Decides what to do with each path by comparing three things: what is wanted, what agentcc last wrote (the manifest)
 * and what is on disk. A file may be replaced or deleted only while it is as agentcc wrote it. Changes nothing.
 */
export function planOutput(workspace: Workspace, request: PlanRequest): Plan {
  const { disk } = workspace;
  const { dir, files, mayPrune = () => true } = request;
  const { value: manifest, diagnostics: ofManifest } = readManifest(disk, dir);
  const before = new Map(manifest.files);
  if (hasErrors(ofManifest))
    return { dir, steps: [], before, after: before, manifestStale: false, diagnostics: ofManifest };
  // A run that was killed had written some of the files that it announced.
  for (const [path, hash] of manifest.pending)
    if (readOnDisk(disk, `${dir}/${path}`)?.matches(hash)) before.set(path, hash);

  const after = new Map([...before].filter(([path]) => !mayPrune(path)));
  for (const { path, hash } of files) after.set(path, hash);

  const planner = new Planner(workspace, request, before);
  // Deletions first, since one may clear the way for a wanted file.
  const deletions = [...before].flatMap(([path, hash]) => (after.has(path) ? [] : planner.prune(path, hash)));
  const steps = [...deletions, ...files.map((file) => planner.place(file))].sort((a, b) => compare(a.path, b.path));

  const same =
    manifest.files.size === after.size && [...after].every(([path, hash]) => manifest.files.get(path) === hash);
  const manifestStale = ofManifest.length > 0 || manifest.pending.size > 0 || !same;
  return { dir, steps, before, after, manifestStale, diagnostics: [...ofManifest, ...planner.diagnostics] };
}

const NOT_OURS = "is in the way, and agentcc did not write it";

/** Finds the step for one path at a time. */
class Planner {
  readonly diagnostics: Diagnostic[] = [];
  private readonly deleted = new Set<string>();
  /** The same paths, by their lower case. */
  private readonly deletedInAnyCase = new Map<string, string>();
  private readonly obstacleTo: (path: string) => Obstacle | undefined;
  private readonly realOutput: string;

  constructor(
    private readonly workspace: Workspace,
    private readonly request: PlanRequest,
    /** The hash of each file that agentcc wrote. */
    private readonly written: Map<string, string>,
  ) {
    this.obstacleTo = obstacleFinder(workspace.disk, request.dir);
    this.realOutput = workspace.disk.real(request.dir);
  }

  /** Deletes a file that is no longer wanted, unless it was edited. */
  prune(path: string, hash: string): Step[] {
    const { disk } = this.workspace;
    const file = `${this.request.dir}/${path}`;
    if (disk.stat(file)?.kind !== "file" || this.obstacleTo(path)) return [];
    const unedited = readOnDisk(disk, file)?.matches(hash);
    if (!unedited && !this.request.force) {
      const message = "this file is no longer generated, but it was edited, so it is left in place";
      this.diagnostics.push(
        diagnostic("output-kept", message, { file }, "It is yours now. Delete it if you do not need it."),
      );
      return [];
    }
    this.deleted.add(path);
    this.deletedInAnyCase.set(path.toLowerCase(), path);
    return [{ path, action: "delete", displaces: unedited ? undefined : path }];
  }

  place(wanted: Artifact): Step {
    const { disk, cache } = this.workspace;
    const { path, hash } = wanted;
    const { dir } = this.request;
    const file = `${dir}/${path}`;
    const info = disk.stat(file);
    const writtenHash = this.written.get(path);
    // The path is a link to the source itself. If it were recorded as generated, a later prune would delete the source.
    if (info && writtenHash === undefined && this.isOwnSource(wanted)) {
      const help = `Remove the link, and move the file itself out of ${dir} to take its place.`;
      return this.refuse(wanted, `this source is a link to a file in ${dir}, where outputs go`, wanted.origin, help);
    }

    // Where case is ignored, a file renamed only in case is seen under its new name, and is about to be deleted.
    const oldName = this.deletedInAnyCase.get(path.toLowerCase());
    const gone = !info || (oldName !== undefined && disk.stat(`${dir}/${oldName}`)?.stamp === info.stamp);
    // The cache may say that a file needs no work, but only its bytes can say that it may be replaced.
    const cachedAsEqual = !gone && cache.get(`output ${file}`, info.stamp) === hash;
    const actual = gone || cachedAsEqual ? undefined : readOnDisk(disk, file);
    // A file that differs only in line ends counts as equal (git may have converted them), unless it is exactly what
    // agentcc wrote: then the source's line ends have changed.
    const equal = cachedAsEqual || actual?.hash === hash || (actual?.hash !== writtenHash && actual?.matches(hash));
    if (info && equal && hasMode(info.mode, wanted.mode)) {
      cache.set(`output ${file}`, info.stamp, hash);
      return { path, action: "unchanged", wanted };
    }

    const obstacle = this.obstacleTo(path);
    if (obstacle?.kind === "link") {
      const help = "Make it a real folder, and link to it from the other place.";
      return this.refuse(wanted, `this link leads out of ${dir}`, `${dir}/${obstacle.path}`, help);
    }
    if (obstacle && !this.deleted.has(obstacle.path)) return this.conflict(wanted, obstacle.path, NOT_OURS);
    if (gone || (info.kind === "folder" && this.isEmptied(path))) return { path, action: "create", wanted };
    if (equal || actual?.matches(writtenHash)) return { path, action: "update", wanted };
    return this.conflict(wanted, path, writtenHash === undefined ? NOT_OURS : "was edited after it was generated");
  }

  /** Something of the user's is at `path`, which is the wanted file's own or a folder above it. */
  private conflict(wanted: Artifact, path: string, why: string): Step {
    const { dir, force, conflictHelp } = this.request;
    if (force)
      return { path: wanted.path, action: path === wanted.path ? "update" : "create", wanted, displaces: path };
    const file = `${dir}/${path}`;
    this.diagnostics.push(diagnostic("output-conflict", `${file} ${why}`, { file }, conflictHelp?.(wanted)));
    return { path: wanted.path, action: "conflict", wanted };
  }

  /** A conflict that `--force` cannot resolve. */
  private refuse(wanted: Artifact, message: string, file: string, help: string): Step {
    this.diagnostics.push(diagnostic("bad-output", message, { file }, help));
    return { path: wanted.path, action: "conflict", wanted };
  }

  private isOwnSource({ path, origin }: Artifact): boolean {
    const { disk } = this.workspace;
    const source = disk.real(origin);
    return source.startsWith(this.realOutput + sep) && source === disk.real(`${this.request.dir}/${path}`);
  }

  /** Whether this plan deletes every file below a folder. */
  private isEmptied(folder: string): boolean {
    return this.workspace.disk
      .list(`${this.request.dir}/${folder}`)
      .every(({ name, kind }) =>
        kind === "folder" ? this.isEmptied(`${folder}/${name}`) : this.deleted.has(`${folder}/${name}`),
      );
  }
}
