import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { isHome } from "../../fs/project-root.js";
import { CLAUDE_FOLDER } from "./facts.js";

/** The user's own Claude Code folder, as an absolute path. */
export function userFolderPath(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), CLAUDE_FOLDER));
}

/** Where a project's files go: its `.claude/`, or for `~/.claude-src/` the user's folder, which may be elsewhere. */
export function outputFolderOf(root: string): string {
  return process.env.CLAUDE_CONFIG_DIR && isHome(root) ? userFolderPath() : CLAUDE_FOLDER;
}

/** The only file from which the client reads a user's MCP servers, from the user's folder. It holds its state too. */
export function userServersFile(): string {
  return process.env.CLAUDE_CONFIG_DIR ? ".claude.json" : "../.claude.json";
}
