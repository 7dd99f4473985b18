// The token and the port outlive the server, so that an open page finds it again after a restart.
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { renameWithRetry } from "../../fs/rename.js";
import { ensureStateFolder, STATE_FOLDER } from "../../fs/state-folder.js";
import { parseJsonObject } from "../../syntax/json.js";

const FILE = `${STATE_FOLDER}/server.json`;
const VERSION = 1;

const Stored = z.object({
  version: z.literal(VERSION),
  token: z.string().regex(/^[\w-]{32,}$/),
  port: z.int().min(1).max(65535),
});

export interface Address {
  token: string;
  /** 0 for any free one. */
  port: number;
}

export function readAddress(root: string): Address {
  const path = join(root, FILE);
  if (!existsSync(path)) return { token: randomBytes(24).toString("base64url"), port: 0 };
  const value = parseJsonObject(readFileSync(path, "utf8"));
  const { data } = Stored.safeParse(value);
  if (data) return data;
  const cause = Number(value?.version) > VERSION ? "was written by a newer agentcc" : "is damaged";
  const help = "Delete it to get a new token and port. It holds nothing else.";
  throw new Failure(diagnostic("server-file-unreadable", `${FILE} ${cause}`, { file: FILE }, help));
}

export function writeAddress(root: string, { token, port }: Address): void {
  const path = join(root, FILE);
  const temporary = `${path}.${process.pid}`;
  ensureStateFolder(root);
  writeFileSync(temporary, `${JSON.stringify({ version: VERSION, token, port })}\n`, { mode: 0o600 });
  renameWithRetry(temporary, path);
}
