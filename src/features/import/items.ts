import type { ClientFile, ClientFolder, ClientSkill } from "../../clients/claude/read.js";
import { attemptInto, type Diagnostic, diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import type { Disk } from "../../fs/disk.js";
import { childOf } from "../../fs/paths.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { Workspace } from "../../fs/workspace.js";
import { checkReadable } from "../../kinds/checks/frontmatter.js";
import { checkId } from "../../kinds/ids.js";
import { isIgnored } from "../../kinds/layer.js";
import { readMarkdown } from "../../syntax/frontmatter.js";
import { agentItem, partialAgentItem } from "./agent-item.js";
import { type ImportItem, leftFor, notImported } from "./item.js";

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
): ImportItem[] {
  const { disk } = workspace;
  const problems = [...folder.diagnostics];
  const read = (file: string, make: (main: SourceFile) => ImportItem | undefined): ImportItem[] =>
    [skips(file) ? undefined : attemptInto(problems, () => make(disk.open(file)))].filter((item) => item !== undefined);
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
  into.push(...problems.map(leftFor));
  return withoutDuplicates(items, into);
}

function skillItem(disk: Disk, main: SourceFile, { id, dir, files: names }: ClientSkill): ImportItem {
  checkCopy(main, [id]);
  const originals = names.map((name) => disk.open(childOf(dir, name)));
  const files = originals.map((source, at) => ({ name: names[at] ?? "", bytes: source.bytes(), mode: source.mode }));
  const target = `skills/${id}`;
  return { kind: "skill", id, main, originals, output: `${target}/SKILL.md`, target, files, notes: [] };
}

function commandItem(main: SourceFile, { path }: ClientFile): ImportItem | undefined {
  if (isIgnored(path) && !isIgnored(path.slice(0, -3))) return undefined;
  const parts = path.slice(0, -3).split("/");
  checkCopy(main, parts);
  return oneFile("command", parts.join(":"), main, `commands/${path}`);
}

function instructionsItem(main: SourceFile): ImportItem {
  main.text();
  return oneFile("instructions", "CLAUDE.md", main, "CLAUDE.md");
}

function oneFile(kind: ImportItem["kind"], id: string, main: SourceFile, target: string): ImportItem {
  const files = [{ name: "", bytes: main.bytes() }];
  return { kind, id, main, originals: [main], output: target, target, files, notes: [] };
}

/** Throws what a compile would say of a skill or a command with these names in its path. */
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
function withoutDuplicates(items: ImportItem[], into: Diagnostic[]): ImportItem[] {
  const groups = new Map<string, ImportItem[]>();
  for (const item of items) {
    const key = item.output.toLowerCase();
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return items.filter((item) => {
    const duplicate = groups.get(item.output.toLowerCase())?.find((other) => other !== item);
    if (!duplicate) return true;
    const why = `${duplicate.main.file} is also the ${item.kind} "${duplicate.id}"`;
    into.push(notImported(why, item.main, "Rename or delete one of them. Then import again."));
    return false;
  });
}
