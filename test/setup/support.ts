import fs from "node:fs";
import { type Files, type Project, project, writeFiles } from "../support/project.js";

export const SOURCE = ".claude-src/settings.json";
export const SERVERS = ".claude-src/mcp.json";
export const SETTINGS = ".claude/settings.json";
export const MANIFEST = ".claude/.agentcc.json";

export const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
export const deny = (...rules: string[]) => ({ permissions: { deny: rules } });
export const hook = (command: string, more = {}, matcher = "Bash") => ({
  matcher,
  hooks: [{ type: "command", command, ...more }],
});
export const guards = (...groups: object[]) => ({ hooks: { PreToolUse: groups } });
export const read = (p: Project, file = SETTINGS) => JSON.parse(p.read(file));
export const said = (result) => result.diagnostics.map(({ code, message }) => `${code}: ${message}`);

/** A project whose config has the local source `acme`, which holds `files`. */
export function withAcme(files: Files, config = "", own: Files = {}) {
  const p = project({ ".claude-src/config.yaml": `sources: [../acme]\n${config}`, ...own });
  writeFiles(p.path("../acme"), files);
  return p;
}

export function makeExecutable(p: Project, file: string) {
  fs.chmodSync(p.path(file), 0o755);
}
