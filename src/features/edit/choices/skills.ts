import { isGlob } from "../../../fs/glob.js";
import { typedId } from "../../../kinds/lookup.js";
import { SkillResolver } from "../../../kinds/skill/resolver.js";
import { type Assignment, assignmentsOf } from "../../../kinds/stack/assignments.js";
import type { SkillEntry } from "../../../kinds/stack/schema.js";
import type { Config } from "../../../project/config.js";
import type { Project } from "../../../project/load.js";
import { resolveProject } from "../../../project/resolve.js";
import { exclusionsFor, keptSkills } from "../../../project/select-skills.js";
import { resolveTeam, type Team } from "../../../project/team.js";
import { idsAt, isMapping, valueAt } from "../../../syntax/fields.js";
import { addId, dropIds, type Matches, prune, put } from "./lists.js";
import { agentsOf } from "./team.js";

export type SkillUse = "off" | "dynamic" | "preloaded";

/** A category in the config replaces the stack's category of that name, so added skills get one of their own. */
const ADDED = "added";
const EXCLUDED = ["exclude", "skills"];
const withheldFrom = (agent: string): string[] => ["exclude", "skillsOf", agent];

/** Gives a skill to one of the project's agents, or removes it. Without `use`, a skill that it has is left as it is. */
export function chooseSkill(project: Project, agent: string, id: string, use?: SkillUse): void {
  const { config } = project;
  const matches = namesOf(project, id);
  const resolver = new SkillResolver(project.catalogue.skills, project.cache);
  // What a glob takes from the stack's skills counts as never given, since an entry in the config brings it back.
  const given = (to: string, from = config): Assignment[] => {
    const all = assignmentsOf(teamOf(project, from).members, to).filter((entry) => matches(entry.id));
    return keptSkills(all, exclusionsFor(config, to).filter(isGlob), resolver);
  };
  const withhold = (from: string): void => {
    for (const { id: name } of given(from))
      if (!idsAt(config, withheldFrom(from)).includes(name)) addId(config, withheldFrom(from), name);
  };
  const excluded = idsAt(config, EXCLUDED).some(matches);
  if (use === "off") {
    if (excluded) return;
    dropEntries(project, agent, matches);
    withhold(agent);
    return;
  }

  dropIds(config, withheldFrom(agent), matches);
  if (excluded) {
    dropIds(config, EXCLUDED, matches);
    for (const other of agentsOf(project)) if (other !== agent) withhold(other);
  }
  const preloaded = use === "preloaded";
  const [current] = given(agent);
  if (current && (use === undefined || current.preloaded === preloaded)) return;
  const entry = (name: string, rest: object = {}): SkillEntry => {
    const fields = JSON.parse(JSON.stringify({ id: name, ...rest, preloaded: preloaded || undefined }));
    return Object.keys(fields).length === 1 ? name : fields;
  };
  if (!current || current.stack !== undefined) {
    addEntry(project, agent, entry(current?.id ?? id, { usage: current?.usage }));
    return;
  }
  const [inherited] = given(agent, stackAlone(config));
  if (current.category === ADDED && inherited?.preloaded === preloaded && inherited.usage === current.usage)
    dropEntries(project, agent, matches);
  else
    for (const [path, entries] of listsOf(config, agent).filter(([, list]) => list.map(idOf).some(matches))) {
      const changed = entries.map((old) =>
        matches(idOf(old)) ? entry(idOf(old), typeof old === "object" ? old : {}) : old,
      );
      put(config, path, Array.isArray(valueAt(config, path)) || path.length === 2 ? changed : changed[0]);
    }
}

