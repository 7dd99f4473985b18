import { hideCredentials } from "../diagnostics/credentials.js";
import { LIMITS } from "../fs/limits.js";
import { type SourceFile, textSource } from "../fs/source-file.js";
import type { Workspace } from "../fs/workspace.js";
import { type ParsedConfig, readConfig } from "./config.js";

const CONFIG_FILE = ".claude-src/config.yaml";
const PLACES = [CONFIG_FILE, ".claude-src/config.yml", ".claude/config.yaml"];

export interface FoundConfig extends ParsedConfig {
  /** An empty file when the project has no config. */
  source: SourceFile;
}

/** The project's config. `text` stands in for the file, to try an edit before it is saved. */
export function findConfig({ disk, cache }: Workspace, text?: string): FoundConfig {
  const file = PLACES.find((place) => disk.stat(place));
  if (file === undefined || text !== undefined) {
    const source = textSource(file ?? CONFIG_FILE, text ?? "");
    return { source, ...readConfig(source) };
  }
  const source = disk.open(file, LIMITS.configBytes);
  const known = cache.get<ParsedConfig>(`config ${file}`, source.stamp);
  if (known) return { source, ...known };
  const parsed = readConfig(source);
  // A token in a source's URL must not be copied into the cache.
  const stored = JSON.stringify(parsed);
  if (hideCredentials(stored) === stored) cache.set(`config ${file}`, source.stamp, parsed);
  return { source, ...parsed };
}
