import { posix, resolve, sep } from "node:path";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { attempt, type Result } from "../../diagnostics/result.js";
import type { FolderEntry } from "../../fs/disk.js";
import { childOf, splitPath } from "../../fs/paths.js";
import { checkLinkLoop, existsWithin, listTree } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { findAgents } from "../../kinds/agent/find.js";
import { isIgnored } from "../../kinds/layer.js";
import type { KindName } from "../../kinds/registry.js";
import { readMarkdown } from "../../syntax/frontmatter.js";
import { type ClientFolder, emptyFolder, type Installed, type ReadOptions } from "../client-folder.js";
import { CLAUDE_FOLDER } from "./facts.js";
import { PLUGIN_MANIFEST } from "./plugin/facts.js";
import { type Plugin, pathsInPlugin, readPlugin } from "./plugin/manifest.js";

/** The folders that Claude Code reads in `.claude/` and in a plugin. */
export const CLAUDE_PARTS = ["agents", "skills", "commands"] as const;

const SETTINGS_FILES = ["settings.json", "settings.local.json"];
const CONFIGURATION_FOLDERS = ["rules", "output-styles"];

/** What else it reads in `.claude/`. */
export const CONFIGURATION_PARTS = [...SETTINGS_FILES, ...CONFIGURATION_FOLDERS];

/** Reads `dir` as a plugin, a .claude/ folder, one of its parts, one skill, or else a folder of agent files. */
export function readClaudeFolder(workspace: Workspace, dir: string, options: ReadOptions = {}): ClientFolder {
  const { disk } = workspace;
  const { entry, only } = options;
  const [name = "", parent] = resolve(disk.absolute(dir)).split(sep).reverse();
  const scan = new Scan(workspace, dir, options);
  const { found } = scan;
  const has = (path: string): boolean => disk.stat(childOf(dir, path)) !== undefined;
  const part = CLAUDE_PARTS.find((known) => known === name);
  if (only || (part ? parent : name) === CLAUDE_FOLDER) found.type = "client";
  if (only) scan[`${only}s`](childOf(dir, `${only}s`));
  else if (entry || has(PLUGIN_MANIFEST)) scan.plugin(readPlugin(disk, dir, name, entry));
  else if (has("SKILL.md") && part !== "skills") scan.skill(dir, name);
  else if (part) scan[part](dir);
  else if (name === CLAUDE_FOLDER || CLAUDE_PARTS.some((known) => disk.isFolder(childOf(dir, known)))) {
    for (const known of CLAUDE_PARTS) scan[known](childOf(dir, known));
    if (name === CLAUDE_FOLDER && has("CLAUDE.md")) scan.add("instructions", childOf(dir, "CLAUDE.md"), "CLAUDE.md");
  } else if (parent !== CLAUDE_FOLDER || !CONFIGURATION_FOLDERS.includes(name)) scan.loose(dir);
  return found;
}

/** The rules and output styles of a folder that was read as `folder`. A plugin's rules do not load, and are left out. */
export function readRulesAndStyles(
  workspace: Workspace,
  folder: ClientFolder,
  options: ReadOptions,
): Result<Installed[]> {
  const { disk } = workspace;
  const { dir, plugin } = folder;
  const scan = new Scan(workspace, dir, options);
  const name = resolve(disk.absolute(dir)).split(sep).at(-1);
  const placesOf = (part: string): string[] => [name === part ? dir : childOf(dir, part)];
  // Paths in the manifest replace output-styles/.
  const declared = plugin?.fields.outputStyles;
  const places = {
    rule: plugin ? [] : placesOf("rules"),
    "output-style": declared === undefined ? placesOf("output-styles") : pathsInPlugin(dir, declared),
  };
  for (const kind of ["rule", "output-style"] as const) {
    for (const place of places[kind]) {
      for (const path of scan.markdown(place)) scan.add(kind, childOf(place, path), path);
      if (!place.endsWith(".md") || disk.isFolder(place)) continue;
      const { value: exists, diagnostics } = existsWithin(disk, place, options.boundary);
      scan.found.diagnostics.push(...diagnostics);
      if (exists) scan.add(kind, place, splitPath(place)[1]);
    }
  }
  return { value: scan.found.items, diagnostics: scan.found.diagnostics };
}

