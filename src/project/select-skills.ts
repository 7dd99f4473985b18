// Skills have lists of their own: they also go by an alias, and are excluded from the project or from one agent.

import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { Collector, type Result } from "../diagnostics/result.js";
import { idMatcher, isGlob } from "../fs/glob.js";
import { type IdReference, unknownId } from "../kinds/lookup.js";
import type { SkillResolver } from "../kinds/skill/resolver.js";
import { type Assignment, EVERY_AGENT } from "../kinds/stack/assignments.js";
import { idsAt } from "../syntax/fields.js";
import type { Config } from "./config.js";
import { configIds, expandGlobs, idsMatching, type Selectable, unmatchedGlob } from "./select.js";

/** Whether a list of ids and globs takes a skill out. A glob spares one that the config `writesOut`. */
function excluder(entries: string[], resolver: SkillResolver): (id: string, writesOut: boolean) => boolean {
  const ids = entries.filter((entry) => !isGlob(entry));
  const matches = idMatcher(entries.filter(isGlob));
  return (id, writesOut) =>
    resolver.isAmong(id, ids) || (!writesOut && ids.length < entries.length && [id, resolver.idOf(id)].some(matches));
}

/** The ids and globs that take skills from an agent. */
export function exclusionsFor({ exclude }: Config, agent: string): string[] {
  return [...(exclude?.skills ?? []), ...[agent, EVERY_AGENT].flatMap((key) => idsAt(exclude?.skillsOf, [key]))];
}

/** Those of an agent's skills that `exclusions` leave it. */
export function keptSkills(given: Assignment[], exclusions: string[], resolver: SkillResolver): Assignment[] {
  if (exclusions.length === 0) return given;
  const isExcluded = excluder(exclusions, resolver);
  return given.filter(({ id, stack }) => !isExcluded(id, stack === undefined));
}

/** The skills to ship whether or not an agent has them: `defaults`, with the config's lists applied. */
export function unassignedSkills(
  project: Selectable,
  defaults: IdReference[],
  resolver: SkillResolver,
): Result<IdReference[]> {
  const found = new Collector();
  const named = [...configIds(project, "skills"), ...configIds(project, "include", "skills")];
  const written = new Set(named);
  const isExcluded = excluder(project.config.exclude?.skills ?? [], resolver);
  const all = [...defaults, ...found.take(expandGlobs(project, "skill", named))];
  return found.result(all.filter((reference) => !isExcluded(reference.id, written.has(reference))));
}

/** What the config excludes must exist. `assigned` has the ids that agents are given, which may be those of plugins. */
export function checkExcludedSkills(
  project: Selectable,
  assigned: () => string[],
  resolver: SkillResolver,
): Diagnostic[] {
  return [
    ...configIds(project, "exclude", "skills"),
    ...Object.keys(project.config.exclude?.skillsOf ?? {}).flatMap((id) =>
      configIds(project, "exclude", "skillsOf", id),
    ),
  ].flatMap((reference) => {
    const { id } = reference;
    if (!isGlob(id)) return resolver.has(id) ? [] : unknownId("skill", reference, resolver.ids());
    const matches = idsMatching(project, "skill", id).length > 0 || assigned().some(idMatcher([id]));
    return matches ? [] : unmatchedGlob("skill", reference);
  });
}