/** Ships a skill whether or not an agent has it, or takes it out of the whole project. */
export function shipSkill(project: Project, id: string, wanted: boolean): void {
  const { config } = project;
  const matches = namesOf(project, id);
  if (wanted) {
    dropIds(config, EXCLUDED, matches);
    if (!isShipped(project, id)) addId(config, config.skills ? ["skills"] : ["include", "skills"], id);
    return;
  }
  for (const agent of Object.keys(isMapping(config.stack) ? config.stack : {})) dropEntries(project, agent, matches);
  for (const agent of Object.keys(config.exclude?.skillsOf ?? {})) dropIds(config, withheldFrom(agent), matches);
  for (const path of [["skills"], ["include", "skills"]]) dropIds(config, path, matches);
  if (!isKnownSkill(project, id)) dropIds(config, EXCLUDED, matches);
  const { agents, skills } = resolveProject(project);
  const names = [
    ...agents.flatMap((agent) => agent.skills.flatMap(({ assignment }) => assignment?.id ?? [])),
    ...skills.map((skill) => skill.id),
  ];
  for (const name of new Set(names.filter(matches)))
    if (!idsAt(config, EXCLUDED).includes(name)) addId(config, EXCLUDED, name);
}

export function isShipped(project: Project, id: string): boolean {
  const matches = namesOf(project, id);
  return resolveProject(project).skills.some((skill) => matches(skill.id));
}

export function isKnownSkill({ catalogue, cache }: Project, id: string): boolean {
  return new SkillResolver(catalogue.skills, cache).has(id);
}

/** A skill may also go by the name in its frontmatter, or as `plugin:skill`. */
export function namesOf({ catalogue, cache }: Project, id: string): Matches {
  const resolver = new SkillResolver(catalogue.skills, cache);
  const find = (name: string): unknown => resolver.has(name) && resolver.use(typedId(name));
  const skill = find(id);
  return (name) => name === id || (Boolean(skill) && find(name) === skill);
}

function teamOf(project: Project, config: Config): Team {
  return resolveTeam({ ...project, config }).value;
}

function stackAlone(config: Config): Config {
  return isMapping(config.stack) ? { ...config, stack: undefined } : config;
}

function idOf(entry: SkillEntry): string {
  return typeof entry === "string" ? entry : entry.id;
}

/** The config's own entries for an agent: one list, or one for each category. */
function listsOf(config: Config, agent: string): [path: string[], entries: SkillEntry[]][] {
  const path = ["stack", agent];
  const given = valueAt(config, path);
  const paths = isMapping(given) ? Object.keys(given).map((category) => [...path, category]) : [path];
  return paths.map((at) => [at, [valueAt(config, at) ?? []].flat() as SkillEntry[]]);
}

function inheritedCategories(project: Project, agent: string): Map<string, unknown> {
  return teamOf(project, stackAlone(project.config)).members.get(agent)?.categories ?? new Map();
}

function addEntry(project: Project, agent: string, entry: SkillEntry): void {
  const { config } = project;
  if (typeof config.stack === "string") config.extends = config.stack;
  const given = valueAt(config, ["stack", agent]);
  const path = ["stack", agent];
  if (!given || isMapping(given)) {
    const inherited = inheritedCategories(project, agent);
    // `null` removed all of the stack's categories. Keep them removed.
    if (given === null) for (const hidden of inherited.keys()) put(config, [...path, hidden], null);
    let category = ADDED;
    for (let count = 2; inherited.has(category); count++) category = `${ADDED}-${count}`;
    path.push(category);
  }
  put(config, path, [...[valueAt(config, path) ?? []].flat(), entry]);
}

function dropEntries(project: Project, agent: string, matches: Matches): void {
  const { config } = project;
  for (const [path, entries] of listsOf(config, agent)) {
    const rest = entries.filter((entry) => !matches(idOf(entry)));
    if (rest.length === entries.length) continue;
    // An empty list is kept if it overrides a category of the stack.
    if (rest.length > 0 || inheritedCategories(project, agent).has(path[2] ?? "")) {
      put(config, path, rest);
      continue;
    }
    const member = agentsOf(project).includes(agent);
    prune(config, path);
    // The removed entry may have been the only thing that included the agent.
    if (member && !agentsOf(project).includes(agent)) put(config, ["stack", agent], path.length > 2 ? {} : []);
  }
}
