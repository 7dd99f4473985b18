import { type Diagnostic, hasErrors } from "../diagnostics/diagnostic.js";
import { attempt, Collector, orFail, type Result } from "../diagnostics/result.js";
import { NO_CACHE } from "../fs/cache.js";
import { Disk } from "../fs/disk.js";
import type { UnsavedFile } from "../fs/overlay.js";
import { rebaseDiagnostic } from "../fs/rebase.js";
import type { SourceFile } from "../fs/source-file.js";
import type { Workspace } from "../fs/workspace.js";
import { type Catalogue, type LoadedKind, loadKinds } from "../kinds/catalogue.js";
import type { ClientId } from "../kinds/client-fields.js";
import type { Definition } from "../kinds/definition.js";
import type { KindContext } from "../kinds/kind.js";
import type { Config } from "./config.js";
import { findConfig } from "./find-config.js";
import { findCatalogue, type OuterLayers } from "./find-definitions.js";
import { findLayers, inheritConfig, type Layers } from "./inherit.js";
import { checkLayout } from "./layout.js";
import { checkPackage, findRoot, type Root } from "./packages.js";
import { availablePluginSkills } from "./plugin-skills.js";
import { bindTemplates } from "./render-sources.js";
import type { SourceOptions } from "./sources/find-sources.js";

/** A project with all that it can use. Nothing has been chosen or rendered yet. */
export interface Project extends Workspace, OuterLayers, Omit<Layers, "folders"> {
  /** For a package: the root of its monorepo, whose project has its paths from its own folder. */
  root?: Root & { project: Project };
  kinds: LoadedKind[];
  config: Config;
  configFile: SourceFile;
  catalogue: Catalogue;
  /** The client that its templates are bound for. Default: Claude Code. */
  client?: ClientId;
  /** What is wrong with the config and the layout. Each definition carries its own problems. */
  diagnostics: Diagnostic[];
}

/**
 * The load stage. The value is undefined when the config is invalid or a source cannot be fetched.
 * A package's root is loaded too, unless it is given as `loadedRoot`.
 */
export async function loadProject(
  workspace: Workspace,
  options: SourceOptions = {},
  loadedRoot?: Project,
): Promise<Result<Project | undefined>> {
  const found = new Collector();
  found.add(checkLayout(workspace.disk));
  if (hasErrors(found.diagnostics)) return found.result(undefined);
  const { config: written, source: configFile, diagnostics } = findConfig(workspace);
  found.add(diagnostics);
  const { value: root, diagnostics: ofRoot } = await loadRoot(workspace.disk, options, loadedRoot);
  found.add(ofRoot);
  if (!written || ofRoot.length > 0) return found.result(undefined);
  if (root) found.add(checkPackage(workspace.disk, root, written, configFile));
  const config = inheritConfig(written, root);
  const fetched = found.take(await findLayers(workspace, { config, configFile, root }, options, root?.project.pins));
  if (!fetched) return found.result(undefined);

  const { folders: sources, lock, lockFile, pins } = fetched;
  const skills = availablePluginSkills(workspace.disk, lock.pluginSkills);
  const layers = { sources, plugins: { skills, aboveBuiltins: config.installMode === "plugin" } };
  const kinds = await loadKinds();
  const catalogue = bindTemplates({
    ...workspace,
    kinds,
    sources,
    config,
    configFile,
    catalogue: found.take(findCatalogue(workspace, kinds, layers)),
  });
  return found.result({
    ...workspace,
    ...layers,
    kinds,
    config,
    configFile,
    catalogue,
    root,
    lock,
    lockFile,
    pins,
    diagnostics: found.diagnostics,
  });
}

/** The diagnostics say why there is a root that does not load. Its warnings are for its own build. */
async function loadRoot(disk: Disk, { pinnedOnly }: SourceOptions, loaded?: Project): Promise<Result<Project["root"]>> {
  const { value: root, diagnostics } = attempt(() => findRoot(disk));
  if (!root) return { value: undefined, diagnostics };
  if (loaded) return { value: { ...root, project: loaded }, diagnostics };
  const above = disk.at(root.dir);
  const { value: project, diagnostics: why } = await loadProject({ disk: above, cache: NO_CACHE }, { pinnedOnly });
  if (project) return { value: { ...root, project }, diagnostics };
  return { value: undefined, diagnostics: why.map((entry) => rebaseDiagnostic(above, disk, entry)) };
}

/** Like `loadProject`, but throws a Failure when the project does not load. */
export async function openProject(workspace: Workspace, options?: SourceOptions, root?: Project): Promise<Project> {
  return orFail(await loadProject(workspace, options, root));
}

/** The project with unsaved definitions laid over it. Its config and its sources stay, so nothing is fetched. */
export function withUnsaved(project: Project, unsaved: UnsavedFile[]): Project {
  const workspace = { disk: new Disk(project.disk.root, unsaved), cache: project.cache };
  const { value: catalogue } = findCatalogue(workspace, project.kinds, project);
  return withConfig({ ...project, ...workspace, catalogue }, project.config);
}

/** The project under another config with the same sources, whose variables its templates then get. */
export function withConfig(project: Project, config: Config): Project {
  return { ...project, config, catalogue: bindTemplates({ ...project, config }) };
}

/** What a kind needs in order to describe or copy one of its definitions. */
export function kindContext({ disk, cache, catalogue }: Project, { key }: LoadedKind): KindContext<Definition> {
  return { disk, cache, index: catalogue[key] };
}
