import type { PluginSkill } from "../clients/claude/plugin/installed-skills.js";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { childOf } from "../fs/paths.js";
import { listTree } from "../fs/tree.js";
import type { Workspace } from "../fs/workspace.js";
import { findAgents } from "../kinds/agent/find.js";
import { findCommands } from "../kinds/command.js";
import type { Catalogue, Definition, Index, Layer, TemplateRoot } from "../kinds/definition.js";
import type { Found, LayerFolder } from "../kinds/layer.js";
import type { SkillDefinition } from "../kinds/skill/definition.js";
import { findHandWrittenSkills, findSkills } from "../kinds/skill/find.js";
import { findListedStacks, findStacks } from "../kinds/stack/find.js";
import { packageRoot } from "../package.js";

const PROJECT: LayerFolder = { layer: { kind: "project", name: "project" }, dir: ".claude-src" };
const BUILTIN: Layer = { kind: "builtin", name: "built-in" };

export const PROJECT_TEMPLATES = ".claude-src/agents/_templates";
const PARTS = ["agents", "skills", "commands", "stacks", "templates"];

/** A source that is on disk. `top` is its own folder, and `dir` the one within it that holds agents/ and the rest. */
export interface SourceFolder extends LayerFolder {
  top: string;
  /** The top of its repository, for a git source. */
  checkout?: string;
}

export interface Discovery {
  catalogue: Catalogue;
  /** Folders that hold sources, where no output may go. */
  sourceFolders: string[];
  diagnostics: Diagnostic[];
}

export interface Plugins {
  /** Of two with one id, the earlier wins. */
  skills: PluginSkill[];
  aboveBuiltins: boolean;
}

/** Finds everything in the project, its sources and the built-in library. */
export function discover(workspace: Workspace, sources: SourceFolder[], plugins?: Plugins): Discovery {
  const { disk } = workspace;
  const builtin: LayerFolder = { layer: BUILTIN, dir: disk.relative(packageRoot) };
  const lower = [...sources, builtin];
  const layers = [PROJECT, ...lower];
  const diagnostics: Diagnostic[] = [];
  const stacks = [
    findStacks(workspace, PROJECT),
    ...sources.flatMap((source) => [findStacks(workspace, source), findListedStacks(workspace, source, source.top)]),
    findStacks(workspace, builtin),
  ];
  const skills = [
    findSkills(workspace, PROJECT),
    findHandWrittenSkills(workspace),
    ...lower.map((folder) => findSkills(workspace, folder)),
  ];
  const catalogue: Catalogue = {
    agents: index(
      "agent",
      layers.map((folder) => findAgents(workspace, folder)),
      diagnostics,
    ),
    skills: index("skill", skills, diagnostics),
    commands: index(
      "command",
      layers.map((folder) => findCommands(workspace, folder)),
      diagnostics,
    ),
    stacks: index("stack", stacks, diagnostics),
    templates: findTemplates(workspace, sources, diagnostics),
    claudeMd: disk.find(".claude-src/CLAUDE.md.liquid") ?? disk.find(".claude-src/CLAUDE.md"),
  };
  if (plugins) addPluginSkills(catalogue.skills, plugins);
  const sourceFolders = [
    PROJECT.dir,
    ".claude/templates",
    "specs",
    ...sources.map(({ top }) => top),
    ...lower.flatMap(({ dir }) => PARTS.map((part) => childOf(dir, part))),
  ];
  return { catalogue, sourceFolders, diagnostics };
}

/** Each answers to `plugin:skill`, and to its bare id when no other layer does. */
function addPluginSkills(byId: Index<SkillDefinition>, { skills, aboveBuiltins }: Plugins): void {
  for (const skill of skills) {
    byId.set(skill.plugin.ref, [skill]);
    const known = byId.get(skill.id) ?? [];
    const builtin = aboveBuiltins ? known.findIndex(({ layer }) => layer === BUILTIN) : -1;
    known.splice(builtin === -1 ? known.length : builtin, 0, skill);
    byId.set(skill.id, known);
  }
}

/** The template roots, in the order in which they are searched. */
export function findTemplates(
  workspace: Workspace,
  sources: SourceFolder[],
  diagnostics: Diagnostic[],
): TemplateRoot[] {
  const { disk } = workspace;
  const roots: LayerFolder[] = [
    { layer: PROJECT.layer, dir: PROJECT_TEMPLATES },
    { layer: PROJECT.layer, dir: ".claude/templates" },
    ...sources.flatMap((source) =>
      ["agents/_templates", "templates"].map((part) => ({ ...source, dir: childOf(source.dir, part) })),
    ),
    { layer: BUILTIN, dir: childOf(disk.relative(packageRoot), "templates") },
  ];
  return roots.map(({ layer, dir, boundary }) => {
    const tree = listTree(workspace, dir, { boundary: boundary ?? dir });
    diagnostics.push(...tree.diagnostics);
    return { layer, files: new Map(tree.value.map((name) => [name, disk.open(`${dir}/${name}`)])) };
  });
}

function index<T extends Definition>(kind: string, scans: Found<T>[], diagnostics: Diagnostic[]): Index<T> {
  const byId: Index<T> = new Map();
  for (const scan of scans) {
    diagnostics.push(...scan.diagnostics);
    for (const definition of scan.definitions) {
      const { id, layer, source } = definition;
      const known = byId.get(id) ?? [];
      const duplicate = known.find((other) => other.layer === layer);
      if (!duplicate) {
        byId.set(id, [...known, definition]);
        continue;
      }
      const message = `the ${kind} "${id}" is defined twice: here and in ${duplicate.source.file}`;
      const fault = diagnostic("duplicate-id", message, source, "Rename or delete one of them.");
      duplicate.diagnostics = [...duplicate.diagnostics, fault];
    }
  }
  return byId;
}
