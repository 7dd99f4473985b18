import { CLAUDE_FOLDER } from "../../../clients/claude/facts.js";
import type { Disk } from "../../../fs/disk.js";
import { entriesIn, identityOf } from "../../../kinds/settings/entries.js";
import { usersText } from "../../../output/entries/plan-entries.js";
import { parseJsonObject, unplaced } from "../../../syntax/json.js";
import { type ImportEntry, isEntryInPlace } from "./entry.js";

/** Those of `entries` that agentcc did not write: what `clean --force` would leave. */
export function usersEntries<T extends ImportEntry>(disk: Disk, entries: T[]): T[] {
  const left = new Map<string, string[]>();
  for (const path of new Set(entries.filter(isEntryInPlace).map(({ file }) => file))) {
    const data = parseJsonObject(usersText(disk, CLAUDE_FOLDER, path) ?? "") ?? {};
    left.set(path, entriesIn(path, unplaced(data)).map(identityOf));
  }
  return entries.filter((entry) => {
    const identities = isEntryInPlace(entry) ? left.get(entry.file) : undefined;
    // A list may hold a member twice, once as the user's and once as agentcc's.
    const at = identities?.indexOf(identityOf(entry)) ?? -1;
    return !identities || (at !== -1 && identities.splice(at, 1).length > 0);
  });
}
