import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { readOnlyWorkspace } from "../../fs/workspace.js";
import type { ClientId } from "../../kinds/client-fields.js";
import { typedId, unknownId } from "../../kinds/lookup.js";
import type { JobResult } from "../../pipeline/job.js";
import { type Config, clientsOf, stacksOf } from "../../project/config.js";
import { readConfigFile } from "../../project/find-config.js";
import { openProject, type Project } from "../../project/load.js";
import { resolveProject } from "../../project/resolve.js";
import { copyOf } from "../../syntax/yaml-edit/patch.js";
import { chooseClients } from "./choices/clients.js";
import { sourceMatcher, sourcesOf } from "./choices/sources.js";
import { chooseStacks } from "./choices/team.js";
import { mapToSavedLines, type Revision, reviseConfig, saveProposal, tryProposal, unsavedFiles } from "./proposal.js";
import { layersOf } from "./source-effects.js";
import { starterConfig } from "./starter.js";

/** What a project starts from. */
export interface Start {
  stacks: string[];
  /** As the config will have it. */
  source?: string;
  /** Whether to take all that the source has. */
  includeAll?: boolean;
  /** Default: those that the config has. */
  clients?: ClientId[];
}

export interface Started extends JobResult {
  saved: boolean;
  clients: ClientId[];
  agents: string[];
  skills: number;
  commands: string[];
}

/** The folder as a project with the source. Throws a Failure when there is no such stack, or `init` has nothing to do there. */
export async function openForInit(root: string, { stacks: named, source }: Start): Promise<Project> {
  const saved = await openProject(readOnlyWorkspace(root));
  const { file, bytes } = readConfigFile(saved.disk);
  // A config with no stack, such as `import` writes, may still be given one.
  if (bytes && ((named.length === 0 && source === undefined) || stacksOf(saved.config).length > 0)) {
    const help = "Change it with `agentcc edit`, or build it with `agentcc compile`.";
    throw new Failure(diagnostic("config-exists", "this project is set up already", { file }, help));
  }
  const project = source === undefined ? saved : await openUnder(root, configFor(saved, { stacks: [], source }));
  const { stacks } = project.catalogue;
  const all = `The stacks are ${[...stacks.keys()].sort().join(", ")}.`;
  const unknown = named.filter((id) => !stacks.has(id));
  if (unknown.length > 0) throw new Failure(unknown.map((id) => unknownId("stack", typedId(id), stacks.keys(), all)));
  return project;
}

/** The stacks of one of the project's sources. Those that another of them extends come last. */
export function stacksIn(project: Project, source: string): { id: string; isBase: boolean }[] {
  const layers = layersOf(project, source);
  const own = [...project.catalogue.stacks.values()].flat().filter(({ layer }) => layers.includes(layer));
  const bases = new Set(own.flatMap(({ id, stack }) => [stack?.extends].flat().filter((base) => base !== id)));
  const ids = [...new Set(own.map(({ id }) => id))].sort();
  return ids.map((id) => ({ id, isBase: bases.has(id) })).sort((a, b) => Number(a.isBase) - Number(b.isBase));
}

/** Writes the config, or gives the one that is there a stack, and compiles. Writes nothing that would not compile. */
export async function startProject(root: string, start: Start, force?: boolean): Promise<Started> {
  const config = configFor(await openProject(readOnlyWorkspace(root)), start);
  const trial = await tryProposal({ root, config, force });
  if (!trial.ok) {
    const diagnostics = mapToSavedLines(config, trial.diagnostics);
    return { ...trial, files: [], diagnostics, saved: false, clients: [], agents: [], skills: 0, commands: [] };
  }
  const result = await saveProposal({ root, config, force });
  const project = await openProject(readOnlyWorkspace(root));
  const { used, commands, skills: resolved } = resolveProject(project);
  // A client may take a command as a skill, and each may have its own copy.
  const written = new Set(result.files.map(({ path }) => /\/skills\/([^/]+)\/SKILL\.md$/.exec(path)?.[1]));
  const skills = resolved.filter(({ id }) => written.has(id)).length;
  return {
    ...result,
    saved: true,
    clients: clientsOf(project.config),
    skills,
    agents: used.agents.map(({ id }) => id),
    commands: commands.map(({ id }) => id),
  };
}

function configFor(project: Project, { stacks, source, includeAll, clients }: Start): Revision {
  const original = readConfigFile(project.disk);
  const config: Config = copyOf(project.config);
  chooseStacks({ ...project, config }, stacks);
  if (clients) chooseClients(config, clients);
  if (source !== undefined) {
    const matches = sourceMatcher(project.disk.root, [source]);
    if (!(includeAll ? (config.sources ?? []) : sourcesOf(config)).some(matches))
      config.sources = [...(config.sources ?? []), source];
    if (includeAll)
      config.sources = config.sources?.map((entry) =>
        matches(entry) ? { ...(typeof entry === "string" ? { url: entry } : entry), include: "all" } : entry,
      );
  }
  // A config with only a `version` can be replaced by the commented starter without loss.
  const blank = /^\s*(?:version: 1\s*)?$/.test(original.text);
  return blank ? { original, text: starterConfig(config) } : reviseConfig(original, project.config, config);
}

/** The project under a config that is not saved, and whose lines therefore mean nothing to the user. */
function openUnder(root: string, config: Revision): Promise<Project> {
  return openProject(readOnlyWorkspace(root, unsavedFiles([config]))).catch((error: unknown) => {
    throw error instanceof Failure ? new Failure(mapToSavedLines(config, error.diagnostics)) : error;
  });
}
