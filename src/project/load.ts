import { type Diagnostic, hasErrors } from "../diagnostics/diagnostic.js";
import { Collector, orFail, type Result } from "../diagnostics/result.js";
import { Disk } from "../fs/disk.js";
import type { UnsavedFile } from "../fs/overlay.js";
import type { SourceFile } from "../fs/source-file.js";
import type { Workspace } from "../fs/workspace.js";
import { type Catalogue, type LoadedKind, loadKinds } from "../kinds/catalogue.js";
import type { Definition } from "../kinds/definition.js";
import type { KindContext } from "../kinds/kind.js";
import type { Config } from "./config.js";
import { findConfig } from "./find-config.js";
import { findCatalogue, type OuterLayers } from "./find-definitions.js";
import { checkLayout } from "./layout.js";
import { availablePluginSkills } from "./plugin-skills.js";
import { bindTemplates } from "./render-sources.js";
import { type FoundSources, findSources, type SourceOptions } from "./sources/find-sources.js";

/** A project with all that it can use. Nothing has been chosen or rendered yet. */
export interface Project extends Workspace, OuterLayers, Pick<FoundSources, "lock" | "pins"> {
  kinds: LoadedKind[];
  config: Config;
  configFile: SourceFile;
  catalogue: Catalogue;
  /** What is wrong with the config and the layout. Each definition carries its own problems. */
  diagnostics: Diagnostic[];
}

/** The load stage. The value is undefined when the config is invalid or a source cannot be fetched. */
export async function loadProject(
  workspace: Workspace,
  options: SourceOptions = {},
): Promise<Result<Project | undefined>> {
  const found = new Collector();
  found.add(checkLayout(workspace.disk));
  if (hasErrors(found.diagnostics)) return found.result(undefined);
  const { config, source: configFile, diagnostics } = findConfig(workspace);
  found.add(diagnostics);
  const fetched = config && found.take(await findSources(workspace, config, configFile, options));
  if (!config || !fetched) return found.result(undefined);

  const { folders: sources, lock, pins } = fetched;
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
    lock,
    pins,
    diagnostics: found.diagnostics,
  });
}

/** Like `loadProject`, but throws a Failure when the project does not load. */
export async function openProject(workspace: Workspace, options?: SourceOptions): Promise<Project> {
  return orFail(await loadProject(workspace, options));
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
