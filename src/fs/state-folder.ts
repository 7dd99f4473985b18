import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { renameWithRetry } from "./rename.js";

export const STATE_FOLDER = ".agentcc";

/** Creates the project's `.agentcc/`, which ignores itself in git, or a folder within it. Returns its path. */
export function ensureStateFolder(root: string, ...within: string[]): string {
  const dir = join(root, STATE_FOLDER, ...within);
  mkdirSync(dir, { recursive: true });
  const ignore = join(root, STATE_FOLDER, ".gitignore");
  if (!existsSync(ignore)) replaceFile(ignore, "*\n", `${ignore}.${process.pid}`);
  return dir;
}

/** Writes a file so that a reader, or a crash, finds either all of the old content or all of the new. */
export function replaceFile(path: string, content: string | Buffer, temporary = `${path}.tmp`): void {
  writeFileSync(temporary, content);
  renameWithRetry(temporary, path);
}
