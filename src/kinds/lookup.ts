import type { Code } from "../diagnostics/catalogue.js";
import { type Diagnostic, diagnostic, type Place } from "../diagnostics/diagnostic.js";
import type { Result } from "../diagnostics/result.js";
import { didYouMean } from "../diagnostics/suggest.js";
import type { SourceFile } from "../fs/source-file.js";
import { placesIn } from "../syntax/frontmatter.js";
import type { KeyPath } from "../syntax/yaml-place.js";
import type { Definition, Index } from "./definition.js";
import { checkId, idProblem } from "./ids.js";
import type { KindName } from "./registry.js";
import { folderOfKind, nounOf } from "./registry.js";

/** An id as someone wrote it. The place costs a parse, so it is found only for a diagnostic. */
export interface IdReference {
  id: string;
  place(): Place;
}

/** Not `unknown-${name}` for every kind, since `unknown-rule` is about the config's `diagnostics`. */
const UNKNOWN_CODES: Record<string, Code> = {
  agent: "unknown-agent",
  skill: "unknown-skill",
  command: "unknown-command",
  stack: "unknown-stack",
};

/** An id that was given on the command line. */
export function typedId(id: string): IdReference {
  return { id, place: () => ({}) };
}

/** The ids of a list in a YAML file. */
export function idReferences(ids: readonly string[] | undefined, source: SourceFile, path: KeyPath): IdReference[] {
  return (ids ?? []).map((id, index) => ({ id, place: () => placesIn(source)([...path, index]) }));
}

export function unknownId(
  kind: KindName,
  { id, place }: IdReference,
  known: Iterable<string>,
  whereToLook = `\`agentcc list ${folderOfKind(kind)}\` shows them all.`,
): Diagnostic {
  const unsafe = id.split(":").find((part) => idProblem(part) !== undefined);
  const [invalid] = unsafe === undefined ? [] : checkId(unsafe, place);
  const code = UNKNOWN_CODES[kind] ?? "unknown-id";
  return (
    invalid ?? diagnostic(code, `no ${nounOf(kind)} is named "${id}"`, place(), didYouMean(id, known, whereToLook))
  );
}

/** The definition that wins for an id. */
export function lookUp<T extends Definition>(
  kind: KindName,
  index: Index<T>,
  reference: IdReference,
): Result<T | undefined> {
  const value = index.get(reference.id)?.[0];
  return { value, diagnostics: value ? [] : [unknownId(kind, reference, index.keys()), ...(index.unread ?? [])] };
}

/** The ids of a YAML value that is one id or a list of them. */
export function oneOrMoreIds(value: string | string[] | undefined, source: SourceFile, path: KeyPath): IdReference[] {
  if (typeof value !== "string") return idReferences(value, source, path);
  return [{ id: value, place: () => placesIn(source)(path) }];
}

/** `first` and all that it extends, nearest first. */
export function extendsChain<T extends Definition>(
  kind: KindName,
  index: Index<T>,
  first: T,
  parentOf: (definition: T) => IdReference | undefined,
): Result<T[] | undefined> {
  if (!parentOf(first)) return { value: [first], diagnostics: [] };
  const { value, diagnostics } = basesFirst(kind, index, [first], (one) => [parentOf(one) ?? []].flat());
  return { value: value?.reverse(), diagnostics };
}

/**
 * `tops` in order, each after all that it extends. A base that several share comes once, before the first of them. One
 * that extends its own id means the next layer down.
 */
export function basesFirst<T extends Definition>(
  kind: KindName,
  index: Index<T>,
  tops: T[],
  parentsOf: (definition: T) => IdReference[],
): Result<T[] | undefined> {
  const done = new Set<T>();
  const diagnostics: Diagnostic[] = [];
  for (const top of tops) {
    // The way from `top` to the definition at hand, each with the parents that are still to be visited.
    const open = new Map(done.has(top) ? [] : [[top, parentsOf(top)]]);
    const way = [...open.keys()];
    for (let child = way.at(-1); child; child = way.at(-1)) {
      const reference = open.get(child)?.shift();
      if (!reference) {
        done.add(child);
        way.pop();
        continue;
      }
      const layers = index.get(reference.id) ?? [];
      const parent = layers[reference.id === child.id ? layers.indexOf(child) + 1 : 0];
      if (parent && done.has(parent)) continue;
      if (parent && !open.has(parent)) {
        open.set(parent, parentsOf(parent));
        way.push(parent);
      } else if (!parent && reference.id !== child.id) diagnostics.push(unknownId(kind, reference, index.keys()));
      else {
        const message = parent
          ? `${[...way, parent].map(({ id }) => id).join(" extends ")}, which is a circle`
          : `"${child.id}" extends its own id, and no lower layer has it`;
        diagnostics.push(diagnostic("extends-cycle", message, reference.place(), "Remove or change this `extends`."));
      }
    }
  }
  return { value: diagnostics.length === 0 ? [...done] : undefined, diagnostics };
}
