import { resolve, sep } from "node:path";
import { attemptInto, type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { childOf, splitPath } from "../../fs/paths.js";
import { listTree } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { findAgents } from "../../kinds/agent/find.js";
import type { AgentDefinition } from "../../kinds/definition.js";
import { isIgnored } from "../../kinds/layer.js";
import type { Fields } from "../../syntax/fields.js";
import { PLUGIN_MANIFEST } from "./plugin/facts.js";
import { pathsInPlugin, readPlugin } from "./plugin/manifest.js";

export const CLIENT_PARTS = ["agents", "skills", "commands"] as const;

export interface ClientFile {
  file: string;
  /** Its path within the folder of agents or commands. */
  path: string;
}

export interface ClientSkill {
  id: string;
  dir: string;
  /** Relative to `dir`. */
  files: string[];
}

/** What Claude Code would look at in a folder. Paths are relative to the project. */
export interface ClientFolder {
  dir: string;
  /** `other` is neither a .claude/ folder nor a plugin, so the client does not load it where it is. */
  kind: "claude" | "plugin" | "other";
  /** A plugin's name, and what its manifest holds. */
  plugin?: { name: string; manifest: Fields };
  agents: ClientFile[];
  /** Agents in the form of sources, as a folder of partials. Only a folder of the kind `other` has them. */
  partialAgents: AgentDefinition[];
  skills: ClientSkill[];
  commands: ClientFile[];
  instructions?: string;
  /** Files that Claude Code passes over, and folders that cannot be listed. */
  diagnostics: Diagnostic[];
}

export interface ScanOptions {
  /** No link may leave this folder. */
  boundary?: string;
  /** A marketplace's entry, which makes the folder a plugin and stands in for what its manifest lacks. */
  entry?: Fields;
}

export function emptyFolder(dir: string): ClientFolder {
  return { dir, kind: "other", agents: [], partialAgents: [], skills: [], commands: [], diagnostics: [] };
}

/** Reads `dir` as a plugin, a .claude/ folder, one of its parts, one skill, or else a folder of agent files. */
export function readClientFolder(
  workspace: Workspace,
  dir: string,
  { boundary, entry }: ScanOptions = {},
): ClientFolder {
  const { disk } = workspace;
  const [name = "", parent] = resolve(disk.absolute(dir)).split(sep).reverse();
  const scan = new Scan(workspace, dir, boundary);
  const { found } = scan;
  const has = (path: string): boolean => disk.stat(childOf(dir, path)) !== undefined;
  const part = CLIENT_PARTS.find((known) => known === name);
  if ((part ? parent : name) === ".claude") found.kind = "claude";
  if (entry || has(PLUGIN_MANIFEST)) scan.plugin(name, entry);
  else if (has("SKILL.md") && part !== "skills") scan.skill(dir, name);
  else if (part) scan[part](dir);
  else if (name === ".claude" || CLIENT_PARTS.some((known) => disk.isFolder(childOf(dir, known)))) {
    for (const known of CLIENT_PARTS) scan[known](childOf(dir, known));
    if (name === ".claude" && has("CLAUDE.md")) found.instructions = childOf(dir, "CLAUDE.md");
  } else scan.loose(dir);
  return found;
}

class Scan {
  readonly found: ClientFolder;

  constructor(
    private readonly workspace: Workspace,
    dir: string,
    private readonly boundary: string | undefined,
  ) {
    this.found = emptyFolder(dir);
  }

  agents(dir: string): void {
    const { found, workspace, boundary } = this;
    const files = this.markdown(dir);
    if (found.kind === "other" && files.some(({ path }) => /\/(?:intro|workflow)\.md$/.test(path))) {
      const layer = { kind: "source", name: dir } as const;
      const { definitions } = findAgents(workspace, { layer, dir: workspace.disk.relative(`${dir}/..`), boundary });
      found.partialAgents = definitions.filter(({ form }) => form === "folder");
      const single = new Set(definitions.map(({ source }) => workspace.disk.relative(source.file)));
      found.agents.push(...files.filter(({ file }) => single.has(workspace.disk.relative(file))));
    } else found.agents.push(...files);
  }

  commands(dir: string): void {
    this.found.commands.push(...this.markdown(dir));
  }

  skills(dir: string): void {
    const files = this.list(dir);
    const ids = new Set(files.flatMap((path) => /^([^/]+)\/SKILL\.md$/.exec(path)?.[1] ?? []));
    const skills = new Map([...ids].map((id) => [id, { id, dir: childOf(dir, id), files: [] as string[] }]));
    for (const path of files) {
      const [id = "", ...rest] = path.split("/");
      const skill = skills.get(id);
      if (skill) skill.files.push(rest.join("/"));
      else if (!isIgnored(path)) this.straySkill(dir, path);
    }
    this.found.skills.push(...skills.values());
  }

  skill(dir: string, id: string): void {
    this.found.skills.push({ id, dir, files: this.list(dir) });
  }

  loose(dir: string): void {
    const files = this.list(dir).filter((path) => !/(?:^|\/)(?:\.|node_modules\/)/.test(path));
    const folders = files.filter((path) => path.endsWith("/SKILL.md")).map((path) => splitPath(path)[0]);
    const within = (path: string): boolean => folders.some((folder) => path.startsWith(`${folder}/`));
    for (const folder of folders) if (!within(folder)) this.skill(childOf(dir, folder), splitPath(folder)[1]);
    for (const path of files.filter((file) => file.endsWith(".md") && !within(file))) {
      const entry = { file: childOf(dir, path), path: path.replace(/^(?:.*\/)?(?:agents|commands)\//, "") };
      const head = (): string =>
        attemptInto([], () => this.workspace.disk.open(entry.file).text().slice(0, 4000)) ?? "";
      if (/(?:^|\/)commands\//.test(path)) this.found.commands.push(entry);
      // Documentation has frontmatter too, but no `name` or `tools` in it.
      else if (/^\s*---[ \t]*\n(?:(?!---).*\n)*?(?:name|tools):/.test(head())) this.found.agents.push(entry);
    }
  }

  /** Paths in the manifest replace agents/ and commands/, and add to skills/. */
  plugin(folderName: string, entry: Fields = {}): void {
    const { found } = this;
    const { disk } = this.workspace;
    const { name, fields: manifest } = readPlugin(disk, found.dir, folderName, entry);
    Object.assign(found, { kind: "plugin", plugin: { name, manifest } });
    const named = (part: string): string[] => pathsInPlugin(found.dir, manifest[part]);
    for (const part of ["agents", "commands"] as const) {
      for (const path of manifest[part] === undefined ? [childOf(found.dir, part)] : named(part)) {
        if (disk.isFolder(path)) this[part](path);
        else if (disk.stat(path)) found[part].push({ file: path, path: splitPath(path)[1] });
      }
    }
    for (const path of new Set([childOf(found.dir, "skills"), ...named("skills")])) {
      const known = found.skills.some(({ dir }) => dir === path);
      if (!disk.stat(childOf(path, "SKILL.md"))) this.skills(path);
      else if (!known) this.skill(path, path === found.dir ? name : splitPath(path)[1]);
    }
    if (found.skills.length === 0 && disk.stat(childOf(found.dir, "SKILL.md"))) this.skill(found.dir, name);
  }

  private list(dir: string): string[] {
    const { value: files, diagnostics } = listTree(this.workspace, dir, { boundary: this.boundary });
    this.found.diagnostics.push(...diagnostics);
    return files;
  }

  private markdown(dir: string): ClientFile[] {
    return this.list(dir).flatMap((path) => {
      const file = childOf(dir, path);
      if (path.endsWith(".md")) return { file, path };
      if (/\.(?:md|markdown|md\.txt)$/i.test(path) && !isIgnored(path))
        this.passedOver(file, "its name does not end in .md", "Rename it.");
      return [];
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
