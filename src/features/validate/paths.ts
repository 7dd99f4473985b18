import { posix } from "node:path";
import { checkServersFile } from "../../clients/claude/check/configuration.js";
import { claudeClient } from "../../clients/claude/client.js";
import { checkMarketplace, forOwner } from "../../clients/claude/plugin/check-marketplace.js";
import { MARKETPLACE_MANIFEST, PLUGIN_MANIFEST } from "../../clients/claude/plugin/facts.js";
import { CLAUDE_PARTS, CONFIGURATION_PARTS, readLoneFile } from "../../clients/claude/read.js";
import { AGENTS_FOLDER } from "../../clients/registry.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { attempt, type Result } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { findFolders } from "../../fs/glob.js";
import { childOf, isWithin } from "../../fs/paths.js";
import { isHome, isProject } from "../../fs/project-root.js";
import type { Workspace } from "../../fs/workspace.js";
import { generatedIn } from "../../output/manifest.js";
import type { Fields } from "../../syntax/fields.js";
import { baseOfClientPath, checkOtherClients } from "./other-clients.js";

/** The files that were checked, and what was found. */
export type Checked = Result<string[]>;

/** Checks a whole project. It is given from outside, since it takes in the workflows too. */
export type CheckProject = (dir: string) => Promise<Checked>;

/**
 * Works out what each path is, and checks it. A file is checked as part of its project, `.claude/` or plugin, which is
 * read once.
 */
