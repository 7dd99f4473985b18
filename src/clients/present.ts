// Which clients a folder has files for. It looks only at names, so no client's code is loaded.

import { posix } from "node:path";
import { attempt } from "../diagnostics/result.js";
import type { Disk } from "../fs/disk.js";
import type { ClientId } from "../kinds/client-fields.js";
import { CLAUDE_FOLDER } from "./claude/facts.js";
import { type ClientRow, clientFolder, OTHER_CLIENTS } from "./registry.js";

/** From each client's folder. AGENTS.md and `.agents/` are everyone's, and `.github/` and `.gemini/` have other uses. */
const SIGNS: Record<ClientRow["id"], string[]> = {
  codex: ["."],
  copilot: ["copilot-instructions.md", "agents", "instructions", "prompts", "skills", "mcp.json", "mcp-config.json"],
  gemini: ["settings.json", "agents", "commands", "skills", "policies", "GEMINI.md", "../GEMINI.md"],
  opencode: [".", "../opencode.json", "../opencode.jsonc"],
  cursor: [".", "../.cursorrules"],
};

/** A client other than Claude Code, and its folder from the project. */
export interface ClientPlace {
  row: ClientRow;
  dir: string;
}

/** Each client's folder in `base`, whether or not it exists. */
export function clientPlaces(disk: Disk, base = "."): ClientPlace[] {
  return OTHER_CLIENTS.map((row) => ({ row, dir: clientFolder(disk, row, base) }));
}

/** A file or folder which shows that the client is used there. */
export function signOf(disk: Disk, { row, dir }: ClientPlace): string | undefined {
  // `.github/hooks/` may as well hold git's hooks.
  const hooks = row.id === "copilot" ? (attempt(() => disk.list(`${dir}/hooks`)).value ?? []) : [];
  return [...SIGNS[row.id], ...hooks.flatMap(({ name }) => (name.endsWith(".json") ? `hooks/${name}` : []))]
    .map((path) => posix.join(dir, path))
    .find((path) => disk.stat(path));
}

/** The clients that the project has files for, each with one such file. */
export function presentClients(disk: Disk): Map<ClientId, string> {
  const signs: [ClientId, string | undefined][] = [
    ["claude", [CLAUDE_FOLDER, "CLAUDE.md"].find((path) => disk.stat(path))],
    ...clientPlaces(disk).map((place): [ClientId, string | undefined] => [place.row.id, signOf(disk, place)]),
  ];
  return new Map(signs.flatMap(([id, sign]) => (sign === undefined ? [] : [[id, sign]])));
}
