import { compare } from "../diagnostics/compare.js";
import { type Diagnostic, diagnostic, type Place } from "../diagnostics/diagnostic.js";
import { didYouMean } from "../diagnostics/suggest.js";
import type { Cache } from "../fs/cache.js";
import type { SourceFile } from "../fs/source-file.js";
import { type MergedAgent, mergeAgent } from "../kinds/agent/merge.js";
import { type AgentSkill, resolveAgentSkills } from "../kinds/agent/skills.js";
import type { Catalogue, Definition, Index, Layer } from "../kinds/definition.js";
import { type IdReference, type Kind, lookUp, unknownId } from "../kinds/lookup.js";
import { type ResolvedSkill, SkillResolver } from "../kinds/skill/resolver.js";
import { placesIn } from "../syntax/frontmatter.js";
import type { Config } from "./config.js";
import { assignmentsOf, idReferences, resolveTeam, type Team } from "./team.js";

/** A project as discovery found it. */
export interface ProjectSources {
  config: Config;
  configFile: SourceFile;
  catalogue: Catalogue;
  cache: Cache;
}

export interface ResolvedAgent extends MergedAgent {
  skills: AgentSkill[];
}

/** What the project asks for, with every id turned into its definition. */
export interface Resolution {
  team: Team;
  /** Every agent that the config asks for, with those that are broken or that `agents` leaves out. */
  chosen: Definition[];
  agents: ResolvedAgent[];
  skills: ResolvedSkill[];
  commands: Definition[];
  /** The parts of CLAUDE.md: each stack's, base first, then the project's. */
  instructions: SourceFile[];
  diagnostics: Diagnostic[];
}

export interface ResolveOptions {
  /** Only these agents and their skills. */
  agents?: string[];
  /** Ship every hand-written skill, because the output is not the folder they are in. */
  allHandWritten?: boolean;
}

export function resolveProject(project: ProjectSources, options: ResolveOptions = {}): Resolution {
  const { config, configFile, catalogue, cache } = project;
  const diagnostics: Diagnostic[] = [];
  const listed = (...path: string[]): IdReference[] => {
    const ids = path.reduce<unknown>((value, key) => (value as Record<string, unknown> | undefined)?.[key], config);
    return idReferences(ids as string[] | undefined, configFile, path);
  };
  const team = resolveTeam(catalogue.stacks, config, configFile, diagnostics);
  const resolver = new SkillResolver(catalogue.skills, cache, diagnostics);

  const removed = team.configured.filter(({ id }) => !team.members.has(id));
  const keysOf = (mapping: object | undefined, ...path: string[]): IdReference[] =>
    Object.keys(mapping ?? {}).map((id) => ({ id, place: (): Place => placesIn(configFile)([...path, id], "key") }));
  const withheld = new Map(Object.entries(config.exclude?.skillsOf ?? {}));
  const named = [...keysOf(config.overrides, "overrides"), ...keysOf(config.exclude?.skillsOf, "exclude", "skillsOf")];
  for (const reference of [...team.configured, ...named]) lookUp("agent", catalogue.agents, reference, diagnostics);
  const defaults = [...team.members.values(), ...ownedBy(catalogue.agents, "project")].filter(
    ({ id }) => !removed.some((gone) => gone.id === id),
  );
  const chosen = select(
    "agent",
    catalogue.agents,
    [...(config.agents ? listed("agents") : defaults), ...listed("include", "agents")],
    listed("exclude", "agents"),
    diagnostics,
  );

  const excluded = config.exclude?.skills;
  // A broken stack might have brought any agent that exists.
  const asked = options.agents?.filter(
    (id) => !team.broken || !catalogue.agents.has(id) || chosen.some((other) => other.id === id),
  );
  const agents = narrow(chosen, asked, catalogue, diagnostics).flatMap((definition): ResolvedAgent[] => {
    const { id } = definition;
    const fields = config.overrides?.[id];
    const override = fields ? { fields, source: configFile, path: ["overrides", id] } : undefined;
    const agent = mergeAgent(catalogue.agents, definition, override, diagnostics);
    const assignments = assignmentsOf(team.members.get(id)).filter(
      (given) => !resolver.isAmong(given.id, excluded) && !resolver.isAmong(given.id, withheld.get(id)),
    );
    if (agent)
      return [{ ...agent, skills: resolveAgentSkills(agent, assignments, config.preload, resolver, diagnostics) }];
    for (const assignment of assignments) resolver.take(assignment);
    return [];
  });
  if (options.agents)
    return { team, chosen, agents, skills: resolver.used, commands: [], instructions: [], diagnostics };

  const chosenIds = new Set(chosen.map(({ id }) => id));
  const idle = team.configured
    .filter(({ id }) => !chosenIds.has(id))
    .flatMap(({ id }) => assignmentsOf(team.members.get(id)));
  const taken = [...withheld.keys()].flatMap((id) => listed("exclude", "skillsOf", id));
  for (const reference of [...idle, ...listed("exclude", "skills"), ...taken]) {
    if (!resolver.has(reference.id)) diagnostics.push(unknownId("skill", reference, resolver.ids()));
  }
  const own = [
    ...ownedBy(catalogue.skills, "project"),
    ...(options.allHandWritten ? ownedBy(catalogue.skills, "hand-written") : []),
  ];
  for (const reference of [...own, ...listed("skills"), ...listed("include", "skills")]) {
    if (!resolver.isAmong(reference.id, excluded)) resolver.take(reference);
  }

  const commands = select(
    "command",
    catalogue.commands,
    [
      ...(config.commands ? listed("commands") : [...team.commands, ...ownedBy(catalogue.commands, "project")]),
      ...listed("include", "commands"),
    ].map(commandId),
    listed("exclude", "commands").map(commandId),
    diagnostics,
  );
  diagnostics.push(...hiddenCommands(commands, resolver.used));
  const instructions = [...team.stacks.map((stack) => stack.claudeMd), catalogue.claudeMd].filter(
    (part) => part !== undefined,
  );
  return { team, chosen, agents, skills: resolver.used, commands, instructions, diagnostics };
}