export class PathChecker {
  private readonly disk: Disk;
  private readonly results = new Map<string, Promise<Checked>>();
  /** The plugins that were checked with their marketplace, whose entry may add to their manifest. */
  private readonly listed = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly checkProject: CheckProject,
  ) {
    this.disk = workspace.disk;
  }

  async check(path: string): Promise<Checked> {
    if (!this.disk.stat(path)) return nothing(`there is no file or folder ${path}`);
    const checked =
      (await this.ofOtherClient(path)) ??
      (await this.asPart(path)) ??
      (await (this.disk.isFolder(path) ? this.folder(path) : this.file(path)));
    const empty = checked.value.length + checked.diagnostics.length === 0;
    return empty && this.disk.isFolder(path) && !this.within(path)
      ? nothing(`${path} holds no project, plugin, agent, skill or command`)
      : checked;
  }

  /** Undefined unless `path` is part of the set-up of a client other than Claude Code. */
  private async ofOtherClient(path: string): Promise<Checked | undefined> {
    const { disk } = this;
    const steps = ancestry(disk, path);
    const base = baseOfClientPath(disk, path, steps.slice(1));
    // A client's folder may hold a checkout or a plugin, which is checked as what it is.
    const isOwnRoot = (dir: string): boolean =>
      this.hasManifest(dir) || disk.isFolder(childOf(dir, ".claude")) || isProject(disk.absolute(dir));
    if (base === undefined || steps.slice(0, steps.indexOf(base)).some(isOwnRoot)) return undefined;
    const whole = await this.others(base);
    const inside = (file: string): boolean => isWithin(disk.absolute(path), disk.absolute(file));
    const value = whole.value.filter(inside);
    const diagnostics = whole.diagnostics.filter(({ file }) => file !== undefined && inside(file));
    // A skill may be Claude Code's too, through a link.
    const isShared = steps.some((dir) => nameOf(disk, dir) === AGENTS_FOLDER);
    if (value.length + diagnostics.length > 0) return { value, diagnostics };
    return isShared ? undefined : nothing(`${path} has nothing hand-written that a client loads`);
  }

  private others(dir: string): Promise<Checked> {
    return this.once(`others ${dir}`, () => checkOtherClients(this.workspace, dir));
  }

  /**
   * Checks the project or folder that holds `path`, and keeps what concerns `path`. Undefined when nothing holds it.
   */
  private async asPart(path: string): Promise<Checked | undefined> {
    const container = this.within(path);
    if (!container) return undefined;
    const { dir, project } = container;
    const whole = await this.once(`${project} ${dir}`, () => (project ? this.checkProject(dir) : this.client(dir)));
    const inside = (file: string): boolean => isWithin(this.disk.absolute(path), this.disk.absolute(file));
    // Keep errors in the config and those with no file: they may be why nothing else was found.
    const isRelevant = ({ file, severity }: Diagnostic): boolean =>
      file === undefined ||
      inside(file) ||
      (project && severity === "error" && /(?:^|\/)(?:config|lock)\.ya?ml$/.test(file));
    const part = { value: whole.value.filter(inside), diagnostics: whole.diagnostics.filter(isRelevant) };
    const inPart = (name: string): boolean =>
      isWithin(this.disk.absolute(childOf(dir, name)), this.disk.absolute(path));
    const belongs = project || [...CLAUDE_PARTS, ...CONFIGURATION_PARTS, "hooks"].some(inPart);
    return belongs || part.value.length + part.diagnostics.length > 0 ? part : undefined;
  }

  /** The project whose source `path` is, or else the .claude/, the plugin or the folder of prompts that holds it. */
  private within(path: string): { dir: string; project: boolean } | undefined {
    const { disk } = this;
    const steps = ancestry(disk, path);
    for (const [index, dir] of steps.slice(1).entries()) {
      const [name, next] = [steps[index], steps[index - 1]].map((step) => step && nameOf(disk, step));
      const source = name === ".claude-src" || name === "specs" || (name === ".claude" && next === "config.yaml");
      if (source && isProject(disk.absolute(dir))) return { dir, project: true };
    }
    // A folder of rules may hold one named `agents`, and is no root for that.
    const rules = steps.findIndex((dir) => nameOf(disk, dir) === "rules");
    const inRules = rules !== -1 && nameOf(disk, steps[rules + 1] ?? path) === ".claude";
    if (disk.isFolder(path) && !inRules && this.isRoot(path)) return undefined;
    const top = steps.slice(1).find((dir) => nameOf(disk, dir) === ".claude" || this.hasManifest(dir));
    const part = steps.findIndex((dir) => CLAUDE_PARTS.some((name) => name === nameOf(disk, dir)));
    const dir = top ?? (part === -1 ? undefined : steps[part + 1]);
    return dir === undefined ? undefined : { dir, project: false };
  }

  /** A folder, and every project, `.claude/` and plugin below it. */
  private async folder(dir: string): Promise<Checked> {
    const { disk } = this;
    const parts = await this.own(dir);
    const others = await this.beside(dir);
    // What lies below the home folder is no part of the user-wide set-up.
    if (parts.length + others.value.length > 0 && isHome(disk.absolute(dir))) return mergeChecked([...parts, others]);
    if (parts.length === 0 && this.holdsRoots(dir)) {
      for (const child of subfolders(disk, dir)) parts.push(await this.folder(child));
    } else {
      if (parts.length === 0) parts.push(this.client(dir));
      parts.push(...(await this.below(dir, isProject(disk.absolute(dir)))));
    }
    return mergeChecked([...parts, others, this.servers(dir)]);
  }

  /** The other clients' files in `dir`. A project's are checked with the project. */
  private async beside(dir: string): Promise<Checked> {
    return isProject(this.disk.absolute(dir)) ? mergeChecked([]) : this.others(dir);
  }

  /** What `dir` itself is: a project or a folder with a `.claude/`, and perhaps a plugin or a marketplace too. */
  private async own(dir: string): Promise<Checked[]> {
    const { disk } = this;
    const inner = childOf(dir, ".claude");
    const parts: Checked[] = [];
    if (isProject(disk.absolute(dir))) parts.push(await this.once(`true ${dir}`, () => this.checkProject(dir)));
    else if ([...CLAUDE_PARTS, ...CONFIGURATION_PARTS, "CLAUDE.md"].some((part) => disk.stat(`${inner}/${part}`)))
      parts.push(this.client(inner));
    if (this.hasManifest(dir) && !(this.listed.has(dir) && !disk.stat(childOf(dir, MARKETPLACE_MANIFEST))))
      parts.push(this.client(dir));
    return parts;
  }

  private async below(dir: string, inProject: boolean): Promise<Checked[]> {
    const { disk } = this;
    const parts: Checked[] = [];
    for (const child of subfolders(disk, dir)) {
      const market = childOf(child, MARKETPLACE_MANIFEST);
      // What a skill holds is its own material, and a built marketplace repeats the project's sources.
      if (disk.stat(childOf(child, "SKILL.md")) && !this.hasManifest(child)) continue;
      if (inProject && disk.stat(market) && generatedIn(disk, child)(market)) continue;
      const own = await this.own(child);
      if (own.length > 0) parts.push(...own, await this.beside(child), this.servers(child));
      parts.push(...(await this.below(child, inProject || isProject(disk.absolute(child)))));
    }
    return parts;
  }

  /** The .mcp.json in `dir`. A plugin's is checked with the plugin. */
  private servers(dir: string): Checked {
    const { disk } = this;
    const file = childOf(dir, ".mcp.json");
    if (!disk.stat(file) || disk.stat(childOf(dir, PLUGIN_MANIFEST)) || this.listed.has(dir)) return mergeChecked([]);
    // A plugin needs no manifest.
    const has = (name: string): boolean => disk.isFolder(childOf(dir, name));
    const inPlugin = CLAUDE_PARTS.some(has) && !has(".claude") && !isProject(disk.absolute(dir));
    return { value: [file], diagnostics: checkServersFile(disk.open(file), { inPlugin }) };
  }

  private file(file: string): Checked {
    if (nameOf(this.disk, file) === ".mcp.json") return this.servers(posix.dirname(file));
    if (!file.endsWith(".md")) return nothing(`${file} is not an agent, a skill, a command or a manifest`);
    return claudeClient.checkInstalled(this.workspace, readLoneFile(this.workspace, file));
  }

  /** A folder as the client reads it. For a marketplace, that takes in the plugins that lie in it. */
  private client(dir: string): Checked {
    const { workspace, disk } = this;
    const manifest = childOf(dir, MARKETPLACE_MANIFEST);
    const check = (folder: string, entry?: Fields): Checked =>
      claudeClient.checkInstalled(workspace, claudeClient.read(workspace, folder, { entry }));
    if (!disk.stat(manifest)) return check(dir);
    const { value: plugins, diagnostics } = checkMarketplace(workspace, dir);
    if (disk.stat(childOf(dir, PLUGIN_MANIFEST)) && !plugins.some((plugin) => plugin.dir === dir))
      plugins.push({ dir, entry: {} });
    for (const plugin of plugins) this.listed.add(plugin.dir);
    const all = mergeChecked([
      { value: [manifest], diagnostics },
      ...plugins.map(({ dir, entry }) => check(dir, entry)),
    ]);
    return { value: all.value, diagnostics: forOwner(workspace, dir, all.diagnostics) };
  }

  private hasManifest(dir: string): boolean {
    return [PLUGIN_MANIFEST, MARKETPLACE_MANIFEST].some((file) => this.disk.stat(childOf(dir, file)));
  }

  /** Whether a folder is a project, a plugin or a folder of prompts in its own right. */
  private isRoot(dir: string): boolean {
    const has = (name: string): boolean => this.disk.stat(childOf(dir, name)) !== undefined;
    if (nameOf(this.disk, dir) === ".claude" || this.hasManifest(dir) || isProject(this.disk.absolute(dir)))
      return true;
    return has(".claude") || (CLAUDE_PARTS.some(has) && !has("SKILL.md"));
  }

  /** Whether `dir` is only a folder of projects or plugins, each to be checked by itself. */
  private holdsRoots(dir: string): boolean {
    if (this.isRoot(dir) || this.disk.stat(childOf(dir, "SKILL.md"))) return false;
    return findFolders(this.disk, dir, "**/{.claude,.claude-src,.claude-plugin}", 5).length > 0;
  }

  private once(key: string, work: () => Checked | Promise<Checked>): Promise<Checked> {
    const result = this.results.get(key) ?? Promise.resolve(work());
    this.results.set(key, result);
    return result;
  }
}

export function mergeChecked(parts: Checked[]): Checked {
  return { value: parts.flatMap(({ value }) => value), diagnostics: parts.flatMap(({ diagnostics }) => diagnostics) };
}

function nothing(message: string): Checked {
  const help = "Name a project, a .claude/ folder, a plugin, a marketplace or one of their files.";
  return { value: [], diagnostics: [diagnostic("nothing-found", message, {}, help)] };
}

function nameOf(disk: Disk, path: string): string {
  return posix.basename(posix.normalize(disk.absolute(path).replaceAll("\\", "/")));
}

/** `path` and the folders above it, up to the top of its repository. */
function ancestry(disk: Disk, path: string): string[] {
  const parent = disk.relative(`${path}/..`);
  return parent === path || disk.stat(childOf(path, ".git")) ? [path] : [path, ...ancestry(disk, parent)];
}

function subfolders(disk: Disk, dir: string): string[] {
  // A folder that cannot be listed holds nothing that the client could load.
  return (attempt(() => disk.list(dir)).value ?? [])
    .filter(({ name, kind }) => kind === "folder" && !/^\.|^node_modules$/.test(name))
    .map(({ name }) => childOf(dir, name));
}
