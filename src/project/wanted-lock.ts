import type { SkillDefinition } from "../kinds/skill/definition.js";
import { inspectSkill } from "../kinds/skill/read.js";
import { assignmentsOf } from "../kinds/stack/assignments.js";
import type { Layers } from "./inherit.js";
import type { Project } from "./load.js";
import { type Lock, type LockedSkill, type Locks, pinKey } from "./lockfile.js";
import { lockedSkill } from "./plugin-skills.js";
import type { Resolution } from "./resolve.js";

/** The lock after a full compile: exactly the pins that the project uses. */
export function exactLock(project: Project, resolution: Resolution): Locks {
  return {
    file: project.lockFile,
    before: project.lock,
    after: { sources: project.pins, pluginSkills: usedPluginSkills(project, resolution) },
  };
}

/** The lock after a partial compile. Pins are only added, since a part cannot tell what the rest still uses. */
export function mergedLock({ lock, pins, lockFile }: Omit<Layers, "folders">, skills: LockedSkill[] = []): Locks {
  return { file: lockFile, before: lock, after: union([{ sources: pins, pluginSkills: skills }, lock]) };
}

/** The one lock that the root of a monorepo and its packages need between them. */
export function joinLocks(all: Locks[]): Locks | undefined {
  return all[0] && { ...all[0], after: union(all.map(({ after }) => after)) };
}

/** Of two entries for one source or skill, the later wins. */
function union(locks: Lock[]): Lock {
  const distinct = <T>(entries: T[], key: (entry: T) => string): T[] => [
    ...new Map(entries.map((entry) => [key(entry), entry])).values(),
  ];
  return {
    sources: distinct(
      locks.flatMap(({ sources }) => sources),
      pinKey,
    ),
    pluginSkills: distinct(
      locks.flatMap(({ pluginSkills }) => pluginSkills),
      ({ id }) => id,
    ),
  };
}

/** Every plugin skill without which the project would not compile. */
export function usedPluginSkills({ config, catalogue, cache }: Project, { skills, team }: Resolution): LockedSkill[] {
  // The config may also name skills that reach no agent, and those must exist too.
  const named = [
    ...team.configured.flatMap(({ id }) => assignmentsOf(team.members, id)).map(({ id }) => id),
    ...(config.exclude?.skills ?? []),
  ];
  const all = [...skills.map(({ definition }) => definition), ...named.map((id) => catalogue.skills.get(id)?.[0])];
  const used = new Set(all.filter((skill): skill is SkillDefinition => skill?.plugin !== undefined));
  return [...used].flatMap((skill) => {
    const { value: info } = inspectSkill(skill, cache);
    const rivals = (catalogue.skills.get(skill.id) ?? []).filter((other) => used.has(other));
    return info && skill.plugin ? lockedSkill(skill.plugin.ref, info, rivals.length > 1 && rivals[0] === skill) : [];
  });
}
