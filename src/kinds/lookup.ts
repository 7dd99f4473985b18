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

/** `first` and all that it extends, nearest first. One that extends its own id means the next layer down. */
export function extendsChain<T extends Definition>(
  kind: KindName,
  index: Index<T>,
  first: T,
  parentOf: (definition: T) => IdReference | undefined,
): Result<T[] | undefined> {
  const chain = [first];
  for (let child = first, reference = parentOf(first); reference; reference = parentOf(child)) {
    const layers = index.get(reference.id) ?? [];
    const parent = layers[reference.id === child.id ? layers.indexOf(child) + 1 : 0];
    if (!parent && reference.id !== child.id) {
      return { value: undefined, diagnostics: [unknownId(kind, reference, index.keys())] };
    }
    if (!parent || chain.includes(parent)) {
      const message = parent
        ? `${[...chain, parent].map(({ id }) => id).join(" extends ")}, which is a circle`
        : `"${child.id}" extends its own id, and no lower layer has it`;
      const help = "Remove or change this `extends`.";
      return { value: undefined, diagnostics: [diagnostic("extends-cycle", message, reference.place(), help)] };
    }
    chain.push(parent);
    child = parent;
  }
  return { value: chain, diagnostics: [] };
}
