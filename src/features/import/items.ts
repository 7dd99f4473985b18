import { posix } from "node:path";
import { AS_RULE } from "../../clients/claude/instructions.js";
import type { ClientFolder, Installed } from "../../clients/client-folder.js";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { attempt, Collector, type Result } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { Workspace } from "../../fs/workspace.js";
import { checkReadable } from "../../kinds/checks/frontmatter.js";
import { checkId } from "../../kinds/ids.js";
import { INSTRUCTIONS_ID } from "../../kinds/instructions.js";
import { isIgnored } from "../../kinds/layer.js";
import { folderOfKind, KINDS } from "../../kinds/registry.js";
import { readMarkdown } from "../../syntax/frontmatter.js";
import { agentItem, partialAgentItem } from "./agent-item.js";
import { type ImportItem, notImported, skippedBecause } from "./item.js";

export interface ItemOptions {
  splits(id: string): boolean;
  /** Files that need no import, and are not read. */
  skips(file: string): boolean;
}

/** Reads what can become a source. The diagnostics say why the rest cannot. */
export function readItems(
  workspace: Workspace,
  folder: ClientFolder,
  { splits, skips }: ItemOptions,
): Result<ImportItem[]> {
  const { disk } = workspace;
  const found = new Collector();
  found.add(folder.diagnostics);
  const read = (file: string, make: (main: SourceFile) => ImportItem | undefined): ImportItem[] =>
    [skips(file) ? undefined : found.take(attempt(() => make(disk.open(file))))].filter((item) => item !== undefined);
  const itemOf = (installed: Installed, main: SourceFile): ImportItem | undefined => {
    if (installed.kind === "agent") return agentItem(main, installed, folder, splits);
    if (installed.kind === "instructions") return instructionsItem(main);
    return installed.listFiles
      ? folderItem(disk, main, installed, installed.listFiles())
      : markdownItem(main, installed);
  };
  const items = [
    ...folder.items.flatMap((installed) => read(installed.file, (main) => itemOf(installed, main))),
    ...folder.partialAgents.flatMap((agent) => read(agent.source.file, () => partialAgentItem(workspace, agent))),
  ];
  const distinct = withoutDuplicates(KINDS.flatMap(({ name }) => items.filter(({ kind }) => kind === name)));
  return { value: distinct.value, diagnostics: [...found.diagnostics.map(skippedBecause), ...distinct.diagnostics] };
}

/** A skill, with all of its files. */
function folderItem(
  disk: Disk,
  main: SourceFile,
  { kind, id, path }: Installed,
  listing: Result<string[]>,
): ImportItem {
  // Never import part of a skill: leave it out if its folder cannot be listed in full.
  if (listing.diagnostics.length > 0) throw new Failure(listing.diagnostics);
  checkCopy(main, [id]);
  const names = listing.value;
  const originals = names.map((name) => disk.open(posix.join(main.file, "..", name)));
  const files = originals.map((source, at) => ({ name: names[at] ?? "", bytes: source.bytes(), mode: source.mode }));
  const folder = folderOfKind(kind);
  return { kind, id, main, originals, output: `${folder}/${path}`, target: `${folder}/${id}`, files, notes: [] };
}

function markdownItem(main: SourceFile, { kind, id, path }: Installed): ImportItem | undefined {
  const target = `${folderOfKind(kind)}/${path}`;
  const isNote = isIgnored(path) && !isIgnored(path.slice(0, -3));
  if (isNote && kind !== "rule") return undefined;
  if (isNote || target.toLowerCase() === AS_RULE) {
    const meaning = isNote ? "a note" : "the project's instructions";
    const why = `Claude Code loads this as a rule, and among sources its name is that of ${meaning}`;
    throw new Failure(diagnostic("invalid-id", why, main, "If it is meant as a rule, rename it."));
  }
  checkCopy(main, path.slice(0, -3).split("/"));
  return oneFile(kind, id, main, target);
}

function instructionsItem(main: SourceFile): ImportItem {
  // Throws if the file is not text.
  main.text();
  return oneFile("instructions", INSTRUCTIONS_ID, main, INSTRUCTIONS_ID);
}

function oneFile(kind: ImportItem["kind"], id: string, main: SourceFile, target: string): ImportItem {
  const files = [{ name: "", bytes: main.bytes() }];
  return { kind, id, main, originals: [main], output: target, target, files, notes: [] };
}

/** Throws the Failure that a compile would report for a file with these names in its path. */
function checkCopy(main: SourceFile, names: string[]): void {
  const unreadable = checkReadable(readMarkdown(main), { required: false }).filter(
    ({ severity }) => severity === "error",
  );
  const problems = [...unreadable, ...names.flatMap((name) => checkId(name, () => main))];
  if (problems.length === 0 && names.some((name) => name.startsWith("_"))) {
    const why = "among sources, a name that starts with _ is a note";
    problems.push(diagnostic("invalid-id", why, main, "Rename it."));
  }
  if (problems.length > 0) throw new Failure(problems);
}

/** Nothing says which of two files with one id Claude Code loads, so neither is chosen. */
function withoutDuplicates(items: ImportItem[]): Result<ImportItem[]> {
  const found = new Collector();
  const groups = new Map<string, ImportItem[]>();
  for (const item of items) {
    const key = item.output.toLowerCase();
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  const distinct = items.filter((item) => {
    const duplicate = groups.get(item.output.toLowerCase())?.find((other) => other !== item);
    if (!duplicate) return true;
    const why = `${duplicate.main.file} is also the ${item.kind} "${duplicate.id}"`;
    found.add(notImported(why, item.main, "Rename or delete one of them. Then import again."));
    return false;
  });
  return found.result(distinct);
}
