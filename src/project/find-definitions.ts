import { handWrittenSkills } from "../clients/claude/hand-written.js";
import type { PluginSkill } from "../clients/claude/plugin/installed-skills.js";
import { diagnostic, type Place } from "../diagnostics/diagnostic.js";
import { Collector, type Result } from "../diagnostics/result.js";
import type { Disk } from "../fs/disk.js";
import { childOf } from "../fs/paths.js";
import type { SourceFile } from "../fs/source-file.js";
import type { Workspace } from "../fs/workspace.js";
import type { Catalogue, LoadedKind } from "../kinds/catalogue.js";
import type { Definition, Index, Layer } from "../kinds/definition.js";
import type { Kind } from "../kinds/kind.js";
import { type LayerFolder, SOURCES } from "../kinds/layer.js";
import { lazyIndex } from "../kinds/lazy-index.js";
import { DEFINITION_FOLDERS, type KindName, keyOfKind, nounOf } from "../kinds/registry.js";
import type { SkillDefinition } from "../kinds/skill/definition.js";
import { packageRoot } from "../package.js";
import type { Config } from "./config.js";

const PROJECT: LayerFolder = { layer: { kind: "project", name: "project" }, dir: SOURCES };
const BUILTIN: Layer = { kind: "builtin", name: "built-in" };

/** A source that is on disk. `top` is its own folder, and `dir` the one within it that holds agents/ and the rest. */
export interface SourceFolder extends LayerFolder {
  top: string;
  /** The top of its repository, for a git source. */
  checkout?: string;
  /** The name of its source. The plugins of a marketplace share it, and each has a layer of its own. */
  sourceName: string;
  pack?: Pack;
}

/** A source with `include: all`. */
export interface Pack {
  name: string;
  /** Its own, which is empty if it has none. */
  config: Config;
  configFile: SourceFile;
  /** Set in a package for a pack of the root's. The client gets its parts from there. */
  onlyVars?: true;
  /** Where the project asks for it. */
  place(): Place;
}

/** The layers between the project and the built-in library, and below it. */
export interface OuterLayers {
  sources: SourceFolder[];
  /** Of two skills with one id, the earlier wins. */
  plugins?: { skills: PluginSkill[]; aboveBuiltins: boolean };
}

/** Finds every definition of every kind, in the project, its outer layers and the built-in library. */
export function findCatalogue(
  workspace: Workspace,
  kinds: LoadedKind[],
  { sources, plugins }: OuterLayers,
): Result<Catalogue> {
  const found = new Collector();
  const indexes = kinds.map((kind) => {
    if (kind.foundOnDemand) return [kind.key, lazyIndex(() => findIndex(workspace, kind.name, kind, sources))];
    const handWritten = kind.name === "skill" ? handWrittenSkills(workspace) : [];
    return [kind.key, found.take(findIndex(workspace, kind.name, kind, sources, handWritten))];
  });
  const catalogue: Catalogue = Object.fromEntries(indexes);
  if (plugins) addPluginSkills(catalogue.skills, plugins);
  return found.result(catalogue);
}

/** Finds the definitions of one kind. `handWritten` ones rank just below the project's. */
export function findIndex<D extends Definition>(
  workspace: Workspace,
  name: KindName,
  kind: Kind<D>,
  sources: SourceFolder[],
  handWritten: D[] = [],
): Result<Index<D>> {
  const found = new Collector();
  const index: Index<D> = new Map();
  const inLayer = (folder: LayerFolder): D[] => {
    const paths = folder.pluginPaths?.[keyOfKind(name)];
    if (paths && folder.at === undefined) {
      // A manifest may name both a folder and something in it.
      const all = paths.flatMap((at) => inLayer({ ...folder, at }));
      return [...new Map(all.toReversed().map((one) => [one.source.file, one])).values()].reverse();
    }
    const { value, diagnostics } = kind.find(workspace, folder);
    if (!kind.optionalInSources || folder === PROJECT) found.add(diagnostics);
    else if (diagnostics.length > 0) index.unread = [...(index.unread ?? []), ...diagnostics];
    return value;
  };
  for (const definition of [
    inLayer(PROJECT),
    handWritten,
    ...lowerLayers(workspace.disk, sources).map(inLayer),
  ].flat()) {
    const { id, layer, source } = definition;
    const known = index.get(id) ?? [];
    const duplicate = !kind.allowsRepeats && known.find((other) => other.layer === layer);
    if (!duplicate) {
      index.set(id, [...known, definition]);
      continue;
    }
    const message = `the ${nounOf(name)} "${id}" is defined twice: here and in ${duplicate.source.file}`;
    const problem = diagnostic("duplicate-id", message, source, "Rename or delete one of them.");
    duplicate.diagnostics = [...duplicate.diagnostics, problem];
  }
  return found.result(index);
}

/** The folders that hold sources, where no output may go. */
export function sourceFoldersOf({ disk, sources }: { disk: Disk; sources: SourceFolder[] }): string[] {
  return [
    SOURCES,
    ".claude/templates",
    "specs",
    ...sources.map(({ top }) => top),
    ...lowerLayers(disk, sources).flatMap(({ dir }) =>
      [...DEFINITION_FOLDERS, "templates"].map((name) => childOf(dir, name)),
    ),
  ];
}

function lowerLayers(disk: Disk, sources: SourceFolder[]): LayerFolder[] {
  return [...sources, { layer: BUILTIN, dir: disk.relative(packageRoot) }];
}

/** Each answers to `plugin:skill`, and to its bare id when no other layer does. */
function addPluginSkills(
  byId: Index<SkillDefinition>,
  { skills, aboveBuiltins }: NonNullable<OuterLayers["plugins"]>,
): void {
  for (const skill of skills) {
    byId.set(skill.plugin.ref, [skill]);
    const known = byId.get(skill.id) ?? [];
    const builtin = aboveBuiltins ? known.findIndex(({ layer }) => layer === BUILTIN) : -1;
    known.splice(builtin === -1 ? known.length : builtin, 0, skill);
    byId.set(skill.id, known);
  }
}
