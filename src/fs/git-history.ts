import { spawnSync } from "node:child_process";
import { posix } from "node:path";
import type { Disk } from "./disk.js";

/** Every change that git has recorded of a file, on any merged branch, as one patch. Empty outside a repository. */
export function gitHistory(disk: Disk, file: string): string {
  // A merge or a fetch can change the history and no file.
  disk.sawEverything = false;
  let folder = posix.dirname(file);
  while (!disk.isFolder(folder)) folder = posix.dirname(folder);
  const log = ["log", "-p", "-m", "-U0", "--full-history", "--format=", "--no-color", "--no-ext-diff", "--no-textconv"];
  const args = ["--literal-pathspecs", ...log, "--text", "--", folder === "." ? file : file.slice(folder.length + 1)];
  // Inside a git hook, these name the repository that is being committed to.
  const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined };
  return spawnSync("git", args, { cwd: disk.absolute(folder), env, encoding: "utf8", maxBuffer: 2 ** 28 }).stdout ?? "";
}
