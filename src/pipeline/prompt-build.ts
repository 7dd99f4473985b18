import { agentPath } from "../clients/claude/emit.js";
import { CLAUDE_FOLDER } from "../clients/claude/facts.js";
import type { Workspace } from "../fs/workspace.js";
import { sourceFoldersOf } from "../project/find-definitions.js";
import { loadProject } from "../project/load.js";
import type { Resolution } from "../project/resolve.js";
import { exactLock, mergedLock, usedPluginSkills } from "../project/wanted-lock.js";
import { build, projectScope } from "./build.js";
import { failedBuild, type JobBuild } from "./job.js";
import type { PromptOptions } from "./prompt-options.js";

/** The files that `agentcc compile` wants in the output folder `dir`. */
export async function buildPrompts(workspace: Workspace, dir: string, options: PromptOptions): Promise<JobBuild> {
  const { value: project, diagnostics: notLoaded } = await loadProject(workspace, options);
  if (!project) return failedBuild(notLoaded);
  const { agents, only, onProgress } = options;
  const scope = projectScope(project.disk, dir);
  const { resolution, artifacts, canWrite, diagnostics } = build(project, { scope, agents, onProgress });
  const partial = Boolean(agents || only);
  const isAskedFor = askedFor(resolution, options);
  return {
    files: partial ? artifacts.filter(({ path }) => isAskedFor(path)) : artifacts,
    diagnostics,
    rules: project.config.rules,
    mayPrune: (path) => canWrite(path) && isAskedFor(path),
    partial,
    locks: partial ? mergedLock(project, usedPluginSkills(project, resolution)) : exactLock(project, resolution),
    sourceFolders: [...sourceFoldersOf(project), ...(scope.inPlace ? [] : [`${CLAUDE_FOLDER}/skills`])],
  };
}

/** A compile of some agents, or of one folder, leaves every other path as it is. */
function askedFor(resolution: Resolution, { agents, only }: PromptOptions): (path: string) => boolean {
  const built =
    agents &&
    new Set([
      ...resolution.agents.map(({ id }) => agentPath(id)),
      ...resolution.skills.map(({ id }) => `skills/${id}`),
    ]);
  return (path) => (!only || path.startsWith(`${only}/`)) && (!built || built.has(path.split("/", 2).join("/")));
}
