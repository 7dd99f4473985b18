import { agentPath } from "../clients/claude/emit.js";
import { CLAUDE_FOLDER } from "../clients/claude/facts.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { applyRules } from "../diagnostics/rules.js";
import type { Disk } from "../fs/disk.js";
import { checkCopiesIgnored } from "../fs/git-ignore.js";
import type { Workspace } from "../fs/workspace.js";
import type { Definition } from "../kinds/definition.js";
import { SOURCES } from "../kinds/layer.js";
import type { SkillDefinition } from "../kinds/skill/definition.js";
import { checkFlattenedLinks } from "../kinds/skill/links.js";
import type { Artifact } from "../output/artifact.js";
import { outputFile } from "../output/artifact.js";
import { rulesOf } from "../project/config.js";
import { sourceFoldersOf } from "../project/find-definitions.js";
import { loadProject } from "../project/load.js";
import type { Resolution } from "../project/resolve.js";
import { exactLock, mergedLock, usedPluginSkills } from "../project/wanted-lock.js";
import { announceArrivals } from "./announce.js";
import { build, projectScope } from "./build.js";
import { failedBuild, type JobBuild } from "./job.js";
import { mayBeOfUnusedSource } from "./passed-over.js";
import { PrivateFiles } from "./private-files.js";
import type { PromptOptions } from "./prompt-options.js";

/** The files that `agentcc compile` wants in the output folder `dir`. */
export async function buildPrompts(workspace: Workspace, dir: string, options: PromptOptions): Promise<JobBuild> {
  const { value: project, diagnostics: notLoaded } = await loadProject(workspace, options);
  if (!project) return failedBuild(notLoaded);
  const { agents, only, onProgress } = options;
  const scope = projectScope(project.disk, dir);
  const built = build(project, { scope, agents, onProgress });
  const { resolution, artifacts, entries, canWrite, diagnostics } = built;
  const partial = Boolean(agents || only);
  const isMisnamed = mayBeOfUnusedSource(workspace, applyRules(diagnostics, rulesOf(project.config)));
  const isAskedFor = askedFor(resolution, options);
  const copied = resolution.skills.flatMap(({ definition }) =>
    definition.plugin || (scope.inPlace && definition.layer.kind === "hand-written") ? [] : definition,
  );
  const local = localSources(project.disk, copied, [
    ...resolution.agents.map(({ chain }) => chain[0]),
    ...resolution.commands,
    ...resolution.rules,
    ...resolution.outputStyles,
    ...resolution.scripts,
  ]);
  const files = artifacts.map((file): Artifact => (local.has(file.origin) ? { ...file, local: true } : file));
  // What is in this clone alone must not fail `--strict` here and pass elsewhere.
  const links = copied.flatMap((skill) => checkFlattenedLinks(workspace, skill));
  const localCopies = files.flatMap((file) => (file.local ? { from: file.origin, to: `${dir}/${file.path}` } : []));
  const merged = new Map(entries.map(({ origin, file }) => [origin, { from: origin, to: outputFile(dir, file) }]));
  const isLocal = ({ file = "" }: Diagnostic): boolean => local.has(file);
  return {
    files: partial ? files.filter(({ path }) => isAskedFor(path)) : files,
    entries: partial ? [] : entries,
    announce: (plan) => announceArrivals(project, built, plan),
    diagnostics: [...diagnostics, ...links.filter((entry) => !isLocal(entry))],
    notes: [
      ...links.filter(isLocal),
      ...checkCopiesIgnored(project.disk, [
        ...localCopies,
        ...[...merged.values()].filter(({ from }) => from.startsWith(`${SOURCES}/`)),
      ]),
    ],
    rules: rulesOf(project.config),
    mayPrune: (path) => canWrite(path) && isAskedFor(path) && !isMisnamed(path),
    partial,
    locks: partial ? mergedLock(project, usedPluginSkills(project, resolution)) : exactLock(project, resolution),
    sourceFolders: [...sourceFoldersOf(project), ...(scope.inPlace ? [] : [`${CLAUDE_FOLDER}/skills`])],
  };
}

/** The sources that other clones do not have. */
function localSources(disk: Disk, skills: SkillDefinition[], others: Definition[]): Set<string> {
  const finder = new PrivateFiles(disk);
  return new Set([
    ...others.flatMap((definition) => (finder.isPersonal(definition) ? definition.source.file : [])),
    ...skills.flatMap((skill) => {
      const { files, personal } = finder.of(skill);
      if (!personal && files.size === 0) return [];
      return [...skill.files].flatMap(([name, { file }]) => (personal || files.has(name) ? file : []));
    }),
  ]);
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
