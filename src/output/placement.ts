import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import type { Disk } from "../fs/disk.js";
import { isWithin } from "../fs/paths.js";
import type { Artifact } from "./artifact.js";

/** Refuses an output folder where outputs would be taken for sources, or replace them. */
export function checkOutputFolder(disk: Disk, dir: string, sourceFolders: string[], files: Artifact[]): Diagnostic[] {
  const output = disk.real(dir);
  const refuse = (reason: string): Diagnostic[] => [
    diagnostic("bad-output", `cannot write to ${dir}: ${reason}`, {}, "Choose another folder with --output."),
  ];
  if (output === disk.root) return refuse("it is the project's own folder");
  if (disk.stat(dir) && !disk.isFolder(dir)) return refuse("it is not a folder");
  const written = [...new Set(files.map(({ path }) => path.split("/", 1)[0] ?? ""))].map((name) =>
    disk.real(join(output, name)),
  );
  if (written.some((path) => isWithin(path, disk.root)))
    return refuse("a link in it leads to the project's own folder");
  for (const folder of sourceFolders) {
    const source = disk.real(folder);
    // A source may be a folder above the project, of which only agents/, skills/ and so on are read.
    if (isWithin(source, disk.root)) continue;
    if ([output, ...written].some((path) => isWithin(source, path))) return refuse(`${folder} holds sources`);
  }
  return [];
}

/** Refuses two files that would be one, if only on macOS and Windows. */
export function checkCollisions(files: Artifact[]): Diagnostic[] {
  const taken = new Map<string, { path: string; file: Artifact }>();
  const reported = new Set<string>();
  const found: Diagnostic[] = [];
  for (const file of files) {
    for (let path = file.path; path !== "."; path = posix.dirname(path)) {
      const key = path.normalize().toLowerCase();
      const first = taken.get(key);
      if (!first) {
        taken.set(key, { path, file });
        continue;
      }
      if (first.path === path && (path === file.path || path === first.file.path)) {
        const message = `this and ${first.file.origin} would both be written to ${path}`;
        found.push(diagnostic("duplicate-id", message, { file: file.origin, line: 1 }, "Rename one of them."));
      } else if (first.path !== path && !reported.has(key)) {
        reported.add(key);
        const message = `${path} and ${first.path} differ only in letter case, so they collide on macOS and Windows`;
        found.push(
          diagnostic("case-collision", message, { file: file.origin, line: 1 }, `Rename this or ${first.file.origin}.`),
        );
      }
      break;
    }
  }
  return found;
}

/** Something on the way to a path: a file where a folder must be, or a link to where no output may go. */
export interface Obstacle {
  path: string;
  kind: "file" | "link";
}

/** A link into these is never written or pruned through. */
const NO_OUTPUTS = [".claude-src", ".git"];
/** As many links as Linux follows in one path. */
const MOST_LINKS = 40;

/** An absolute path with every link resolved, even one that leads nowhere yet. Undefined when links loop. */
export function followLinks(path: string, followed = 0): string | undefined {
  if (existsSync(path)) return realpathSync.native(path);
  const parent = followed > MOST_LINKS || dirname(path) === path ? undefined : followLinks(dirname(path), followed);
  if (parent === undefined || statSync(parent, { throwIfNoEntry: false })?.isFile()) return undefined;
  const here = join(parent, basename(path));
  const isLink = lstatSync(here, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(resolve(parent, readlinkSync(here)), followed + 1) : here;
}

/** Finds what stands between an output folder and a path in it. Each folder is looked at once. */
export function obstacleFinder(disk: Disk, dir: string): (path: string) => Obstacle | undefined {
  const output = disk.real(dir);
  const known = new Map<string, Obstacle | "absent" | undefined>([[".", undefined]]);
  const inspect = (folder: string): Obstacle | "absent" | undefined => {
    if (known.has(folder)) return known.get(folder);
    const found = inspect(posix.dirname(folder)) ?? look(folder);
    known.set(folder, found);
    return found;
  };
  const look = (path: string): Obstacle | "absent" | undefined => {
    const stats = lstatSync(join(output, path), { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) return stats ? undefined : "absent";
    if (!stats.isSymbolicLink()) return { path, kind: "file" };
    const target = followLinks(join(output, path));
    const isInside = target !== undefined && (isWithin(output, target) || isWithin(disk.root, target));
    const mayWrite = isInside && !NO_OUTPUTS.some((name) => isWithin(disk.real(name), target));
    if (disk.isFolder(`${dir}/${path}`)) return mayWrite ? undefined : { path, kind: "link" };
    // Git keeps no empty folder, so a clone has the link and not yet what it leads to.
    return mayWrite && !disk.stat(`${dir}/${path}`) ? "absent" : { path, kind: "file" };
  };
  return (path) => {
    const found = inspect(posix.dirname(path));
    if (found) return found === "absent" ? undefined : found;
    const dangling = !disk.stat(`${dir}/${path}`) && lstatSync(join(output, path), { throwIfNoEntry: false });
    return dangling ? { path, kind: "file" } : undefined;
  };
}