/** Skills and commands share one set of names in Claude Code, where the skill wins. */
function hiddenCommands(commands: Definition[], skills: ResolvedSkill[]): Diagnostic[] {
  return commands.flatMap((command) => {
    const { id, source } = command;
    const skill = skills.find((other) => other.id === id && !other.definition.plugin);
    if (!skill || yieldsToSkill(command, skills)) return [];
    const message = `Claude Code does not load this file: ${skill.definition.source.file} is "${id}" too`;
    const help = `Rename one of them, or run \`agentcc remove command ${id}\`.`;
    return { ...diagnostic("not-loaded", message, { file: source.file }, help), severity: "warning" };
  });
}

/** A built-in command with the id of a built-in skill is a short form of it, so nothing is lost when the skill wins. */
export function yieldsToSkill({ id, layer }: Definition, skills: ResolvedSkill[]): boolean {
  return layer.kind === "builtin" && skills.some((skill) => skill.id === id && skill.definition.layer === layer);
}

function ownedBy(index: Index<Definition>, kind: Layer["kind"]): IdReference[] {
  return [...index].flatMap(([id, [first]]) => (first?.layer.kind === kind ? { id, place: () => first.source } : []));
}

function commandId({ id, place }: IdReference): IdReference {
  return { id: id.replaceAll("/", ":"), place };
}

/** The definitions of `wanted`, less `unwanted`, sorted by id. Every id in either must exist. */
function select<T extends Definition>(
  kind: Kind,
  index: Index<T>,
  wanted: IdReference[],
  unwanted: IdReference[],
  into: Diagnostic[],
): T[] {
  for (const reference of unwanted) lookUp(kind, index, reference, into);
  const dropped = new Set(unwanted.map(({ id }) => id));
  const found = wanted.flatMap((reference) =>
    dropped.has(reference.id) ? [] : (lookUp(kind, index, reference, into) ?? []),
  );
  return [...new Set(found)].sort((a, b) => compare(a.id, b.id));
}

function narrow<T extends Definition>(
  chosen: T[],
  named: string[] | undefined,
  catalogue: Catalogue,
  into: Diagnostic[],
): T[] {
  if (!named) return chosen;
  const ids = chosen.map(({ id }) => id);
  for (const id of named.filter((name) => !ids.includes(name))) {
    const help = catalogue.agents.has(id)
      ? `Run \`agentcc add agent ${id}\` first.`
      : didYouMean(id, ids, "`agentcc list agents` shows them all.");
    into.push(diagnostic("unknown-agent", `this project has no agent named "${id}"`, {}, help));
  }
  return chosen.filter(({ id }) => named.includes(id));
}
