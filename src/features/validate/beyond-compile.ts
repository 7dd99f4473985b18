import { claudeClient } from "../../clients/claude/client.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import type { Workspace } from "../../fs/workspace.js";
import type { Values } from "../../kinds/catalogue.js";
import type { Definition, Index } from "../../kinds/definition.js";
import { checkOwnCases } from "../../kinds/eval/own-cases.js";
import { generatedIn } from "../../output/manifest.js";
import { scopeOf } from "../../pipeline/build.js";
import { clientsOf } from "../../project/config.js";
import { loadProject, type Project } from "../../project/load.js";
import { type Resolution, resolveProject } from "../../project/resolve.js";
import { checkOtherClients } from "./other-clients.js";

/**
 * What a compile does not look at: the project's sources that its config leaves out, its skills taken together, and the
 * hand-written files of each client. The value is the files that a compile and this have checked between them.
 */
export async function checkBeyondCompile(workspace: Workspace): Promise<Result<string[]>> {
  // The compile has reported why a project does not load.
  const { value: project } = await loadProject(workspace);
  if (!project) return { value: [], diagnostics: [] };
  const resolution = resolveProject(project);
  const found = new Collector();
  const sources = found.take(checkOwnDefinitions(project, resolution));
  sources.push(...found.take(checkOwnCases(project.catalogue, resolution)));
  const handWritten = found.take(checkHandWritten(project, resolution));
  handWritten.push(...found.take(await checkOtherClients(project, ".", clientsOf(project.config))));
  return found.result([...sources, ...[project.disk.find(project.configFile.file)?.file ?? []].flat(), ...handWritten]);
}

function checkOwnDefinitions({ kinds, catalogue }: Project, { agents, used }: Resolution): Result<string[]> {
  const found = new Collector();
  // Skip the definitions that the compile has checked, since it sees them sanitized and rendered.
  const compiled = new Set<Definition>([
    ...agents.flatMap(({ chain }) => chain),
    ...(used.skills ?? []),
    ...(used.settings ?? []),
    ...(used.mcp ?? []),
  ]);
  const files = kinds.flatMap((kind) => {
    const index: Index<Definition> = catalogue[kind.key];
    return [...index.values()].flat().flatMap((definition) => {
      const checked = definition.layer.kind === "project" ? kind.check?.(definition) : undefined;
      if (checked && !compiled.has(definition)) found.add(definition.diagnostics, checked.diagnostics);
      return checked?.value ?? [];
    });
  });
  return found.result(files);
}

/** Generated agents are read too, since a hand-written one may clash with them. Their problems belong to their sources. */
function checkHandWritten(project: Project, planned: Values): Result<string[]> {
  const { dir } = scopeOf(project);
  const isGenerated = generatedIn(project.disk, dir);
  const folder = claudeClient.read(project, dir);
  const items = folder.items.filter(({ kind, file }) => kind === "agent" || !isGenerated(file));
  const { value: files, diagnostics } = claudeClient.checkInstalled(project, { ...folder, items }, planned);
  return {
    value: files.filter((file) => !isGenerated(file)),
    diagnostics: diagnostics.filter(({ file = "" }) => !isGenerated(file)),
  };
}
