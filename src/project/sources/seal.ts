import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../fs/hash.js";
import { parseJsonObject } from "../../syntax/json.js";
import { FILES } from "./cached-file.js";

const SEAL = "seal.json";
const SEAL_VERSION = 1;

/** Records a checksum of a cache entry's files, so that `isIntact` can detect damage. */
export function seal(entry: string): void {
  const seal = { version: SEAL_VERSION, content: digest(entry, contentOf), stats: digest(entry, statsOf) };
  writeFileSync(join(entry, SEAL), JSON.stringify(seal));
}

/**
 * Whether an entry still matches its checksum. Files are read only if their times have changed, as in a restored CI
 * cache.
 */
export function isIntact(entry: string): boolean {
  try {
    const { version, content, stats } = parseJsonObject(readFileSync(join(entry, SEAL), "utf8")) ?? {};
    return version === SEAL_VERSION && (stats === digest(entry, statsOf) || content === digest(entry, contentOf));
  } catch {
    return false;
  }
}

function statsOf(_path: string, { size, mode, mtimeMs, ctimeMs }: Stats): string {
  return `${size} ${mode} ${mtimeMs} ${ctimeMs}`;
}

function contentOf(path: string, stats: Stats): string {
  if (stats.isSymbolicLink()) return `link ${readlinkSync(path)}`;
  return stats.isFile() ? `${stats.mode & 0o100} ${sha256(readFileSync(path))}` : "other";
}

function digest(entry: string, describe: (path: string, stats: Stats) => string): string {
  const hash = createHash("sha256");
  const visit = (name: string): void => {
    const path = join(entry, name);
    const stats = lstatSync(path);
    if (!stats.isDirectory()) hash.update(`${name}\0${describe(path, stats)}\0`);
    else for (const child of readdirSync(path).sort()) if (child !== ".DS_Store") visit(`${name}/${child}`);
  };
  visit(FILES);
  return hash.digest("hex");
}
