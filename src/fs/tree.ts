import glob from "fast-glob";
import { type Diagnostic, diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { isSystemError } from "../diagnostics/system-error.js";
import { type Disk, unreadable } from "./disk.js";
import { LIMITS } from "./limits.js";
import { isWithin, splitPath } from "./paths.js";
import type { Workspace } from "./workspace.js";

/** What editors, file managers and interpreters leave behind. */
const LITTER = /(?:^|\/)(?:\.git|\.DS_Store|Thumbs\.db|__pycache__|\.#[^/]*|\.[^/]*\.sw[a-p]|[^/]*~)(?:\/|$)/;

export interface Tree {
  /** Sorted, and relative to the folder. */
  files: string[];
  diagnostics: Diagnostic[];
}

interface Listing extends Tree {
  /** The listing holds while these keep their stamps. */
  folders: string[];
  stamps: (number | undefined)[];
}

/** Every file below `dir`, following links. With `boundary`, a link that leaves that folder is an error. */
export function listTree({ disk, cache }: Workspace, dir: string, boundary?: string): Tree {
  if (!disk.isFolder(dir)) return { files: [], diagnostics: [] };
  const key = `tree ${dir}`;
  const known = cache.get<Listing>(key, boundary ?? "");
  if (known?.folders.every((folder, index) => disk.stat(folder)?.stamp === (known.stamps[index] ?? undefined)))
    return known;

  const listing: Listing = { files: [], diagnostics: [], folders: [dir], stamps: [] };
  try {
    const limit = boundary === undefined ? undefined : disk.real(boundary);
    if (staysInside(disk, dir, limit, listing)) walk(disk, dir, "", limit, [], listing);
  } catch (error) {
    const failure = unreadable(isSystemError(error) && error.path ? disk.relative(error.path) : dir, error);
    if (!(failure instanceof Failure)) throw failure;
    return { files: [], diagnostics: failure.diagnostics };
  }
  listing.files.sort();
  listing.stamps = listing.folders.map((folder) => disk.stat(folder)?.stamp);
  cache.set(key, boundary ?? "", listing);
  return listing;
}

function walk(
  disk: Disk,
  dir: string,
  prefix: string,
  limit: string | undefined,
  above: string[],
  into: Listing,
): void {
  // The folder is the `cwd`, never part of the pattern, where `(1)` or `{a,b}` in its name would be syntax.
  const entries = glob.sync("**", {
    cwd: disk.absolute(dir),
    dot: true,
    onlyFiles: false,
    objectMode: true,
    unique: false,
    followSymbolicLinks: false,
    deep: LIMITS.folderDepth + 1,
  });
  for (const { path, dirent } of entries) {
    if (LITTER.test(path)) continue;
    const file = `${dir}/${path}`;
    if (dirent.isDirectory()) {
      into.folders.push(file);
      if (`${prefix}${path}`.split("/").length <= LIMITS.folderDepth) continue;
      const message = `folders nest deeper than ${LIMITS.folderDepth} levels`;
      into.diagnostics.push(diagnostic("file-too-large", message, { file }, "Flatten them."));
    } else if (!dirent.isSymbolicLink()) {
      into.files.push(prefix + path);
    } else {
      // What a link leads to can change while its own folder does not.
      into.folders.push(file);
      if (!staysInside(disk, file, limit, into)) continue;
      if (disk.isFolder(file)) followLink(disk, file, `${prefix}${path}/`, limit, above, into);
      else into.files.push(prefix + path);
    }
  }
}

function followLink(
  disk: Disk,
  file: string,
  prefix: string,
  limit: string | undefined,
  above: string[],
  into: Listing,
): void {
  const target = disk.real(file);
  const path = [...above, disk.real(splitPath(file)[0])];
  if (!path.some((folder) => isWithin(target, folder))) walk(disk, file, prefix, limit, path, into);
  else
    into.diagnostics.push(diagnostic("link-loop", "this link leads back to a folder above it", { file }, "Remove it."));
}

/** Whether `file`, with links followed, lies within `limit`. Reports it when it does not. */
function staysInside(disk: Disk, file: string, limit: string | undefined, into: Tree): boolean {
  if (limit === undefined) return true;
  if (disk.stat(file)?.mode && isWithin(limit, disk.real(file))) return true;
  const message = `this link leads out of ${disk.relative(limit).startsWith("..") ? "its source" : disk.relative(limit)}`;
  into.diagnostics.push(diagnostic("link-escapes", message, { file }, "Put the file itself there instead."));
  return false;
}

/** Sorts files under the outermost folder that holds a `marker`, by their paths within it. The rest are `loose`. */
export function groupByMarker(files: string[], marker: RegExp): { groups: Map<string, string[]>; loose: string[] } {
  const marked = new Set(files.filter((path) => marker.test(path)).map((path) => splitPath(path)[0]));
  const groups = new Map<string, string[]>();
  const loose: string[] = [];
  for (const path of files) {
    let slash = path.indexOf("/");
    while (slash !== -1 && !marked.has(path.slice(0, slash))) slash = path.indexOf("/", slash + 1);
    if (slash === -1) {
      loose.push(path);
      continue;
    }
    const folder = path.slice(0, slash);
    const members = groups.get(folder) ?? [];
    if (members.push(path.slice(slash + 1)) === 1) groups.set(folder, members);
  }
  return { groups, loose };
}
