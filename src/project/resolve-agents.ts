import { diagnostic, type Place } from "../diagnostics/diagnostic.js";
import { Collector, type Result } from "../diagnostics/result.js";
import { didYouMean } from "../diagnostics/suggest.js";
import type { AgentDefinition } from "../kinds/agent/definition.js";
import { mergeAgent } from "../kinds/agent/merge.js";
import { type ResolvedAgent, resolveAgentSkills } from "../kinds/agent/skills.js";
import { type IdReference, lookUp } from "../kinds/lookup.js";
import type { SkillResolver } from "../kinds/skill/resolver.js";
import { assignmentsOf, EVERY_AGENT } from "../kinds/stack/assignments.js";
import { placesIn } from "../syntax/frontmatter.js";
import { type Selectable, selectDefinitions } from "./select.js";
import { exclusionsFor, keptSkills } from "./select-skills.js";
import { includedIds, type Team } from "./team.js";

/** The agents that the project has: by default its team's and its `own`, less those that `stack` sets to null. */
export function chooseAgents(project: Selectable, team: Team, own: IdReference[]): Result<AgentDefinition[]> {
  const { config, configFile, catalogue } = project;
  const found = new Collector();
  const keysOf = (mapping: object | undefined, ...path: string[]): IdReference[] =>
    Object.keys(mapping ?? {}).map((id) => ({ id, place: (): Place => placesIn(configFile)([...path, id], "key") }));
  const named = [...keysOf(config.overrides, "overrides"), ...keysOf(config.exclude?.skillsOf, "exclude", "skillsOf")];
  for (const reference of [...team.configured, ...named])
    if (reference.id !== EVERY_AGENT) found.take(lookUp("agent", catalogue.agents, reference));
  const removed = new Set(team.configured.flatMap(({ id }) => (team.members.has(id) ? [] : id)));
  const defaults = [...team.members.values(), ...own].filter(({ id }) => !removed.has(id) && id !== EVERY_AGENT);
  const included = includedIds(team, "agents").filter(({ id }) => team.members.has(id));
  return found.result(found.take(selectDefinitions(project, "agent", { defaults, included })) as AgentDefinition[]);
}

/** Those of the `chosen` agents that a command named. All of them if it named none. */
export function narrowAgents(
  { catalogue }: Selectable,
  team: Team,
  chosen: AgentDefinition[],
  named: string[] | undefined,
): Result<AgentDefinition[]> {
  if (!named) return { value: chosen, diagnostics: [] };
  const ids = chosen.map(({ id }) => id);
  const diagnostics = named.flatMap((id) => {
    const exists = catalogue.agents.has(id);
    // A broken stack might have brought any agent that exists.
    if (ids.includes(id) || (exists && team.broken)) return [];
    const help = exists
      ? `Run \`agentcc add agent ${id}\` first.`
      : didYouMean(id, ids, "`agentcc list agents` shows them all.");
    return diagnostic("unknown-agent", `this project has no agent named "${id}"`, {}, help);
  });
  return { value: chosen.filter(({ id }) => named.includes(id)), diagnostics };
}

/** One agent with the config's overrides and defaults, and its skills. */
export function resolveAgent(
  { config, configFile, catalogue }: Selectable,
  definition: AgentDefinition,
  team: Team,
  resolver: SkillResolver,
): Result<ResolvedAgent | undefined> {
  const { id } = definition;
  const found = new Collector();
  const pack = team.included.get("agents")?.get(id);
  const overrides = [{ config, configFile }, ...(pack ? [pack] : [])].flatMap(({ config, configFile: source }) =>
    [id, EVERY_AGENT].flatMap((key) => {
      const fields = config.overrides?.[key];
      return fields ? { fields, source, path: ["overrides", key] } : [];
    }),
  );
  const agent = found.take(mergeAgent(catalogue.agents, definition, overrides));
  const assignments = keptSkills(assignmentsOf(team.members, id), exclusionsFor(config, id), resolver);
  if (!agent) {
    // Its skills are checked all the same, so that one run reports everything.
    for (const assignment of assignments) resolver.use(assignment);
    return found.result(undefined);
  }
  const { maxTokens: own, sanitize = config.sanitize ?? pack?.config.sanitize } = agent.settings;
  const tokens = own ?? config.maxTokens;
  const place = (): Place => (own === undefined ? placesIn(configFile)(["maxTokens"]) : agent.placeOf("maxTokens"));
  const { skills, unknownSkills } = found.take(
    resolveAgentSkills(agent, assignments, config.preload ?? pack?.config.preload, resolver),
  );
  agent.settings.sanitize = sanitize;
  return found.result(
    Object.assign(agent, { skills, unknownSkills, budget: tokens === undefined ? undefined : { tokens, place } }),
  );
}
