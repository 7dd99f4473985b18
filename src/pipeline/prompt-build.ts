import { findNamesakes } from "../clients/claude/name-clashes.js";
import type { Workspace } from "../fs/workspace.js";
import { loadProject } from "../project/load.js";
import { type Resolution, resolveProject } from "../project/resolve.js";
import { exactLock, mergedLock, usedPluginSkills } from "../project/wanted-lock.js";
import { compileResolution } from "./build.js";
import type { Build } from "./job.js";
import { DEFAULT_OUTPUT, type PromptOptions } from "./prompt-options.js";

/** discover → resolve → sanitize → render → validate. */
export async function buildPrompts(workspace: Workspace, dir: string, options: PromptOptions): Promise<Build> {
  const project = await loadProject(workspace, options);
  const inPlace = workspace.disk.real(dir) === workspace.disk.real(DEFAULT_OUTPUT);
  const resolution = resolveProject(project, { agents: options.agents, allHandWritten: !inPlace });
  const { files, diagnostics } = await compileResolution(project, resolution, { inPlace }, options.onProgress);
  const covers = coverage(resolution, options);
  return {
    files: covers ? files.filter(({ path }) => covers(path)) : files,
    diagnostics: [...project.diagnostics, ...diagnostics, ...findNamesakes(workspace, dir, files)],
    rules: project.config.rules,
    covers,
    locks: covers ? mergedLock(project, usedPluginSkills(project, resolution)) : exactLock(project, resolution),
    sourceFolders: inPlace ? project.sourceFolders : [...project.sourceFolders, ".claude/skills"],
  };
}

/** A partial compile speaks only for what it built, and prunes nothing else. */
function coverage(resolution: Resolution, { agents, only }: PromptOptions): Build["covers"] {
  if (!agents && !only) return undefined;
  const built = new Set([
    ...resolution.agents.map(({ id }) => `agents/${id}.md`),
    ...resolution.skills.map(({ id }) => `skills/${id}`),
  ]);
  return (path) => (!only || path.startsWith(`${only}/`)) && (!agents || built.has(path.split("/", 2).join("/")));
}