/** The settings, rules and output styles that the client loads from `.claude/`, or from a plugin. */
export function readConfiguration(
  workspace: Workspace,
  { dir, type }: ClientFolder,
): Result<Record<"settings" | "rules" | "styles", string[]>> {
  const { disk } = workspace;
  const scan = new Scan(workspace, dir, {});
  const own = type === "client" && resolve(disk.absolute(dir)).split(sep).at(-1) === CLAUDE_FOLDER;
  const markdownIn = (part: string): string[] =>
    scan.markdown(childOf(dir, part)).map((path) => childOf(dir, `${part}/${path}`));
  const value = {
    settings: own ? SETTINGS_FILES.map((name) => childOf(dir, name)).filter((file) => disk.stat(file)) : [],
    rules: own ? markdownIn("rules") : [],
    styles: own || type === "plugin" ? markdownIn("output-styles") : [],
  };
  return { value, diagnostics: scan.found.diagnostics };
}

/** The skills of an installed plugin. Its other files are not looked at. */
export function readPluginSkills(workspace: Workspace, plugin: Plugin): Installed[] {
  const scan = new Scan(workspace, plugin.dir, { only: "skill" });
  scan.pluginSkills(plugin);
  return scan.found.items;
}

/** A single Markdown file outside any known folder. Its name and its fields decide its kind. */
export function readLoneFile(workspace: Workspace, file: string): ClientFolder {
  const { disk } = workspace;
  const [name = "", parent = ""] = resolve(disk.absolute(file)).split(sep).reverse();
  const dir = posix.dirname(file);
  const scan = new Scan(workspace, dir, {});
  // Ignore a read error here: the check of this file reports it.
  const text = attempt(() => disk.open(file).text()).value ?? "";
  const isCommand = !/^name:/m.test(text) && /^(?:argument-hint|allowed-tools):|\$ARGUMENTS/m.test(text);
  if (name === "SKILL.md") scan.found.items.push({ kind: "skill", id: parent, file, path: name });
  else scan.add(name === "CLAUDE.md" ? "instructions" : isCommand ? "command" : "agent", file, name);
  return scan.found;
}

class Scan {
  readonly found: ClientFolder;

  constructor(
    private readonly workspace: Workspace,
    dir: string,
    private readonly options: ReadOptions,
  ) {
    this.found = emptyFolder(dir);
  }

  add(kind: KindName, file: string, path: string): void {
    const stem = path.replace(/\.md$/, "");
    const id = kind === "instructions" ? path : kind === "agent" ? splitPath(stem)[1] : stem.replaceAll("/", ":");
    if (!this.options.skip?.(file)) this.found.items.push({ kind, id, file, path });
  }

  agents(dir: string): void {
    const { found, workspace } = this;
    const { disk } = workspace;
    let paths = this.markdown(dir);
    if (found.type === "other" && paths.some((path) => /\/(?:intro|workflow)\.md$/.test(path))) {
      const layer = { kind: "source", name: dir } as const;
      const { boundary } = this.options;
      const definitions = findAgents(workspace, { layer, dir: disk.relative(`${dir}/..`), boundary }).value;
      found.partialAgents = definitions.filter(({ form }) => form === "folder");
      const single = new Set(definitions.map(({ source }) => disk.relative(source.file)));
      paths = paths.filter((path) => single.has(disk.relative(childOf(dir, path))));
    }
    for (const path of paths) this.add("agent", childOf(dir, path), path);
  }

  commands(dir: string): void {
    for (const path of this.markdown(dir)) this.add("command", childOf(dir, path), path);
  }

  skills(dir: string): void {
    const { disk } = this.workspace;
    const { only, skip } = this.options;
    for (const { name, kind } of this.entries(dir)) {
      const folder = childOf(dir, name);
      if (skip?.(`${folder}/SKILL.md`)) continue;
      const loop = kind === "link" && disk.isFolder(folder) ? checkLinkLoop(disk, folder) : [];
      if (loop.length > 0) this.found.diagnostics.push(...loop);
      else if (this.holdsSkill(folder)) this.skill(folder, name);
      else if (!only && !isIgnored(name)) {
        const paths = disk.isFolder(folder) ? this.tree(folder).map((path) => `${name}/${path}`) : [name];
        for (const path of paths) if (!isIgnored(path)) this.straySkill(dir, path);
      }
    }
  }

  skill(dir: string, id: string): void {
    const listFiles = (): Result<string[]> => listTree(this.workspace, dir, { boundary: this.options.boundary });
    this.found.items.push({ kind: "skill", id, file: childOf(dir, "SKILL.md"), path: `${id}/SKILL.md`, listFiles });
  }

