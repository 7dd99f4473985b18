// What the user wrote for a client other than Claude Code: its reader's findings and its skills, less agentcc's output.

import { posix } from "node:path";
import { Collector, type Result } from "../diagnostics/result.js";
import { Disk } from "../fs/disk.js";
import type { Workspace } from "../fs/workspace.js";
import { identityOf } from "../kinds/settings/entries.js";
import { usersText } from "../output/entries/plan-entries.js";
import { readLocalRecord } from "../output/local-record.js";
import { generatedIn, readManifest } from "../output/manifest.js";
import { CLAUDE_FOLDER } from "./claude/facts.js";
import { readClaudeFolder } from "./claude/read.js";
import type { Installed } from "./client-folder.js";
import type { ClientReader, NativeEntry, NativeSetup } from "./native-setup.js";
import type { ClientPlace } from "./present.js";
import { AGENTS_FOLDER } from "./registry.js";

export interface HandWritten extends ClientPlace, NativeSetup {
  reader: ClientReader;
  skills: Installed[];
}

/** What it reads of Claude Code's files is left to Claude Code's reader. No link may leave `boundary`. */
export async function readHandWritten(
  workspace: Workspace,
  place: ClientPlace,
  boundary?: string,
): Promise<Result<HandWritten>> {
  const { disk } = workspace;
  const { row, dir } = place;
  const reader = await row.loadReader();
  const found = new Collector();
  const beside = (name: string): string => posix.join(dir, "..", name);
  const skillFolders = reader.skillFolders.map((folder) => posix.join(dir, folder));
  const skillHomes = [...new Set(skillFolders.map((folder) => posix.dirname(folder)))];
  const outputs = [dir, beside(AGENTS_FOLDER), ...skillHomes].map((folder) => generatedIn(disk, folder));
  const isClaudes = (file: string): boolean =>
    file.startsWith(`${beside(CLAUDE_FOLDER)}/`) || file === beside(".mcp.json");
  const skip = (file: string): boolean => isClaudes(file) || outputs.some((isGenerated) => isGenerated(file));

  const setup = found.take(reader.read(workspace, dir, skip));
  const skills = skillHomes.flatMap((home) => {
    const { items, diagnostics } = readClaudeFolder(workspace, home, { only: "skill", boundary, skip });
    found.add(diagnostics);
    // Through a link, it may be one of Claude Code's.
    return items.filter(({ path, file }) => disk.real(file) !== disk.real(beside(`${CLAUDE_FOLDER}/skills/${path}`)));
  });
  const entries = usersEntries(workspace, dir, setup, (view) => reader.read(view, dir, skip).value.entries);
  return found.result({ ...place, ...setup, reader, entries, skills });
}

/** Reads the shared files again as `clean` would leave them, and keeps the entries that are still there. */
function usersEntries(
  { disk, cache }: Workspace,
  dir: string,
  { entries }: NativeSetup,
  read: (view: Workspace) => NativeEntry[],
): NativeEntry[] {
  if (readManifest(disk, dir).value.entries.size + readLocalRecord(disk, dir).entries.size === 0) return entries;
  const cleaned = [...new Set(entries.map(({ file }) => file))].map((path) => ({
    path,
    content: usersText(disk, dir, posix.relative(dir, path)),
  }));
  const keyOf = ({ file, setting }: NativeEntry): string => `${file} ${identityOf(setting)}`;
  // A list may hold a member twice, once as the user's and once as agentcc's.
  const counts = new Map<string, number>();
  for (const key of read({ disk: new Disk(disk.root, cleaned), cache }).map(keyOf))
    counts.set(key, (counts.get(key) ?? 0) + 1);
  return entries.filter((entry) => {
    const count = counts.get(keyOf(entry)) ?? 0;
    counts.set(keyOf(entry), count - 1);
    return count > 0;
  });
}
