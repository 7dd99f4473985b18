import { readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { compare } from "../diagnostics/compare.js";
import { type Diagnostic, diagnostic, hasErrors } from "../diagnostics/diagnostic.js";
import type { Disk } from "../fs/disk.js";
import type { Workspace } from "../fs/workspace.js";
import { packageRoot } from "../package.js";
import { pathInRepository } from "../project/sources/cached-file.js";
import type { Artifact } from "./artifact.js";
import { readManifest } from "./manifest.js";
import { hasMode, readActual } from "./ownership.js";
import { obstacleFinder } from "./placement.js";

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
  /** The paths that `files` speaks for. Others stay as they are. Default: all. */
  covers?(path: string): boolean;
  force?: boolean;
}

/** Compares what is wanted with what was last written and what is on disk. Changes nothing. */
export function planOutput(
  workspace: Workspace,
  { dir, files, covers = () => true, force = false }: PlanRequest,
): Plan {
  const { disk, cache } = workspace;
  const { manifest, diagnostics } = readManifest(disk, dir);
  const before = new Map(manifest.files);
  const damaged = diagnostics.length > 0;
  if (hasErrors(diagnostics)) return { dir, steps: [], before, after: before, manifestStale: false, diagnostics };
  // A run that was cut short had written some of these.
  for (const [path, hash] of manifest.pending)
    if (readActual(disk, `${dir}/${path}`)?.matches(hash)) before.set(path, hash);

  const obstacleTo = obstacleFinder(disk, dir);
  const wantedPaths = new Set(files.map(({ path }) => path));
  const after = new Map([...before].filter(([path]) => !covers(path)));
  const steps: Step[] = [];

  const deleted = new Set<string>();
  for (const [path, hash] of before) {
    const file = `${dir}/${path}`;
    if (wantedPaths.has(path) || after.has(path) || disk.stat(file)?.kind !== "file" || obstacleTo(path)) continue;
    const ours = readActual(disk, file)?.matches(hash);
    if (ours || force) {
      steps.push({ path, action: "delete", displaces: ours ? undefined : path });
      deleted.add(path);
    } else {
      const message = "this file is no longer generated, but it was edited, so it is left in place";
      diagnostics.push(
        diagnostic("output-kept", message, { file }, "It is yours now. Delete it if you do not need it."),
      );
    }
  }
  // Where case is ignored, a file renamed only in case is seen under its new name, and is about to go.
  const vanishing = new Map([...deleted].map((path) => [path.toLowerCase(), path]));

  const inTheWay = (wanted: Artifact, path: string, why: string): Step => {
    if (force)
      return { path: wanted.path, action: path === wanted.path ? "update" : "create", wanted, displaces: path };
    const home = homeOf(disk, wanted.origin);
    const help = `Move what you want to keep to ${home}, then run again with --force, which saves a copy first.`;
    diagnostics.push(diagnostic("output-conflict", `${dir}/${path} ${why}`, { file: `${dir}/${path}` }, help));
    return { path: wanted.path, action: "conflict", wanted };
  };

  const output = disk.real(dir);
  const isOwnSource = ({ path, origin }: Artifact): boolean => {
    const source = disk.real(origin);
    return source.startsWith(output + sep) && source === disk.real(`${dir}/${path}`);
  };

  const stepFor = (wanted: Artifact): Step => {
    const { path, hash } = wanted;
    const file = `${dir}/${path}`;
    const entry = disk.stat(file);
    // Once recorded as ours, the only copy of that source would be pruned when the link to it goes.
    if (entry && !before.has(path) && isOwnSource(wanted)) {
      const message = `this source is a link to a file in ${dir}, where outputs go`;
      const help = `Remove the link, and move the file itself out of ${dir} to take its place.`;
      diagnostics.push(diagnostic("bad-output", message, { file: wanted.origin }, help));
      return { path, action: "conflict", wanted };
    }
    const duplicate = vanishing.get(path.toLowerCase());
    const gone = !entry || (duplicate !== undefined && disk.stat(`${dir}/${duplicate}`)?.stamp === entry.stamp);
    // The cache may say that a file needs no work, but only its bytes can say that it may be replaced.
    const known = !gone && cache.get(`output ${file}`, entry.stamp) === hash;
    const actual = gone || known ? undefined : readActual(disk, file);
    // When we wrote those very line ends, it is the source whose line ends changed.
    const equal = known || actual?.hash === hash || (actual?.hash !== before.get(path) && actual?.matches(hash));
    if (entry && equal && hasMode(entry.mode, wanted.mode)) {
      cache.set(`output ${file}`, entry.stamp, hash);
      return { path, action: "unchanged", wanted };
    }
    const obstacle = obstacleTo(path);
    if (obstacle?.kind === "link") {
      const place = { file: `${dir}/${obstacle.path}` };
      diagnostics.push(
        diagnostic(
          "bad-output",
          `this link leads out of ${dir}`,
          place,
          "Make it a real folder, and link to it from the other place.",
        ),
      );
      return { path, action: "conflict", wanted };
    }
    if (obstacle && !deleted.has(obstacle.path))
      return inTheWay(wanted, obstacle.path, "is in the way, and agentcc did not write it");
    if (
      gone ||
      (entry.kind === "folder" && filesBelow(disk.absolute(file)).every((name) => deleted.has(`${path}/${name}`)))
    ) {
      return { path, action: "create", wanted };
    }
    if (equal || actual?.matches(before.get(path))) return { path, action: "update", wanted };
    return inTheWay(
      wanted,
      path,
      before.has(path) ? "was edited after it was generated" : "is in the way, and agentcc did not write it",
    );
  };

  for (const wanted of files) {
    steps.push(stepFor(wanted));
    after.set(wanted.path, wanted.hash);
  }
  steps.sort((a, b) => compare(a.path, b.path));
  const same =
    manifest.files.size === after.size && [...after].every(([path, hash]) => manifest.files.get(path) === hash);
  return { dir, steps, before, after, manifestStale: damaged || manifest.pending.size > 0 || !same, diagnostics };
}

function filesBelow(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, "/"));
}

/** Where an edit belongs. One in the built-in library or in the cache of a git source would be lost. */
function homeOf(disk: Disk, origin: string): string {
  const copy = "a copy made by `agentcc eject`";
  const fetched = pathInRepository(origin);
  if (fetched) return `${fetched} in its source's repository, or to ${copy}`;
  const inPackage = relative(disk.real(packageRoot), disk.real(origin)).split(sep).join("/");
  return /^(?:agents|skills|stacks|commands)\//.test(inPackage)
    ? `${copy} (this comes from the built-in ${inPackage})`
    : origin;
}
