import { statSync } from "node:fs";
import { delimiter, resolve } from "node:path";

export const INSTALL_CLIENT = "Install it, put `claude` on PATH, or give its path in AGENTCC_CLAUDE.";

/** The path of the Claude Code client. */
export function findClient(env: Record<string, string | undefined>): string | undefined {
  const program = process.platform === "win32" ? "claude.exe" : "claude";
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  const candidates = env.AGENTCC_CLAUDE ? [resolve(env.AGENTCC_CLAUDE)] : folders.map((dir) => resolve(dir, program));
  return candidates.find((file) => {
    try {
      return statSync(file).isFile();
    } catch {
      return false;
    }
  });
}
