import type { Place } from "../../diagnostics/diagnostic.js";
import type { SourceFile } from "../../fs/source-file.js";
import { isMapping } from "../../syntax/fields.js";
import { placesIn } from "../../syntax/frontmatter.js";
import type { KeyPath } from "../../syntax/yaml-place.js";
import type { IdReference } from "../lookup.js";
import type { Assignments, SkillEntry } from "./schema.js";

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

/** Stands for every agent, under `stack` and `overrides` and in a stack's `agents`. */
export const EVERY_AGENT = "*";

/** An agent's skills in order, after those that all have. When one is given twice, the later entry decides how. */
export function assignmentsOf(members: Map<string, TeamMember>, agent: string): Assignment[] {
  const byId = new Map<string, Assignment>();
  const categories = [EVERY_AGENT, agent].flatMap((id) => [...(members.get(id)?.categories.values() ?? [])]);
  for (const entries of categories) {
    for (const entry of entries) {
      // After merging, the config's entry can come before the stack's, and must still win.
      const earlier = byId.get(entry.id);
      if (!earlier || earlier.stack !== undefined || entry.stack === undefined) byId.set(entry.id, entry);
    }
  }
  return [...byId.values()];
}

/** Merges `upper` into `members`, by agent and by category. Returns the agents that it names. */
export function mergeAssignments(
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
