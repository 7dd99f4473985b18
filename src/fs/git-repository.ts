import { dirname, join, resolve } from "node:path";
import { attempt } from "../diagnostics/result.js";
import type { Disk } from "./disk.js";

/** A git checkout. Its paths are absolute. */
export interface Repository {
  top: string;
  /** Holds this checkout's index. */
  gitDir: string;
  /** Holds what all worktrees share. */
  commonDir: string;
}

/** The text of one of git's files, by its absolute path. Empty when it cannot be read. */
export function readGitFile(disk: Disk, path: string): string {
  return attempt(() => disk.find(disk.relative(path))?.bytes().toString()).value ?? "";
}

/** The checkout whose top is this absolute folder. */
export function repositoryAt(disk: Disk, top: string): Repository | undefined {
  const dotGit = join(top, ".git");
  // The stamp of `.git` itself changes with every git command, and would spoil the snapshot.
  if (disk.stat(disk.relative(join(dotGit, "config")))?.kind === "file")
    return { top, gitDir: dotGit, commonDir: dotGit };
  const link = /^gitdir: (.+)/.exec(readGitFile(disk, dotGit))?.[1];
  if (link === undefined) return undefined;
  const gitDir = resolve(top, link);
  return { top, gitDir, commonDir: resolve(gitDir, readGitFile(disk, join(gitDir, "commondir")).trim()) };
}

/** The checkout that holds this absolute folder. */
export function findRepository(disk: Disk, folder: string): Repository | undefined {
  return repositoryAt(disk, folder) ?? (dirname(folder) === folder ? undefined : findRepository(disk, dirname(folder)));
}

/** The files in git's index, from the checkout's top. Empty when git cannot say. */
export function trackedFiles(disk: Disk, { top, gitDir }: Repository): Set<string> {
  // The answer holds for as long as the index's stamp does.
  disk.stat(disk.relative(join(gitDir, "index")));
  // Inside a git hook, these name the repository that is being committed to.
  const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  // Loaded here, since few compiles start git.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { status, stdout } = spawnSync("git", ["ls-files", "-z"], {
    cwd: top,
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) disk.sawEverything = false;
  return new Set(status === 0 ? stdout.split("\0") : []);
}
