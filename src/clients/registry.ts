import type { Disk } from "../fs/disk.js";
import { isHome } from "../fs/project-root.js";
import type { ClientId } from "../kinds/client-fields.js";
import type { ClientReader } from "./native-setup.js";
import type { OtherClient } from "./other-client.js";

// The clients other than Claude Code. None is imported until a project asks for it.

import { homedir } from "node:os";
import { join, posix } from "node:path";

/** `folder` is its own in a project. `userFolder` gives the absolute path of the user's. */
export const OTHER_CLIENTS = [
  {
    id: "codex",
    name: "Codex",
    folder: ".codex",
    userFolder: (): string => process.env.CODEX_HOME || join(homedir(), ".codex"),
    load: async (): Promise<OtherClient> => (await import("./codex/client.js")).codexClient,
    loadReader: async (): Promise<ClientReader> => (await import("./codex/read.js")).codexReader,
  },
  {
    id: "copilot",
    name: "Copilot",
    folder: ".github",
    userFolder: (): string => process.env.COPILOT_HOME || join(homedir(), ".copilot"),
    load: async (): Promise<OtherClient> => (await import("./copilot/client.js")).copilotClient,
    loadReader: async (): Promise<ClientReader> => (await import("./copilot/read.js")).copilotReader,
  },
  {
    id: "gemini",
    name: "Gemini",
    folder: ".gemini",
    userFolder: (): string => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini"),
    load: async (): Promise<OtherClient> => (await import("./gemini/client.js")).geminiClient,
    loadReader: async (): Promise<ClientReader> => (await import("./gemini/read.js")).geminiReader,
  },
  {
    id: "opencode",
    name: "OpenCode",
    folder: ".opencode",
    userFolder: (): string => join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode"),
    load: async (): Promise<OtherClient> => (await import("./opencode/client.js")).opencodeClient,
    loadReader: async (): Promise<ClientReader> => (await import("./opencode/read.js")).opencodeReader,
  },
  {
    id: "cursor",
    name: "Cursor",
    folder: ".cursor",
    userFolder: (): string => join(homedir(), ".cursor"),
    load: async (): Promise<OtherClient> => (await import("./cursor/client.js")).cursorClient,
    loadReader: async (): Promise<ClientReader> => (await import("./cursor/read.js")).cursorReader,
  },
] as const;

export type ClientRow = (typeof OTHER_CLIENTS)[number];

/** A client's folder in `base`, from the project. In the home folder, that is the user's. */
export function clientFolder(disk: Disk, { folder, userFolder }: ClientRow, base = "."): string {
  return isHome(disk.absolute(base)) ? disk.relative(userFolder()) : posix.join(base, folder);
}

/** Every client's id, for the command table, which must not load the schemas. */
export const CLIENT_CHOICES: ClientId[] = ["claude", ...OTHER_CLIENTS.map(({ id }) => id)];

/** Every client but Claude Code reads skills from this folder, and the AGENTS.md beside it. */
export const AGENTS_FOLDER = ".agents";

export function clientName(id: ClientId): string {
  return OTHER_CLIENTS.find((row) => row.id === id)?.name ?? "Claude Code";
}
