import type { Diagnostic, Place } from "../diagnostics/diagnostic.js";
import type { SourceFile } from "../fs/source-file.js";
import type { Index, StackDefinition } from "../kinds/definition.js";
import { extendsChain, type IdReference, lookUp } from "../kinds/lookup.js";
import type { Assignments, SkillEntry } from "../kinds/stack/schema.js";
import { type Fields, isMapping } from "../syntax/fields.js";
import { placesIn } from "../syntax/frontmatter.js";
import type { KeyPath } from "../syntax/yaml-place.js";
import type { Config } from "./config.js";

/** A skill given to an agent. */
export interface Assignment extends IdReference {
  preloaded: boolean;
  usage?: string;
  /** "" when it was given without one. */
  category: string;
  /** The stack that gives it. Undefined for the project's config. */
  stack?: string;
}

export interface TeamMember extends IdReference {
  categories: Map<string, Assignment[]>;
}

/** The stacks and the config's `stack`, laid over each other. */
export interface Team {
  /** The base first. */
  stacks: StackDefinition[];
  /** True when a stack is unknown or invalid. What the team then lacks is no fault of its own. */
  broken: boolean;
  members: Map<string, TeamMember>;
  /** Agents that the config names under `stack`, whether to give them skills or to remove them. */
  configured: IdReference[];
  commands: IdReference[];
  vars: Fields;
}

export function resolveTeam(
  index: Index<StackDefinition>,
  config: Config,
  source: SourceFile,
  into: Diagnostic[],
): Team {
  const key = config.extends === undefined ? "stack" : "extends";
  const id = config[key];
  const top =
    typeof id === "string" ? lookUp("stack", index, { id, place: () => placesIn(source)([key]) }, into) : undefined;
  const stacks = (top && extendsChain("stack", index, top, parentOf, into)?.reverse()) ?? [];
  const broken = typeof id === "string" && (stacks.length === 0 || stacks.some(({ stack }) => !stack));
  const team: Team = { stacks, broken, members: new Map(), configured: [], commands: [], vars: {} };
  for (const { id, stack, source, path, diagnostics } of stacks) {
    into.push(...diagnostics);
    mergeAssignments(team.members, stack?.agents ?? {}, source, [...path, "agents"], id);
    team.commands.push(...idReferences(stack?.commands, source, [...path, "commands"]));
    team.vars = { ...team.vars, ...stack?.vars };
  }
  if (typeof config.stack === "object")
    team.configured = mergeAssignments(team.members, config.stack, source, ["stack"]);
  team.vars = { ...team.vars, ...config.vars };
  return team;
}

export function idReferences(ids: readonly string[] | undefined, source: SourceFile, path: KeyPath): IdReference[] {
  return (ids ?? []).map((id, index) => ({ id, place: () => placesIn(source)([...path, index]) }));
}

/** An agent's skills in order. When one is given twice, the later entry decides how. */
export function assignmentsOf(member: TeamMember | undefined): Assignment[] {
  const byId = new Map<string, Assignment>();
  for (const entries of member?.categories.values() ?? []) {
    for (const entry of entries) {
      // Laying over can leave the config's entry in a category that comes before the stack's.
      const earlier = byId.get(entry.id);
      if (!earlier || earlier.stack !== undefined || entry.stack === undefined) byId.set(entry.id, entry);
    }
  }
  return [...byId.values()];
}

function parentOf({ stack, source, path }: StackDefinition): IdReference | undefined {
  return stack?.extends === undefined
    ? undefined
    : { id: stack.extends, place: () => placesIn(source)([...path, "extends"]) };
}

function mergeAssignments(
  members: Map<string, TeamMember>,
  upper: Assignments,
  source: SourceFile,
  path: KeyPath,
  stack?: string,
): IdReference[] {
  return Object.entries(upper).map(([id, given]) => {
    const place = (): Place => placesIn(source)([...path, id], "key");
    if (given === null) {
      members.delete(id);
      return { id, place };
    }
    const member = members.get(id) ?? { id, place, categories: new Map() };
    members.set(id, member);
    const grouped = isMapping(given);
    for (const [category, entries] of grouped ? Object.entries(given) : [["", given] as const]) {
      const assign = (entry: SkillEntry, ...index: number[]): Assignment => {
        const { id: skill, preloaded = false, usage } = typeof entry === "string" ? { id: entry } : entry;
        const at = (): Place =>
          placesIn(source)([
            ...path,
            id,
            ...(grouped ? [category] : []),
            ...index,
            ...(typeof entry === "string" ? [] : ["id"]),
          ]);
        return { id: skill, preloaded, usage, category, stack, place: at };
      };
      if (entries === null) member.categories.delete(category);
      else
        member.categories.set(
          category,
          Array.isArray(entries) ? entries.map((entry, index) => assign(entry, index)) : [assign(entries)],
        );
    }
    return { id, place };
  });
}
