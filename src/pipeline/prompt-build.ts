import { agentPath } from "../clients/claude/emit.js";
import { CLAUDE_FOLDER } from "../clients/claude/facts.js";
import type { Output } from "../clients/client.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { Collector } from "../diagnostics/result.js";
import { applyRules } from "../diagnostics/rules.js";
import type { Disk } from "../fs/disk.js";
import { checkCopiesIgnored } from "../fs/git-ignore.js";
import type { Workspace } from "../fs/workspace.js";
import type { Definition } from "../kinds/definition.js";
import { keyOfKind } from "../kinds/registry.js";
import type { SkillDefinition } from "../kinds/skill/definition.js";
import { checkFlattenedLinks } from "../kinds/skill/links.js";
import type { Artifact } from "../output/artifact.js";
import { outputFile } from "../output/artifact.js";
import type { Plan } from "../output/plan.js";
import { clientsOf, rulesOf } from "../project/config.js";
import { sourceFoldersOf } from "../project/find-definitions.js";
import { ROOT_LAYER } from "../project/inherit.js";
import { loadProject, type Project } from "../project/load.js";
import type { Resolution } from "../project/resolve.js";
import { exactLock, mergedLock, usedPluginSkills } from "../project/wanted-lock.js";
import { announceArrivals, asClaudes } from "./announce.js";
import { type Build, build, scopeOf } from "./build.js";
import { foldersOf } from "./client-folders.js";
import { saveBuild } from "./edits/save.js";
import type { FolderBuild } from "./job.js";
import { failedBuild, type JobBuild } from "./job.js";
import { mayBeOfUnusedSource } from "./passed-over.js";
import { PrivateFiles } from "./private-files.js";
import type { PromptOptions } from "./prompt-options.js";

/** A source or a hand-written shared file, of the project or of its root. */
const IN_PROJECT = /^(?:\.\.\/)*(?:\.claude(?:-src)?\/|\.mcp\.json$)/;

/** The files that `agentcc compile` wants in the output folder `dir`. */
export async function buildPrompts(workspace: Workspace, dir: string, options: PromptOptions): Promise<JobBuild> {
  const { value: project, diagnostics: notLoaded } = await loadProject(workspace, options);
  if (!project) return failedBuild(notLoaded);
  const { agents, only, onProgress } = options;
  const built = build(project, { scope: scopeOf(project, dir), agents, onProgress });
  const keepPins = project.root !== undefined || (project.config.packages ?? []).length > 0;
  return buildLoaded(project, built, dir, { agents, only, keepPins });
}

interface Share extends Pick<PromptOptions, "agents" | "only"> {
  /** Set when the lock also holds the pins of packages that are not being built. */
  keepPins: boolean;
}

/** What a job needs to know of a project's build. */
export async function buildLoaded(project: Project, built: Build, dir: string, options: Share): Promise<JobBuild> {
  const { agents, only, keepPins } = options;
  const workspace: Workspace = project;
  const scope = scopeOf(project, dir);
  const { resolution, canWrite, diagnostics } = built;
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
  const found = new Collector();
  const { own, others, outputs } = found.take(await foldersOf(project, built, scope, local));
  // Another client's folder has been given only the agents that were asked for, each with the guards that it needs.
  const isWanted = (folder: string, path: string): boolean => (folder === dir || only ? isAskedFor(path) : true);
  const announce = (plan: Plan): Diagnostic[] => announceArrivals(project, withoutRoot(project, built), plan);
  // With Claude Code on, its own folder has said it all.
  const announceBeside = clientsOf(project.config).includes("claude")
    ? undefined
    : (plan: Plan) => announce(asClaudes(plan, built));
  const narrowed = ({ dir: folder, files, entries }: FolderBuild): FolderBuild => ({
    dir: folder,
    files: files
      .filter(({ path }) => isWanted(folder, path))
      .map((file): Artifact => (local.has(file.origin) ? { ...file, local: true } : file)),
    entries: only || (partial && folder === dir) ? [] : entries,
    mayPrune: (path) => (folder !== dir || canWrite(path)) && isAskedFor(path) && !isMisnamed(path),
    announce: folder === dir ? announce : announceBeside,
  });
  const [main, beside] = [narrowed(own), others.map(narrowed)];
  // What is in this clone alone must not fail `--strict` here and pass elsewhere.
  const links = copied.flatMap((skill) => checkFlattenedLinks(workspace, skill));
  const isLocal = ({ file = "" }: Diagnostic): boolean => local.has(file);
  return {
    ...main,
    beside,
    diagnostics: [...diagnostics, ...found.diagnostics, ...links.filter((entry) => !isLocal(entry))],
    notes: [...links.filter(isLocal), ...checkCopiesIgnored(project.disk, [main, ...beside].flatMap(copiesIn))],
    forEdits: () => (!partial && scope.type === "project" ? saveBuild(built, outputs, dir, local) : undefined),
    rules: rulesOf(project.config),
    partial,
    locks:
      partial || keepPins ? mergedLock(project, usedPluginSkills(project, resolution)) : exactLock(project, resolution),
    sourceFolders: [...sourceFoldersOf(project), ...(scope.inPlace ? [] : [`${CLAUDE_FOLDER}/skills`])],
  };
}

/** The files and entries that would publish a source which git ignores. */
function copiesIn({ dir, files, entries = [] }: FolderBuild): { from: string; to: string }[] {
  const merged = new Map(entries.map(({ origin, file }) => [origin, outputFile(dir, file)]));
  return [
    ...files.flatMap((file) => (file.local ? { from: file.origin, to: `${dir}/${file.path}` } : [])),
    ...[...merged].flatMap(([from, to]) => (IN_PROJECT.test(from) ? { from, to } : [])),
  ];
}

/** What the root wrote is the repository's own, and no arrival from a source. */
function withoutRoot({ catalogue, root }: Project, built: Build): Build {
  if (!root) return built;
  const isRoots = ({ kind, id }: Output): boolean => catalogue[keyOfKind(kind)].get(id)?.[0]?.layer === ROOT_LAYER;
  return { ...built, outputs: built.outputs.filter((output) => !isRoots(output)) };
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
function askedFor(resolution: Resolution, { agents, only }: Share): (path: string) => boolean {
  const built =
    agents &&
    new Set([
      ...resolution.agents.map(({ id }) => agentPath(id)),
      ...resolution.skills.map(({ id }) => `skills/${id}`),
    ]);
  return (path) => (!only || path.startsWith(`${only}/`)) && (!built || built.has(path.split("/", 2).join("/")));
}
