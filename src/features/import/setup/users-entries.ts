import { CLAUDE_FOLDER } from "../../../clients/claude/facts.js";
import type { Disk } from "../../../fs/disk.js";
import { decode } from "../../../fs/text.js";
import { type Setting, splitSettings } from "../../../kinds/settings/entries.js";
import { planEntries } from "../../../output/entries/plan-entries.js";
import { readManifest } from "../../../output/manifest.js";
import { mappingField } from "../../../syntax/fields.js";
import { parseJsonObject } from "../../../syntax/json.js";
import { type ImportEntry, identityOf, isEntryInPlace, SHARED_FILES } from "./entry.js";

/** Those of `entries` that agentcc did not write: what `clean --force` would leave. */
export function usersEntries<T extends ImportEntry>(disk: Disk, entries: T[]): T[] {
  const { value: manifest } = readManifest(disk, CLAUDE_FOLDER);
  const { steps } = planEntries(disk, manifest, { dir: CLAUDE_FOLDER, files: [], force: true });
  const left = new Map<string, string[]>();
  for (const { path, change } of steps) {
    if (!change) continue;
    const data = parseJsonObject(decode(Buffer.from(change.content ?? "")) ?? "") ?? {};
    left.set(path, entriesIn(path, data).map(identityOf));
  }
  return entries.filter((entry) => {
    const identities = isEntryInPlace(entry) ? left.get(entry.file) : undefined;
    // A list may hold a member twice, once as the user's and once as agentcc's.
    const at = identities?.indexOf(identityOf(entry)) ?? -1;
    return !identities || (at !== -1 && identities.splice(at, 1).length > 0);
  });
}

/** The entries in the data of a shared file. */
export function entriesIn(path: string, data: Record<string, unknown>): Setting[] {
  const place = (): object => ({});
  if (path !== SHARED_FILES.mcp) return splitSettings({ data, placeOf: place }, "");
  return Object.entries(mappingField(data.mcpServers)).map(([id, value]) => ({
    type: "key",
    keys: ["mcpServers", id],
    value,
    origin: "",
    place,
  }));
}
