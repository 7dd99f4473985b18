import { type Diagnostic, Failure, hasErrors } from "../diagnostics/diagnostic.js";
import type { Workspace } from "../fs/workspace.js";
import { findConfig } from "./find-config.js";
import { discover } from "./find-definitions.js";
import { checkLayout } from "./layout.js";
import { availablePluginSkills } from "./plugin-skills.js";
import type { ProjectSources } from "./resolve.js";
import { type FoundSources, findSources, type SourceOptions } from "./sources/find-sources.js";

export interface Project extends ProjectSources, Workspace, Pick<FoundSources, "lock" | "pins"> {
  sources: FoundSources["folders"];
  sourceFolders: string[];
  /** What is wrong with the config and the layout. Each definition carries its own. */
  diagnostics: Diagnostic[];
}

/** The discover stage. Throws a Failure when the config is invalid or a source cannot be had. */
export async function loadProject(workspace: Workspace, options: SourceOptions = {}): Promise<Project> {
  const layout = checkLayout(workspace.disk);
  if (hasErrors(layout)) throw new Failure(layout);
  const { config, source: configFile, diagnostics } = findConfig(workspace);
  if (!config) throw new Failure(diagnostics);
  const { folders, lock, pins, diagnostics: ofSources } = await findSources(workspace, config, configFile, options);
  const found = discover(workspace, folders, {
    skills: availablePluginSkills(workspace.disk, lock.pluginSkills),
    aboveBuiltins: config.installMode === "plugin",
  });
  return {
    ...workspace,
    ...found,
    config,
    configFile,
    sources: folders,
    lock,
    pins,
    diagnostics: [...layout, ...diagnostics, ...ofSources, ...found.diagnostics],
  };
}
