// What the files that agentcc shares with the user hold now, and would hold after a compile.

import { getNodeValue } from "jsonc-parser";
import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import { attempt, type Result } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { decode } from "../../fs/text.js";
import { type Setting, splitSettings } from "../../kinds/settings/entries.js";
import { outputFile } from "../../output/artifact.js";
import { type Entry, hashValue } from "../../output/entries/entry.js";
import { planEntries } from "../../output/entries/plan-entries.js";
import { readManifest } from "../../output/manifest.js";
import { mappingField } from "../../syntax/fields.js";
import { parseJsonTree } from "../../syntax/json.js";
import { yamlPlaces } from "../../syntax/yaml-place.js";
import type { BareEntry } from "./entry-text.js";

export interface SharedFile {
  /** Relative to the project. */
  file: string;
  before: string;
  after: string;
}

/** The files that have entries of agentcc's, or are to get some. One with a conflict stays as it is. */
export function planSharedFiles(disk: Disk, entries: Entry[], force?: boolean): Result<SharedFile[]> {
  const request = { dir: CLAUDE_FOLDER, files: [], entries, force, forceHint: "run `agentcc compile --force`" };
  const { steps, diagnostics } = planEntries(disk, readManifest(disk, CLAUDE_FOLDER).value, request);
  const value = steps.map(({ path, change }) => {
    const file = outputFile(CLAUDE_FOLDER, path);
    const before = textOnDisk(disk, file);
    return { file, before, after: change ? (decode(Buffer.from(change.content ?? "")) ?? "") : before };
  });
  return { value, diagnostics };
}

export function textOnDisk(disk: Disk, file: string): string {
  return attempt(() => disk.find(file)?.text()).value ?? "";
}

/** The settings or the servers in the text of a shared JSON file, whoever wrote them. */
export function entriesIn(file: string, text: string): Setting[] {
  const { root } = parseJsonTree(text, true);
  const { mcpServers, ...data } = mappingField(root && getNodeValue(root));
  const placeOf = yamlPlaces(() => ({ file, text }));
  const servers = Object.entries(mappingField(mcpServers)).map(([name, value]): Setting => {
    const keys = ["mcpServers", name];
    return { type: "key", keys, value, origin: file, place: () => placeOf(keys, "key") };
  });
  return [...splitSettings({ data, placeOf }, file).filter(({ type }) => type !== "container"), ...servers];
}

/** The servers of the project's .mcp.json that agentcc did not write. */
export function handWrittenServers(disk: Disk): Setting[] {
  const file = ".mcp.json";
  const left = planSharedFiles(disk, []).value.find((shared) => shared.file === file)?.after;
  return entriesIn(file, left ?? textOnDisk(disk, file)).filter(({ keys }) => keys[0] === "mcpServers");
}

/** Those of `entries` that `others` lacks. */
export function without<T extends BareEntry>(entries: T[], others: BareEntry[]): T[] {
  const identity = ({ keys, value }: BareEntry): string => hashValue([keys, value]);
  const known = new Set(others.map(identity));
  return entries.filter((entry) => !known.has(identity(entry)));
}
