import { type Checked, checkFolder } from "../../clients/claude/check/folder.js";
import { checkCopied, type Listed } from "../../clients/claude/check/skill-file.js";
import { readClientFolder } from "../../clients/claude/read.js";
import { Failure } from "../../diagnostics/diagnostic.js";
import type { Workspace } from "../../fs/workspace.js";
import type { Definition, Index } from "../../kinds/definition.js";
import { readManifest } from "../../output/manifest.js";
import { DEFAULT_OUTPUT } from "../../pipeline/prompt-options.js";
import { loadProject, type Project } from "../../project/load.js";
import { resolveProject, yieldsToSkill } from "../../project/resolve.js";
import { checkAgentSource } from "./definitions.js";

/**
 * What a compile does not look at: the project's sources that its config leaves out, its skills taken together,
 * and the hand-written files of .claude/. Empty when the project cannot be opened, which a compile reports.
 */
export async function checkBeyondCompile(workspace: Workspace): Promise<Checked> {
  const project = await loadProject(workspace).catch((error: unknown) => {
    if (!(error instanceof Failure)) throw error;
  });
  if (!project) return { files: [], diagnostics: [] };
  const { agents, skills, commands, stacks, claudeMd } = project.catalogue;
  const resolution = resolveProject(project);
  const compiled = new Set(resolution.agents.flatMap(({ chain }) => chain));
  const diagnostics = [
    ...own(agents).flatMap((agent) => (compiled.has(agent) ? [] : checkAgentSource(agent))),
    ...[...own(skills), ...own(commands), ...own(stacks)].flatMap((definition) => definition.diagnostics),
  ];
  for (const { source } of [...own(skills), ...own(commands)])
    if (!source.file.endsWith(".liquid")) diagnostics.push(...checkCopied(source).diagnostics);

  // Read again, since the client sees nothing of what metadata.yaml adds.
  const shipped = [
    ...resolution.skills.flatMap(({ definition }) => (definition.plugin ? [] : definition)),
    ...resolution.commands.filter((command) => !yieldsToSkill(command, resolution.skills)),
  ];
  const planned = shipped.flatMap(({ id, source }): Listed[] => {
    const info = checkCopied(source).value;
    return info ? [{ id, info, source }] : [];
  });
  const handWritten = checkHandWritten(project, planned);
  const sources = [
    ...[agents, skills, commands, stacks].flatMap((index) => own<Definition>(index).map(({ source }) => source)),
    ...own(agents).flatMap(({ partials }) => Object.values(partials)),
    ...[claudeMd ?? [], project.disk.find(project.configFile.file) ?? []].flat(),
  ];
  return {
    files: [...sources.map(({ file }) => file), ...handWritten.files],
    diagnostics: [...diagnostics, ...handWritten.diagnostics],
  };
}

function own<T extends Definition>(index: Index<T>): T[] {
  return [...index.values()].flat().filter(({ layer }) => layer.kind === "project");
}

/** Generated agents are read too, since a hand-written one may clash with them, but their problems belong to their sources. */
function checkHandWritten(project: Project, planned: Listed[]): Checked {
  const owned = new Set(
    [...readManifest(project.disk, DEFAULT_OUTPUT).manifest.files.keys()].map((path) => `${DEFAULT_OUTPUT}/${path}`),
  );
  const folder = readClientFolder(project, DEFAULT_OUTPUT);
  const skills = folder.skills.filter(({ dir }) => !owned.has(`${dir}/SKILL.md`));
  const commands = folder.commands.filter(({ file }) => !owned.has(file));
  const { files, diagnostics } = checkFolder(project, { ...folder, skills, commands }, planned);
  return {
    files: files.filter((file) => !owned.has(file)),
    diagnostics: diagnostics.filter(({ file = "" }) => !owned.has(file)),
  };
}