  loose(dir: string): void {
    const files = this.tree(dir).filter((path) => !/(?:^|\/)(?:\.|node_modules\/)/.test(path));
    const folders = files.filter((path) => path.endsWith("/SKILL.md")).map((path) => splitPath(path)[0]);
    const within = (path: string): boolean => folders.some((folder) => path.startsWith(`${folder}/`));
    for (const folder of folders) if (!within(folder)) this.skill(childOf(dir, folder), splitPath(folder)[1]);
    for (const path of files.filter((file) => file.endsWith(".md") && !within(file))) {
      const [file, inPart] = [childOf(dir, path), path.replace(/^(?:.*\/)?(?:agents|commands)\//, "")];
      if (/(?:^|\/)commands\//.test(path)) this.add("command", file, inPart);
      else if (!/(?:^|\/)output-styles\//.test(path) && this.looksLikeAgent(file)) this.add("agent", file, inPart);
    }
  }

  /** Paths in the manifest replace agents/ and commands/, and add to skills/. */
  plugin(plugin: Plugin): void {
    const { dir, fields } = plugin;
    const { disk } = this.workspace;
    Object.assign(this.found, { type: "plugin", plugin });
    for (const kind of ["agent", "command"] as const) {
      const part = `${kind}s` as const;
      for (const path of fields[part] === undefined ? [childOf(dir, part)] : pathsInPlugin(dir, fields[part])) {
        if (disk.isFolder(path)) this[part](path);
        else if (disk.stat(path)) this.add(kind, path, splitPath(path)[1]);
      }
    }
    this.pluginSkills(plugin);
  }

  pluginSkills({ dir, skillFolders }: Plugin): void {
    const { disk } = this.workspace;
    for (const folder of skillFolders) {
      const file = childOf(folder, "SKILL.md");
      if (folder === childOf(dir, "skills") || !this.holdsSkill(folder)) this.skills(folder);
      else if (!this.found.items.some((item) => item.file === file)) {
        // A skill that is found only by its own path goes by its `name`.
        const name = readMarkdown(disk.open(file)).fields?.name;
        this.skill(folder, typeof name === "string" ? name : (resolve(disk.absolute(folder)).split(sep).at(-1) ?? ""));
      }
    }
  }

  /** From a listing, so that letter case counts on every system. */
  private holdsSkill(folder: string): boolean {
    return this.entries(folder).some(({ name, kind }) => name === "SKILL.md" && kind !== "folder");
  }

  /** Documentation has frontmatter too, but no `name` or `tools` in it. */
  private looksLikeAgent(file: string): boolean {
    return /^(?:name|tools):/m.test(readMarkdown(this.workspace.disk.open(file)).yaml?.text ?? "");
  }

  private entries(dir: string): FolderEntry[] {
    const { value = [], diagnostics } = attempt(() => this.workspace.disk.list(dir));
    this.found.diagnostics.push(...diagnostics);
    return value;
  }

  private tree(dir: string): string[] {
    const { value, diagnostics } = listTree(this.workspace, dir, this.options);
    this.found.diagnostics.push(...diagnostics);
    return value;
  }

  markdown(dir: string): string[] {
    return this.tree(dir).filter((path) => {
      if (path.endsWith(".md")) return true;
      if (/\.(?:md|mdc|markdown|md\.txt)$/i.test(path) && !isIgnored(path))
        this.passedOver(childOf(dir, path), "its name does not end in .md", "Rename it.");
      return false;
    });
  }

  private straySkill(dir: string, path: string): void {
    const file = childOf(dir, path);
    const [folder, name] = splitPath(path);
    if (folder === "" && name.endsWith(".md")) {
      const id = name === "SKILL.md" ? "NAME" : name.slice(0, -3);
      this.passedOver(file, "a skill is a folder", `Move it to ${childOf(dir, id)}/SKILL.md.`);
    } else if (folder.includes("/") && /^SKILL\.md$/i.test(name)) {
      const help = `Move its folder to ${childOf(dir, splitPath(folder)[1])}.`;
      // People move a skill into such a folder in order to switch it off.
      if (!/^(?:archived?|deprecated|disabled|old)\//i.test(path))
        this.passedOver(file, "it looks for skills only one folder deep", help);
    } else if (/^SKILLS?\.md$/i.test(name)) {
      this.passedOver(file, "a skill's file is SKILL.md, in capitals", "Rename it to SKILL.md.");
    }
  }

  private passedOver(file: string, why: string, help: string): void {
    const message = `Claude Code does not load this file: ${why}`;
    this.found.diagnostics.push(diagnostic("not-loaded", message, { file }, help));
  }
}
