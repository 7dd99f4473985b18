// Each function changes `project.config` as little as it can, and not at all when the choice is in effect already.

import { isDeepStrictEqual } from "node:util";
import { kindNamed } from "../../../kinds/catalogue.js";
import { type KindName, keyOfKind } from "../../../kinds/registry.js";
import { fullListKey, stacksOf } from "../../../project/config.js";
import type { Project } from "../../../project/load.js";
import { resolveProject } from "../../../project/resolve.js";
import { valueAt } from "../../../syntax/fields.js";
import { addId, dropIds, prune, put } from "./lists.js";

export function agentsOf(project: Project): string[] {
  return resolveProject(project, { agents: [] }).used.agents.map(({ id }) => id);
}

/** The ids of one kind that the project compiles. */
export function idsOf(project: Project, kind: KindName): string[] {
  if (kind === "agent") return agentsOf(project);
  return (resolveProject(project).used[keyOfKind(kind)] ?? []).map(({ id }) => id);
}

export function chooseStacks({ config }: Project, ids: string[]): void {
  if (isDeepStrictEqual(ids, stacksOf(config))) return;
  const [only, another] = ids;
  // `stack` can name only one.
  const named = typeof config.stack === "string";
  if (named) config.stack = another ? undefined : only;
  if (!named || another || config.extends !== undefined)
    config.extends = another || (only && Array.isArray(config.extends)) ? [...ids] : only;
}

/** Puts a definition into the project, or takes it out. A skill has `shipSkill` instead. */
export function chooseDefinition(project: Project, kind: KindName, id: string, wanted: boolean): void {
  const { config, catalogue } = project;
  const { key, normalizeId = (other) => other } = kindNamed(project.kinds, kind);
  const has = (): boolean => idsOf(project, kind).includes(id);
  if (kind === "agent") tidyAgentKeys(project, id, wanted);
  // If the config has a full list, edit that. Otherwise use `include` and `exclude`.
  const fullList = fullListKey(key);
  const list = fullList && config[fullList] ? [fullList] : ["include", key];
  const matches = (other: string): boolean => normalizeId(other) === id;
  if (wanted || !catalogue[key].has(id)) dropIds(config, ["exclude", key], matches);
  if (!wanted) for (const path of [list, ["include", key]]) dropIds(config, path, matches);
  if (has() !== wanted) addId(config, wanted ? list : ["exclude", key], id);
}

/** An agent is also named under `stack`, `overrides` and `exclude.skillsOf`. */
function tidyAgentKeys(project: Project, id: string, wanted: boolean): void {
  const { config } = project;
  const given = valueAt(config, ["stack", id]);
  if (wanted && given === null && !agentsOf(project).includes(id)) prune(config, ["stack", id]);
  if (!project.catalogue.agents.has(id))
    for (const path of [["stack"], ["overrides"], ["exclude", "skillsOf"]]) prune(config, [...path, id]);
  // A removed agent's skills and overrides are kept, in case it is added again.
  if (!wanted && given && Object.keys(given).length === 0) prune(config, ["stack", id]);
}

/** Undefined goes back to the agent's own. */
export function chooseModel({ config }: Project, agent: string, model: string | undefined): void {
  if (model === undefined) prune(config, ["overrides", agent, "model"]);
  else put(config, ["overrides", agent, "model"], model);
}
