import { type Diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { lookUp } from "../kinds/lookup.js";
import type { Config } from "./config.js";
import { type ProjectSources, type Resolution, type ResolvedAgent, resolveProject } from "./resolve.js";

/** Any agent of the catalogue, as the project would compile it. Throws a Failure when it is unknown or too broken. */
export function resolveOneAgent(project: ProjectSources, id: string): { agent: ResolvedAgent; resolution: Resolution } {
  const unknown: Diagnostic[] = [];
  if (!lookUp("agent", project.catalogue.agents, { id, place: () => ({}) }, unknown)) throw new Failure(unknown);
  const exclude = { ...project.config.exclude, agents: undefined };
  const config: Config = { ...project.config, agents: [id], include: undefined, exclude };
  const resolution = resolveProject({ ...project, config }, { agents: [id] });
  const [agent] = resolution.agents;
  if (!agent) throw new Failure(resolution.diagnostics);
  return { agent, resolution };
}
