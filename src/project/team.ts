import { Collector, type Result } from "../diagnostics/result.js";
import type { Layer } from "../kinds/definition.js";
import { basesFirst, type IdReference, idReferences, lookUp, oneOrMoreIds } from "../kinds/lookup.js";
import { type KindKey, LISTED_KINDS } from "../kinds/registry.js";
import { mergeAssignments, type TeamMember } from "../kinds/stack/assignments.js";
import type { StackDefinition } from "../kinds/stack/schema.js";
import { type Fields, idsAt } from "../syntax/fields.js";
import type { Pack } from "./find-definitions.js";
import { packContents } from "./pack-contents.js";
import type { Selectable } from "./select.js";

/** What the project's packs, its stacks and its config's `stack` add up to. */
export interface Team {
  /** The base first. */
  stacks: StackDefinition[];
  /** True when a stack is unknown or invalid. What it might have supplied is then not reported as missing. */
  broken: boolean;
  members: Map<string, TeamMember>;
  /** Agents that the config names under `stack`, whether to give them skills or to remove them. */
  configured: IdReference[];
  /** The ids that the stacks list for each other kind, such as commands, each with its stack's layer. */
  listed: Map<KindKey, (IdReference & { layer: Layer })[]>;
  /** What the packs bring of each kind, by id. */
  included: Map<KindKey, Map<string, Pack>>;
  vars: Fields;
}

export function emptyTeam(): Team {
  const lists = { configured: [], listed: new Map(), included: new Map() };
  return { stacks: [], broken: false, members: new Map(), ...lists, vars: {} };
}

/** What the packs bring of one kind, each placed at the `include: all` that asks for it. */
export function includedIds({ included }: Team, key: KindKey): IdReference[] {
  return [...(included.get(key) ?? [])].map(([id, { place }]) => ({ id, place }));
}

/** Packs lie lowest, then the stacks, then the config. `withoutPacks` keeps only their variables. */
export function resolveTeam(project: Selectable, withoutPacks = false): Result<Team> {
  const found = new Collector();
  const team = emptyTeam();
  for (const pack of new Set(project.sources.flatMap(({ pack }) => pack ?? []).reverse())) {
    const asProject = { ...project, config: pack.config, configFile: pack.configFile };
    const own = layConfig(emptyTeam(), asProject);
    team.vars = { ...team.vars, ...own.value.vars };
    if (withoutPacks || pack.onlyVars) continue;
    const { ids, members } = found.take(packContents(asProject, pack, found.take(own)));
    team.stacks = [...new Set([...team.stacks, ...own.value.stacks])];
    team.broken ||= own.value.broken;
    for (const [key, brought] of ids)
      team.included.set(key, new Map([...(team.included.get(key) ?? []), ...brought.map((id) => [id, pack] as const)]));
    for (const member of members) {
      const categories = new Map([...(team.members.get(member.id)?.categories ?? []), ...member.categories]);
      team.members.set(member.id, { ...member, categories });
    }
  }
  return found.result(found.take(layConfig(team, project)));
}

/** Lays a config's stacks over `team`, and then its own `stack` and `vars`. */
function layConfig(team: Team, project: Selectable): Result<Team> {
  const { config, configFile } = project;
  const found = new Collector();
  const stacks = found.take(resolveStacks(project));
  team.broken ||= stacks?.every(({ stack }) => stack) !== true;
  for (const definition of stacks ?? []) {
    const { id, layer, stack, source, path, diagnostics } = definition;
    // A pack is laid over this stack already, and a second time would undo what the pack changed.
    const isLaid = team.stacks.includes(definition);
    const agents = Object.entries(stack?.agents ?? {}).filter(([agent]) => !isLaid || !team.members.has(agent));
    mergeAssignments(team.members, Object.fromEntries(agents), source, [...path, "agents"], id);
    for (const { key } of LISTED_KINDS) {
      const ids = idReferences(idsAt(stack, [key]), source, [...path, key]).map((one) => ({ ...one, layer }));
      team.listed.set(key, [...(team.listed.get(key) ?? []), ...ids]);
    }
    if (isLaid) continue;
    found.add(diagnostics);
    team.stacks.push(definition);
    team.vars = { ...team.vars, ...stack?.vars };
  }
  if (typeof config.stack === "object")
    team.configured = mergeAssignments(team.members, config.stack, configFile, ["stack"]);
  team.vars = { ...team.vars, ...config.vars };
  return found.result(team);
}

/** The stacks that the config names, each with its place. */
export function namedStacks({ config, configFile }: Pick<Selectable, "config" | "configFile">): IdReference[] {
  if (config.extends !== undefined) return oneOrMoreIds(config.extends, configFile, ["extends"]);
  return typeof config.stack === "string" ? oneOrMoreIds(config.stack, configFile, ["stack"]) : [];
}

export function parentsOf({ stack, source, path }: StackDefinition): IdReference[] {
  return oneOrMoreIds(stack?.extends, source, [...path, "extends"]);
}

/** The value is undefined when one is unknown, or they form a circle. */
function resolveStacks(project: Selectable): Result<StackDefinition[] | undefined> {
  const found = new Collector();
  const index = project.catalogue.stacks;
  const named = namedStacks(project);
  const tops = named.flatMap((reference) => found.take(lookUp("stack", index, reference)) ?? []);
  const stacks = found.take(basesFirst("stack", index, tops, parentsOf));
  return found.result(tops.length === named.length ? stacks : undefined);
}
