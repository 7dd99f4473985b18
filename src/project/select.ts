import { compare } from "../diagnostics/compare.js";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { Collector, type Result } from "../diagnostics/result.js";
import { idMatcher, isGlob } from "../fs/glob.js";
import type { SourceFile } from "../fs/source-file.js";
import type { Workspace } from "../fs/workspace.js";
import { type Catalogue, kindNamed, type LoadedKind } from "../kinds/catalogue.js";
import type { ClientId } from "../kinds/client-fields.js";
import type { Definition, Index, Layer } from "../kinds/definition.js";
import { type IdReference, idReferences, lookUp } from "../kinds/lookup.js";
import { folderOfKind, type KindName, keyOfKind, nounOf } from "../kinds/registry.js";
import { idsAt } from "../syntax/fields.js";
import { type Config, fullListKey } from "./config.js";
import type { SourceFolder } from "./find-definitions.js";

/** What choosing among a project's definitions needs. */
export interface Selectable extends Workspace {
  kinds: LoadedKind[];
  config: Config;
  configFile: SourceFile;
  catalogue: Catalogue;
  sources: SourceFolder[];
  client?: ClientId;
}

/** The ids of a list in the config. */
export function configIds({ config, configFile }: Selectable, ...path: string[]): IdReference[] {
  return idReferences(idsAt(config, path), configFile, path);
}

/** The ids whose winning definition is in one kind of layer. */
export function idsInLayer(index: Index<Definition>, kind: Layer["kind"]): IdReference[] {
  return [...index].flatMap(([id, [first]]) => (first?.layer.kind === kind ? { id, place: () => first.source } : []));
}

/** The ids that a glob matches. Installed plugins differ between machines, so their skills are not among them. */
export function idsMatching({ catalogue }: Pick<Selectable, "catalogue">, name: KindName, glob: string): string[] {
  const index: Index<Definition> = catalogue[keyOfKind(name)];
  const matches = idMatcher([glob]);
  return [...index].flatMap(([id, layers]) =>
    matches(id) && layers.some(({ layer }) => layer.kind !== "plugin") ? id : [],
  );
}

export function unmatchedGlob(name: KindName, { id, place }: IdReference): Diagnostic {
  const help = `Correct it or remove it. \`agentcc list ${folderOfKind(name)}\` shows them all.`;
  return { ...diagnostic("unmatched-glob", `no ${nounOf(name)} matches "${id}"`, place(), help), subject: id };
}

/** `references` with each glob replaced by the ids that it matches, of which there must be one. */
export function expandGlobs(project: Selectable, name: KindName, references: IdReference[]): Result<IdReference[]> {
  const index: Index<Definition> = project.catalogue[keyOfKind(name)];
  const found = new Collector();
  return found.result(
    references.flatMap((reference) => {
      if (!isGlob(reference.id)) return reference;
      const ids = idsMatching(project, name, reference.id);
      if (ids.length === 0) found.add(unmatchedGlob(name, reference), index.unread ?? []);
      return ids.map((id) => ({ id, place: reference.place }));
    }),
  );
}

export interface Candidates {
  /** What a full list in the config replaces. */
  defaults: IdReference[];
  /** What the sources with `include: all` bring, which it does not. */
  included?: IdReference[];
  /** Set when the config is that of a source. */
  layer?: Layer;
}

/**
 * The definitions of one kind that the config asks for, sorted by id: the defaults or the config's full list, with
 * `include` and without `exclude`. Every id in any of them must exist. A glob in `exclude` spares the ids that the
 * config writes out, so that one can be taken back.
 */
export function selectDefinitions(project: Selectable, name: KindName, candidates: Candidates): Result<Definition[]> {
  const { key, normalizeId = (id) => id, idInLayer = (id) => id } = kindNamed(project.kinds, name);
  const { defaults, included = [], layer } = candidates;
  const found = new Collector();
  const normalized = (references: IdReference[]): IdReference[] =>
    references.map(({ id, place }) => ({ id: normalizeId(layer ? idInLayer(id, layer) : id), place }));
  const listAt = (...path: string[]): IdReference[] => normalized(configIds(project, ...path));
  const expanded = (references: IdReference[]): IdReference[] => found.take(expandGlobs(project, name, references));
  const find = (reference: IdReference): Definition | undefined =>
    found.take(lookUp<Definition>(name, project.catalogue[key], reference));

  const fullList = fullListKey(key);
  const isListed = fullList !== undefined && project.config[fullList] !== undefined;
  const named = [...(isListed ? listAt(fullList) : []), ...listAt("include", key)];
  const spared = new Set(named.map(({ id }) => id));
  const dropped = new Set<string>();
  for (const entry of listAt("exclude", key))
    for (const reference of expanded([entry])) {
      find(reference);
      if (!isGlob(entry.id) || !spared.has(reference.id)) dropped.add(reference.id);
    }
  const wanted = [...(isListed ? [] : normalized(defaults)), ...expanded(named), ...included];
  const definitions = new Set(
    wanted.flatMap((reference) => (dropped.has(reference.id) ? [] : (find(reference) ?? []))),
  );
  return found.result([...definitions].sort((a, b) => compare(a.id, b.id)));
}
