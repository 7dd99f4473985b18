// What `include: all` brings: what the source would compile as a project, which is also what its plugin holds.

import { diagnostic } from "../diagnostics/diagnostic.js";
import { Collector, type Result } from "../diagnostics/result.js";
import { kindNamed } from "../kinds/catalogue.js";
import type { Definition, Index, Layer } from "../kinds/definition.js";
import type { IdReference } from "../kinds/lookup.js";
import { type KindKey, type KindName, keyOfKind, LISTED_KINDS, nounOf } from "../kinds/registry.js";
import { SkillResolver } from "../kinds/skill/resolver.js";
import { assignmentsOf, EVERY_AGENT, type TeamMember } from "../kinds/stack/assignments.js";
import type { Pack } from "./find-definitions.js";
import { type Selectable, selectDefinitions } from "./select.js";
import { exclusionsFor, keptSkills, unassignedSkills } from "./select-skills.js";

interface PackContents {
  ids: Map<KindKey, string[]>;
  /** Its agents, with their skills. */
  members: TeamMember[];
}

/** What a pack's own stacks and `stack` add up to. */
interface PackTeam {
  members: Map<string, TeamMember>;
  configured: IdReference[];
  listed: Map<KindKey, (IdReference & { layer: Layer })[]>;
}

/** `project` has the pack's config in place of its own. */
export function packContents(project: Selectable, pack: Pack, team: PackTeam): Result<PackContents> {
  const { catalogue, cache, config, kinds, sources } = project;
  const found = new Collector();
  const layers = sources.flatMap((source) => (source.pack === pack ? source.layer : []));
  const held = (name: KindName): IdReference[] => found.take(idsHeld(name, catalogue[keyOfKind(name)], layers));
  const select = (name: KindName, defaults: IdReference[]): string[] =>
    found.take(selectDefinitions(project, name, { defaults, layer: layers[0] })).map(({ id }) => id);
  const resolver = new SkillResolver(catalogue.skills, cache);

  const removed = new Set(team.configured.flatMap(({ id }) => (team.members.has(id) ? [] : id)));
  const agents = select(
    "agent",
    [...team.members.values(), ...held("agent")].filter(({ id }) => !removed.has(id) && id !== EVERY_AGENT),
  );
  const members = agents.map((id): TeamMember => {
    const categories: TeamMember["categories"] = new Map();
    for (const given of keptSkills(assignmentsOf(team.members, id), exclusionsFor(config, id), resolver)) {
      const earlier = categories.get(given.category) ?? [];
      categories.set(given.category, [...earlier, { ...given, stack: given.stack ?? pack.name }]);
    }
    return { id, place: pack.place, categories };
  });
  const ids: PackContents["ids"] = new Map([["agents", agents]]);
  ids.set(
    "skills",
    found.take(unassignedSkills(project, held("skill"), resolver)).map(({ id }) => id),
  );
  for (const { name, key } of LISTED_KINDS) {
    const { idInLayer = (id) => id } = kindNamed(kinds, name);
    const listed = (team.listed.get(key) ?? []).map(({ id, layer, place }) => ({ id: idInLayer(id, layer), place }));
    ids.set(key, select(name, [...listed, ...held(name)]));
  }
  return found.result({ ids, members });
}

/** The ids that a pack's layers have. The plugins of a marketplace may share one, which only one of them can keep. */
function idsHeld(name: KindName, index: Index<Definition>, layers: Layer[]): Result<IdReference[]> {
  const found = new Collector();
  const ids = [...index].flatMap(([id, all]) => {
    const [first, ...others] = all.filter(({ layer }) => layers.includes(layer));
    if (!first) return [];
    for (const { source } of others.filter((other) => other.source.file !== first.source.file)) {
      const message = `${first.layer.name} has the ${nounOf(name)} "${id}" too, so this one is left out`;
      const help = "List the plugins that you want under the source's `plugins`, where the first wins.";
      found.add({ ...diagnostic("source-incomplete", message, { file: source.file }, help), subject: id });
    }
    return { id, place: () => first.source };
  });
  return found.result(ids);
}
