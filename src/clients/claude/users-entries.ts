import type { Disk } from "../../fs/disk.js";
import { entriesIn, identityOf } from "../../kinds/settings/entries.js";
import { outputFile } from "../../output/artifact.js";
import type { Entry } from "../../output/entries/entry.js";
import { usersText } from "../../output/entries/plan-entries.js";
import { parseJsonObject, readJson, unplaced } from "../../syntax/json.js";
import { CLAUDE_FOLDER } from "./facts.js";

const known = new WeakMap<object, Entry[]>();

/** The entries of shared files, given from `.claude/`, that agentcc did not write: what `clean` would leave. */
export function usersOwnEntries(disk: Disk, paths: string[]): Entry[] {
  return paths.flatMap((path) => {
    const file = outputFile(CLAUDE_FOLDER, path);
    const info = disk.stat(file);
    if (!info) return [];
    // Every package asks for the root's.
    const entries = known.get(info) ?? read(disk, path, file);
    known.set(info, entries);
    return entries;
  });
}

function read(disk: Disk, path: string, file: string): Entry[] {
  const { value: json } = readJson(disk.open(file));
  if (!json) return [];
  const all = entriesIn(file, json).map((entry) => ({ ...entry, file: path }));
  const data = parseJsonObject(usersText(disk, CLAUDE_FOLDER, path) ?? "") ?? {};
  const left = new Set(entriesIn(file, unplaced(data)).map(identityOf));
  return all.filter((entry) => left.has(identityOf(entry)));
}
