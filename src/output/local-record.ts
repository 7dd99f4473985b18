import { rmSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../diagnostics/result.js";
import { isSystemError } from "../diagnostics/system-error.js";
import type { Disk } from "../fs/disk.js";
import { sha256 } from "../fs/hash.js";
import { ensureStateFolder, replaceFile, STATE_FOLDER } from "../fs/state-folder.js";
import { parseJsonObject } from "../syntax/json.js";
import { hashesIn } from "./manifest-format.js";

const VERSION = 1;
const FOLDER = "outputs";

/** What is true of an output folder in this clone alone, and so stays out of its manifest. */
export interface LocalRecord {
  /** Copies of files that are not in git. */
  files: Map<string, string>;
  /** Entries of shared files that are not in git. */
  entries: Map<string, string>;
  pending: Map<string, string>;
  /** The hash of each copy that has CRLF, as it was written. The manifest has its hash with LF. */
  exact: Map<string, string>;
}

function nameFor(dir: string): string {
  return `${sha256(dir).slice(0, 16)}.json`;
}

/** A record that is lost or damaged proves nothing. Files that equal their sources are taken back. */
export function readLocalRecord(disk: Disk, dir: string): LocalRecord {
  const text = attempt(() =>
    disk
      .find(`${STATE_FOLDER}/${FOLDER}/${nameFor(dir)}`)
      ?.bytes()
      .toString(),
  ).value;
  const data = text === undefined ? undefined : parseJsonObject(text);
  const read = (key: keyof LocalRecord): Map<string, string> =>
    (data?.version === VERSION && hashesIn(data[key])) || new Map();
  return { files: read("files"), entries: read("entries"), pending: read("pending"), exact: read("exact") };
}

export function writeLocalRecord(disk: Disk, dir: string, record: LocalRecord): void {
  const file = `${STATE_FOLDER}/${FOLDER}/${nameFor(dir)}`;
  const filled = Object.entries(record).flatMap(([key, map]) => (map.size > 0 ? [[key, Object.fromEntries(map)]] : []));
  const text = JSON.stringify({ version: VERSION, ...Object.fromEntries(filled) });
  try {
    if (filled.length === 0) rmSync(disk.absolute(file), { force: true });
    else replaceFile(join(ensureStateFolder(disk.root, FOLDER), nameFor(dir)), text);
  } catch (error) {
    // A read-only project must still compile. Without the record, nothing is replaced that should not be.
    if (!isSystemError(error)) throw error;
  }
  disk.refresh(file);
}
