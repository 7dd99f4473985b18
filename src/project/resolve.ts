import { type Diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { Collector, orFail } from "../diagnostics/result.js";
import type { ResolvedAgent } from "../kinds/agent/skills.js";
import { noValues, type Values } from "../kinds/catalogue.js";
import type { Definition } from "../kinds/definition.js";
import { INSTRUCTIONS_ID } from "../kinds/instructions.js";
import { type IdReference, lookUp, typedId, unknownId } from "../kinds/lookup.js";
import type { KindKey } from "../kinds/registry.js";
import { SkillResolver } from "../kinds/skill/resolver.js";
import { assignmentsOf } from "../kinds/stack/assignments.js";
import type { Config } from "./config.js";
import { linkSkills } from "./link-skills.js";
import { chooseAgents, narrowAgents, resolveAgent } from "./resolve-agents.js";
import { resolveListed } from "./resolve-listed.js";
import { idsInLayer, type Selectable } from "./select.js";
import { checkExcludedSkills, unassignedSkills } from "./select-skills.js";
import { includedIds, resolveTeam, type Team } from "./team.js";

/** What the project asks for, with every id turned into its definition. */
export interface Resolution extends Values {
  team: Team;
  /** Set when the option `agents` left the rest of the project out. */
  partial?: boolean;
  /**
   * The definitions that the config asks for, by kind, with agents that are broken or that the option `agents` leaves
   * out. Absent for a kind that is not chosen, such as templates.
   */
  used: { [Key in KindKey]?: Definition[] } & { agents: Definition[] };
  diagnostics: Diagnostic[];
}

export interface ResolveOptions {
  /** Only these agents and their skills. */
  agents?: string[];
  /** All but the other agents. `skills` names all that the whole project ships, since those agents may bring some. */
  slice?: { agents: string[]; skills: string[] };
  /** Ship every hand-written skill, because the output is not the folder they are in. */
  allHandWritten?: boolean;
  /** Leave out the project's own definitions and its packs', unless something names them. */
  withoutOwn?: boolean;
}

/** The resolve stage. */
export function resolveProject(project: Selectable, options: ResolveOptions = {}): Resolution {
  const { catalogue, cache } = project;
  const found = new Collector();
  const team = found.take(resolveTeam(project, options.withoutOwn));
  const own = (key: KindKey): IdReference[] => (options.withoutOwn ? [] : idsInLayer(catalogue[key], "project"));

  const resolver = new SkillResolver(catalogue.skills, cache);
  for (const id of options.slice?.skills ?? []) resolver.use(typedId(id));
  const chosen = found.take(chooseAgents(project, team, own("agents")));
  const agents = found
    .take(narrowAgents(project, team, chosen, options.agents ?? options.slice?.agents))
    .flatMap((definition) => found.take(resolveAgent(project, definition, team, resolver)) ?? []);
  const resolution: Resolution = {
    ...noValues(),
    team,
    partial: options.agents !== undefined,
    agents,
    used: { agents: chosen, stacks: team.stacks },
    diagnostics: found.diagnostics,
  };

  if (!options.agents) {
    const handWritten = options.allHandWritten ? idsInLayer(catalogue.skills, "hand-written") : [];
    const defaults = [...own("skills"), ...handWritten, ...includedIds(team, "skills")];
    for (const reference of found.take(unassignedSkills(project, defaults, resolver))) resolver.use(reference);
    found.add(checkUnusedSkillIds(project, team, chosen, resolver));

    // The packs' come first, the lowest-ranking one's before the others.
    const instructions = options.withoutOwn ? [] : (catalogue.instructions.get(INSTRUCTIONS_ID)?.toReversed() ?? []);
    const prompts = [
      ...agents.flatMap(({ chain }) => chain),
      ...resolver.used.map(({ definition }) => definition),
      ...instructions,
    ];
    const { used, values } = found.take(resolveListed(project, team, own, prompts));
    Object.assign(resolution, values);
    Object.assign(resolution.used, used);
    const parts = [
      ...team.stacks.flatMap(({ claudeMd }) => claudeMd ?? []),
      ...instructions.map(({ source }) => source),
    ];
    if (parts.length > 0) resolution.instructions = [{ id: INSTRUCTIONS_ID, parts }];
  }
  resolution.skills = resolver.used;
  resolution.used.skills = resolution.skills.map(({ definition }) => definition);
  // A build of some agents must give their skills the bytes that a whole one does.
  const whole = (): Resolution =>
    options.agents ? resolveProject(project, { ...options, agents: undefined }) : resolution;
  linkSkills(project, team, resolution.skills, () => whole().used.skills ?? []);
  found.add(resolver.diagnostics);
  return resolution;
}

/** Any agent of the catalogue, as the project would compile it. Throws a Failure when it is unknown or too broken. */
export function resolveOneAgent(project: Selectable, id: string): { agent: ResolvedAgent; resolution: Resolution } {
  orFail(lookUp("agent", project.catalogue.agents, typedId(id)));
  const exclude = project.config.exclude && { ...project.config.exclude, agents: undefined };
  const config: Config = { ...project.config, agents: [id], include: undefined, exclude };
  const resolution = resolveProject({ ...project, config }, { agents: [id] });
  const [agent] = resolution.agents;
  if (!agent) throw new Failure(resolution.diagnostics);
  return { agent, resolution };
}

/** The config may name skills that reach no agent, and those must exist too. */
function checkUnusedSkillIds(
  project: Selectable,
  team: Team,
  chosen: Definition[],
  resolver: SkillResolver,
): Diagnostic[] {
  const chosenIds = new Set(chosen.map(({ id }) => id));
  const unused = team.configured.flatMap(({ id }) => (chosenIds.has(id) ? [] : assignmentsOf(team.members, id)));
  const assigned = (): string[] =>
    [...team.members.keys()].flatMap((id) => assignmentsOf(team.members, id)).map(({ id }) => id);
  return [
    ...unused.flatMap((reference) => (resolver.has(reference.id) ? [] : unknownId("skill", reference, resolver.ids()))),
    ...checkExcludedSkills(project, assigned, resolver),
  ];
}
