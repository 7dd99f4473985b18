// Each choice changes `project.config` as little as it can, and not at all when it already holds.
import { type ProjectSources, resolveProject } from "../../../project/resolve.js";
import { addId, dropIds, prune, put, valueAt } from "./lists.js";

export function stackOf({ config }: ProjectSources): string | undefined {
  return config.extends ?? (typeof config.stack === "string" ? config.stack : undefined);
}

export function agentsOf(project: ProjectSources): string[] {
  return resolveProject(project, { agents: [] }).chosen.map(({ id }) => id);
}

export function commandsOf(project: ProjectSources): string[] {
  return resolveProject(project).commands.map(({ id }) => id);
}

export function chooseStack({ config }: ProjectSources, id: string | undefined): void {
  const named = typeof config.stack === "string";
  if (named) config.stack = id;
  if (!named || config.extends !== undefined) config.extends = id;
}

export function chooseAgent(project: ProjectSources, id: string, wanted: boolean): void {
  const { config } = project;
  const has = (): boolean => agentsOf(project).includes(id);
  const given = valueAt(config, ["stack", id]);
  if (wanted && given === null && !has()) prune(config, ["stack", id]);
  if (!project.catalogue.agents.has(id))
    for (const path of [["stack"], ["overrides"], ["exclude", "skillsOf"]]) prune(config, [...path, id]);
  // The skills and overrides of an agent that goes are kept for its return.
  if (!wanted && given && Object.keys(given).length === 0) prune(config, ["stack", id]);
  select(project, "agents", id, wanted, has);
}

export function chooseCommand(project: ProjectSources, id: string, wanted: boolean): void {
  select(project, "commands", id, wanted, () => commandsOf(project).includes(id));
}

/** Undefined goes back to the agent's own. */
export function chooseModel({ config }: ProjectSources, agent: string, model: string | undefined): void {
  if (model === undefined) prune(config, ["overrides", agent, "model"]);
  else put(config, ["overrides", agent, "model"], model);
}

/** A config that lists them all is edited there. Any other says only how it differs from its stack. */
function select(
  { config, catalogue }: ProjectSources,
  key: "agents" | "commands",
  id: string,
  wanted: boolean,
  has: () => boolean,
): void {
  const matches = (other: string): boolean => other.replaceAll("/", ":") === id;
  if (wanted || !catalogue[key].has(id)) dropIds(config, ["exclude", key], matches);
  if (!wanted) for (const path of [[key], ["include", key]]) dropIds(config, path, matches);
  if (has() !== wanted) addId(config, wanted ? (config[key] ? [key] : ["include", key]) : ["exclude", key], id);
}
