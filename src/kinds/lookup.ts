import { type Diagnostic, diagnostic, type Place } from "../diagnostics/diagnostic.js";
import { didYouMean } from "../diagnostics/suggest.js";
import type { Definition, Index } from "./definition.js";
import { checkId, idProblem } from "./ids.js";

/** An id as someone wrote it. The place costs a parse, so it is found only for a diagnostic. */
export interface IdReference {
  id: string;
  place(): Place;
}

export type Kind = "agent" | "skill" | "command" | "stack";

export function unknownId(kind: Kind, { id, place }: IdReference, known: Iterable<string>): Diagnostic {
  const unsafe = id.split(":").find((part) => idProblem(part) !== undefined);
  const [invalid] = unsafe === undefined ? [] : checkId(unsafe, place);
  const help = (): string => didYouMean(id, known, `\`agentcc list ${kind}s\` shows them all.`);
  return invalid ?? diagnostic(`unknown-${kind}`, `no ${kind} is named "${id}"`, place(), help());
}

/** The definition that wins for an id. When there is none, that is added to `into`. */
export function lookUp<T extends Definition>(
  kind: Kind,
  index: Index<T>,
  reference: IdReference,
  into: Diagnostic[],
): T | undefined {
  const found = index.get(reference.id)?.[0];
  if (!found) into.push(unknownId(kind, reference, index.keys()));
  return found;
}

/** `first` and all that it extends, nearest first. One that extends its own id means the next layer down. */
export function extendsChain<T extends Definition>(
  kind: Kind,
  index: Index<T>,
  first: T,
  parentOf: (definition: T) => IdReference | undefined,
  into: Diagnostic[],
): T[] | undefined {
  const chain = [first];
  for (let child = first, reference = parentOf(first); reference; reference = parentOf(child)) {
    const layers = index.get(reference.id) ?? [];
    const parent = layers[reference.id === child.id ? layers.indexOf(child) + 1 : 0];
    if (!parent && reference.id !== child.id) {
      into.push(unknownId(kind, reference, index.keys()));
      return undefined;
    }
    if (!parent || chain.includes(parent)) {
      const message = parent
        ? `${[...chain, parent].map(({ id }) => id).join(" extends ")}, which is a circle`
        : `"${child.id}" extends its own id, and no lower layer has it`;
      into.push(diagnostic("extends-cycle", message, reference.place(), "Remove or change this `extends`."));
      return undefined;
    }
    chain.push(parent);
    child = parent;
  }
  return chain;
}
