import fastGlob, { type FileSystemAdapter } from "fast-glob";
import picomatch from "picomatch";
import { attempt } from "../diagnostics/result.js";
import type { Disk } from "./disk.js";

/** The folders below `dir` that match `pattern`, at most `depth` levels down. Links and node_modules are left out. */
export function findFolders(disk: Disk, dir: string, pattern: string, depth: number): string[] {
  const readdirSync = (path: string): unknown =>
    // A folder that cannot be read holds no match.
    (attempt(() => disk.list(disk.relative(path))).value ?? []).map(({ name, kind }) => ({
      name,
      isFile: () => kind === "file",
      isDirectory: () => kind === "folder",
      isSymbolicLink: () => kind === "link",
    }));
  return fastGlob.sync(pattern, {
    // The folder is never part of the pattern, where `(1)` or `{a,b}` in its name would be syntax.
    cwd: disk.absolute(dir),
    deep: depth,
    onlyDirectories: true,
    followSymbolicLinks: false,
    ignore: ["**/node_modules/**"],
    fs: { readdirSync } as Partial<FileSystemAdapter>,
  });
}

/** No id may hold one of these characters. */
export function isGlob(id: string): boolean {
  return /[*?{]/.test(id);
}

/** Whether any of `globs` matches an id. `*` reaches into groups, which are spelt `api:` or `api/`. */
export function idMatcher(globs: readonly string[]): (id: string) => boolean {
  if (globs.length === 0) return () => false;
  const patterns = globs.map((glob) => glob.replaceAll("/", ":"));
  const matches = picomatch(patterns, { dot: true, nonegate: true, noextglob: true });
  return (id) => matches(id);
}

/** Whether a list of ids and globs has an id. */
export function isListed(id: string, entries: readonly string[]): boolean {
  return entries.some((entry) => entry.replaceAll("/", ":") === id) || idMatcher(entries.filter(isGlob))(id);
}
