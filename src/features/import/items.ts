import type { ClientFile, ClientFolder, ClientSkill } from "../../clients/claude/read.js";
import { attempt, type Diagnostic, diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import type { Disk } from "../../fs/disk.js";
import { childOf } from "../../fs/paths.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { Workspace } from "../../fs/workspace.js";
import { checkId } from "../../kinds/ids.js";
import { isAside } from "../../kinds/layer.js";
import { splitFrontmatter } from "../../syntax/frontmatter.js";
import { agentItem, partialAgentItem } from "./agent-item.js";
import { type Item, leftFor, notImported } from "./item.js";

export interface ReadOptions {
  splits(id: string): boolean;
  /** Files that are settled already, and are not even read. */
  skips(file: string): boolean;
}

/** Reads what can become a source. What cannot is added to `into`, with the reason. */
export function readItems(
  workspace: Workspace,
  folder: ClientFolder,
  { splits, skips }: ReadOptions,
  into: Diagnostic[],
): Item[] {
  const { disk } = workspace;
  const faults = [...folder.diagnostics];
  const read = (file: string, make: (main: SourceFile) => Item | undefined): Item[] =>
    [skips(file) ? undefined : attempt(faults, () => make(disk.open(file)))].filter((item) => item !== undefined);
  // Part of a skill is no skill, so one whose folder could not be listed whole is left out.
  const whole = ({ dir }: ClientSkill): boolean => !folder.diagnostics.some(({ file }) => file?.startsWith(`${dir}/`));
  const items = [
    ...folder.agents.flatMap((agent) => read(agent.file, (main) => agentItem(main, agent, folder, splits))),
    ...folder.partialAgents.flatMap((agent) => read(agent.source.file, () => partialAgentItem(workspace, agent))),
    ...folder.skills
      .filter(whole)
      .flatMap((skill) => read(childOf(skill.dir, "SKILL.md"), (main) => skillItem(disk, main, skill))),
    ...folder.commands.flatMap((command) => read(command.file, (main) => commandItem(main, command))),
    ...(folder.instructions === undefined ? [] : read(folder.instructions, instructionsItem)),
  ];
  into.push(...faults.map(leftFor));
  return withoutTwins(items, into);
}

function skillItem(disk: Disk, main: SourceFile, { id, dir, files: names }: ClientSkill): Item {
  checkCopy(main, [id]);
  const originals = names.map((name) => disk.open(childOf(dir, name)));
  const files = originals.map((source, at) => ({ name: names[at] ?? "", bytes: source.bytes(), mode: source.mode }));
  const target = `skills/${id}`;
  return { kind: "skill", id, main, originals, output: `${target}/SKILL.md`, target, files, notes: [] };
}

function commandItem(main: SourceFile, { path }: ClientFile): Item | undefined {
  if (isAside(path) && !isAside(path.slice(0, -3))) return undefined;
  const parts = path.slice(0, -3).split("/");
  checkCopy(main, parts);
  return oneFile("command", parts.join(":"), main, `commands/${path}`);
}

function instructionsItem(main: SourceFile): Item {
  main.text();
  return oneFile("instructions", "CLAUDE.md", main, "CLAUDE.md");
}

function oneFile(kind: Item["kind"], id: string, main: SourceFile, target: string): Item {
  const files = [{ name: "", bytes: main.bytes() }];
  return { kind, id, main, originals: [main], output: target, target, files, notes: [] };
}

/** Throws what a compile would say of a skill or a command with these names in its path. */
function checkCopy(main: SourceFile, names: string[]): void {
  splitFrontmatter(main.file, main.text());
  const faults = names.flatMap((name) => checkId(name, () => main));
  if (faults.length === 0 && names.some((name) => name.startsWith("_"))) {
    const why = "among sources, a name that starts with _ is a note";
    faults.push(diagnostic("invalid-id", why, main, "Rename it."));
  }
  if (faults.length > 0) throw new Failure(faults);
}

/** Nothing says which of two files with one id Claude Code loads, so neither is chosen. */
function withoutTwins(items: Item[], into: Diagnostic[]): Item[] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = item.output.toLowerCase();
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return items.filter((item) => {
    const twin = groups.get(item.output.toLowerCase())?.find((other) => other !== item);
    if (!twin) return true;
    const why = `${twin.main.file} is also the ${item.kind} "${twin.id}"`;
    into.push(notImported(why, item.main, "Rename or delete one of them. Then import again."));
    return false;
  });
}
