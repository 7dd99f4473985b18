import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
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

/** The nearest project from `start` upward, without leaving the repository. */
export function findProjectRoot(start: string): string | undefined {
  for (let dir = resolve(start); ; dir = dirname(dir)) {
    if (isProject(dir)) return dir;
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
  const help = hasPath(dir, ".claude")
    ? "Run `agentcc import` to adopt what is in .claude/, or `agentcc init` to start from a stack."
    : "Run `agentcc init` to start one, or name one with -C.";
  throw new Failure(diagnostic("no-project", `there is no .claude-src/ or specs/workflows/ in ${where}`, {}, help));
}
