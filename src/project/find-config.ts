import { hideCredentials } from "../diagnostics/credentials.js";
import type { Disk } from "../fs/disk.js";
import { type Original, readOriginal } from "../fs/editable.js";
import { LIMITS } from "../fs/limits.js";
import { childOf } from "../fs/paths.js";
import { type SourceFile, textSource } from "../fs/source-file.js";
import type { Workspace } from "../fs/workspace.js";
import { type ParsedConfig, readConfig } from "./config.js";

const CONFIG_FILE = ".claude-src/config.yaml";
const PLACES = [CONFIG_FILE, ".claude-src/config.yml", ".claude/config.yaml"];

export interface FoundConfig extends ParsedConfig {
  /** An empty file when the project has no config. */
  source: SourceFile;
}

/** The config's text for an edit, or an empty one where it would go. */
export function readConfigFile(disk: Disk): Original {
  return readOriginal(disk, configPath(disk) ?? CONFIG_FILE);
}

export function configPath(disk: Disk, dir = "."): string | undefined {
  return PLACES.map((place) => childOf(dir, place)).find((place) => disk.stat(place));
}

/** The config of the project, or of the one in `dir`. */
export function findConfig({ disk, cache }: Workspace, dir = "."): FoundConfig {
  const file = configPath(disk, dir);
  if (file === undefined) return { source: textSource(CONFIG_FILE, ""), config: {}, diagnostics: [] };
  const source = disk.open(file, LIMITS.configBytes);
  const known = cache.get<ParsedConfig>(`config ${file}`, source.stamp);
  if (known) return { source, ...known };
  const parsed = readConfig(source);
  // A token in a source's URL must not be copied into the cache.
  const stored = JSON.stringify(parsed);
  if (hideCredentials(stored) === stored) cache.set(`config ${file}`, source.stamp, parsed);
  return { source, ...parsed };
}
