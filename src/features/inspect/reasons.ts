// Why a project uses a definition, or does not.

import type { Place } from "../../diagnostics/diagnostic.js";
import { idMatcher, isGlob } from "../../fs/glob.js";
import { frameOf } from "../../kinds/agent/merge.js";
import type { ResolvedAgent } from "../../kinds/agent/skills.js";
import type { LoadedKind } from "../../kinds/catalogue.js";
import type { Definition } from "../../kinds/definition.js";
import type { IdReference } from "../../kinds/lookup.js";
import { SkillResolver } from "../../kinds/skill/resolver.js";
import { templateId } from "../../kinds/template.js";
import { fullListKey } from "../../project/config.js";
import type { Project } from "../../project/load.js";
import type { Resolution } from "../../project/resolve.js";
import { configIds } from "../../project/select.js";
import { namedStacks, parentsOf } from "../../project/team.js";
import { placesIn } from "../../syntax/frontmatter.js";

export interface Reason {
  text: string;
  file?: string;
  line?: number;
}

function reason(text: string, { file, line }: Place = {}): Reason {
  return { text, file, line };
}

export function reasonsFor(project: Project, resolution: Resolution, kind: LoadedKind, found: Definition): Reason[] {
  if (kind.name === "stack") return ofStack(project, resolution, found);
  if (kind.name === "template") {
    const framed = framedBy(resolution, found.id).map(({ id }) => id);
    return framed.length > 0 ? [reason(`It frames ${framed.join(", ")}`)] : [];
  }
  const { key, idInLayer = (id) => id } = kind;
  const matches = matcherOf(project, kind, found.id);
  const inConfig = (text: string, ...path: string[]): Reason[] =>
    configIds(project, ...path).flatMap(({ id, place }) => {
      if (isGlob(id)) return idMatcher([id])(found.id) ? reason(`${text}, by "${id}"`, place()) : [];
      return matches(id) ? reason(text, place()) : [];
    });
  const { team } = resolution;
  const pack = team.included.get(key)?.get(found.id);
  const listKey = kind.name === "skill" ? key : fullListKey(key);
  const listed = listKey ? inConfig(`The config lists it under \`${listKey}\``, listKey) : [];
  const isReplaced = kind.name !== "skill" && listKey !== undefined && listKey in project.config;

  return [
    ...(found.layer.kind === "project" ? [reason("It is the project's own")] : []),
    ...(found.layer.kind === "hand-written" ? [reason("It is written by hand, where Claude Code finds it")] : []),
    ...(team.listed.get(key) ?? []).flatMap(({ id, layer, place }) => {
      if (!matches(idInLayer(id, layer))) return [];
      const at = place();
      // One file may hold several stacks, each below the line where it starts.
      const [stack] = team.stacks
        .filter(({ source }) => source.file === at.file)
        .map(({ id: name, source, path }) => ({ name, line: path.length > 0 ? (placesIn(source)(path).line ?? 0) : 0 }))
        .filter(({ line }) => line <= (at.line ?? 0))
        .sort((a, b) => b.line - a.line);
      return reason(`The stack ${stack?.name} lists it`, at);
    }),
    ...(pack ? [reason(`The config includes all of ${pack.name}`, pack.place())] : []),
    ...(kind.name === "skill" ? ofSkill(resolution, matches) : []),
    ...listed,
    ...(isReplaced && !pack && listed.length === 0
      ? [reason(`The config's \`${listKey}\` leaves it out`, placesIn(project.configFile)([listKey], "key"))]
      : []),
    ...inConfig("The config includes it", "include", key),
    ...inConfig("The config excludes it", "exclude", key),
    ...Object.keys(kind.name === "skill" ? (project.config.exclude?.skillsOf ?? {}) : {}).flatMap((agent) =>
      inConfig(`The config takes it from ${agent}`, "exclude", "skillsOf", agent),
    ),
  ];
}

/** Whether an id in the config or a stack means the definition `id`. */
export function matcherOf({ catalogue, cache }: Project, kind: LoadedKind, id: string): (other: string) => boolean {
  const resolver = new SkillResolver(catalogue.skills, cache);
  return (other) =>
    kind.name === "skill" ? resolver.isAmong(id, [other]) : (kind.normalizeId?.(other) ?? other) === id;
}

/** The agents that a template is the frame of. */
export function framedBy({ agents }: Resolution, id: string): ResolvedAgent[] {
  // A single file with no skills is not rendered through any template.
  return agents.filter((agent) => templateId(frameOf(agent)) === id && (!agent.body || agent.skills.length > 0));
}

function ofSkill({ agents }: Resolution, matches: (id: string) => boolean): Reason[] {
  return agents.flatMap((agent) =>
    agent.skills.flatMap(({ skill, delivery, assignment, place }) => {
      if (!matches(skill.id)) return [];
      const stack = assignment?.stack;
      const giver = !assignment ? "its own `skills` field" : stack === undefined ? "the config" : `the stack ${stack}`;
      return reason(`${agent.id} has it, ${delivery === "dynamic" ? delivery : "preloaded"}, from ${giver}`, place());
    }),
  );
}

function ofStack(project: Project, { team }: Resolution, found: Definition): Reason[] {
  if (!team.stacks.some(({ source, id }) => source === found.source && id === found.id)) return [];
  const naming = (who: string, references: IdReference[]): Reason[] =>
    references.flatMap(({ id, place }) => (id === found.id ? reason(`${who} extends it`, place()) : []));
  return [
    ...team.stacks.flatMap((child) => (child.id === found.id ? [] : naming(`The stack ${child.id}`, parentsOf(child)))),
    ...project.sources.flatMap(({ pack }) => (pack ? naming(`The source ${pack.name}`, namedStacks(pack)) : [])),
    ...naming("The config", namedStacks(project)),
  ];
}
