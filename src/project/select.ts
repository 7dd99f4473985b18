import { compare } from "../diagnostics/compare.js";
import { Collector, type Result } from "../diagnostics/result.js";
import { kindNamed } from "../kinds/catalogue.js";
import type { Definition, Index, Layer } from "../kinds/definition.js";
import { type IdReference, idReferences, lookUp } from "../kinds/lookup.js";
import type { KindName } from "../kinds/registry.js";
import { idsAt } from "../syntax/fields.js";
import { fullListKey } from "./config.js";
import type { Project } from "./load.js";

/** What choosing among a project's definitions needs. */
export type Selectable = Pick<Project, "kinds" | "config" | "configFile" | "catalogue" | "disk" | "cache" | "sources">;

/** The ids of a list in the config. */
export function configIds({ config, configFile }: Selectable, ...path: string[]): IdReference[] {
  return idReferences(idsAt(config, path), configFile, path);
}

/** The ids whose winning definition is in one kind of layer. */
export function idsInLayer(index: Index<Definition>, kind: Layer["kind"]): IdReference[] {
  return [...index].flatMap(([id, [first]]) => (first?.layer.kind === kind ? { id, place: () => first.source } : []));
}

/**
 * The definitions of one kind that the config asks for, sorted by id: `defaults` or the config's full list, with
 * `include` and without `exclude`. Every id in any of them must exist.
 */
export function selectDefinitions(project: Selectable, name: KindName, defaults: IdReference[]): Result<Definition[]> {
  const { key, normalizeId = (id) => id } = kindNamed(project.kinds, name);
  const found = new Collector();
  const normalized = (references: IdReference[]): IdReference[] =>
    references.map(({ id, place }) => ({ id: normalizeId(id), place }));
  const find = (reference: IdReference): Definition | undefined =>
    found.take(lookUp<Definition>(name, project.catalogue[key], reference));

  const fullList = fullListKey(key);
  const base = fullList && project.config[fullList] ? configIds(project, fullList) : defaults;
  const excluded = normalized(configIds(project, "exclude", key));
  for (const reference of excluded) find(reference);
  const dropped = new Set(excluded.map(({ id }) => id));
  const wanted = normalized([...base, ...configIds(project, "include", key)]).filter(({ id }) => !dropped.has(id));
  const definitions = new Set(wanted.flatMap((reference) => find(reference) ?? []));
  return found.result([...definitions].sort((a, b) => compare(a.id, b.id)));
}
