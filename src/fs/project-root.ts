import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { diagnostic, Failure } from "../diagnostics/diagnostic.js";

export const PROMPT_MARKERS = [".claude-src", ".claude/config.yaml"];
const MARKERS = [...PROMPT_MARKERS, "specs/workflows"];

/** For choosing which jobs to run. A job itself reads through Disk. */
export function hasPath(dir: string, path: string): boolean {
  return existsSync(join(dir, path));
}

export function isProject(dir: string): boolean {
  return MARKERS.some((marker) => hasPath(dir, marker));
}

/** The home folder's `.claude-src/` is the user-wide set-up. */
export function isHome(dir: string): boolean {
  const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);
  return real(resolve(dir)) === real(homedir());
}

/** The nearest project from `start` upward, without leaving the repository. The user-wide set-up is no folder's project. */
export function findProjectRoot(start: string): string | undefined {
  for (let dir = resolve(start), below = dir; ; below = dir, dir = dirname(dir)) {
    const isOwn = below === dir || basename(below) === ".claude-src" || !hasPath(dir, ".claude-src") || !isHome(dir);
    if (isOwn && isProject(dir)) return dir;
    if (hasPath(dir, ".git") || dirname(dir) === dir) return undefined;
  }
}

/** The folder that `--project` names, which must exist, or else `cwd`. */
export function chosenFolder(named: string | undefined, cwd: string): string {
  const dir = resolve(cwd, named ?? ".");
  if (existsSync(dir) && statSync(dir).isDirectory()) return dir;
  throw new Failure(diagnostic("no-project", `${named} is not a folder`, {}, "Give the project's folder."));
}

/** The project that `--project` names, or else the nearest one. Throws a Failure when there is none. */
export function requireProjectRoot(named: string | undefined, cwd: string): string {
  const dir = chosenFolder(named, cwd);
  const root = named === undefined ? findProjectRoot(dir) : isProject(dir) ? dir : undefined;
  if (root !== undefined) return root;
  const where = named === undefined ? "this folder or above it" : named;
  if (named !== undefined && isHome(dir)) {
    const help = "Run `agentcc import -g` to adopt what you have, or `agentcc init -g` to start from a stack.";
    throw new Failure(diagnostic("no-project", `there is no .claude-src/ in ${named}`, {}, help));
  }
  const help = hasPath(dir, ".claude")
    ? "Run `agentcc import` to adopt what is in .claude/, or `agentcc init` to start from a stack."
    : "Run `agentcc init` to start one, or name one with -C.";
  const orGlobal = hasPath(homedir(), ".claude-src") ? " For ~/.claude-src/, add --global." : "";
  throw new Failure(
    diagnostic("no-project", `there is no .claude-src/ or specs/workflows/ in ${where}`, {}, help + orGlobal),
  );
}
