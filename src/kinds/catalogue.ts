// The types that follow from the registry.

import type { ResolvedAgent } from "./agent/skills.js";
import type { Index } from "./definition.js";
import type { Instructions } from "./instructions.js";
import type { Kind } from "./kind.js";
import { KINDS, type KindName, type KindRow } from "./registry.js";
import type { ResolvedPiece } from "./settings/resolve.js";
import type { ResolvedSkill } from "./skill/resolver.js";

/** A row of the registry, with its kind. */
export type LoadedKind = Kind & Pick<KindRow, "name" | "key">;

type DefinitionOf<Row extends KindRow> = Awaited<ReturnType<Row["load"]>> extends Kind<infer D> ? D : never;

/** Everything that a project can use: an index for each kind. */
export type Catalogue = { [Row in KindRow as Row["key"]]: Index<DefinitionOf<Row>> };

/** The kinds that the resolve stage turns into another type. A client gets any other kind as its definition. */
interface Resolved {
  agents: ResolvedAgent;
  skills: ResolvedSkill;
  settings: ResolvedPiece;
  instructions: Instructions;
}

/** What a build gives to a client, by kind. */
export type Values = {
  [Row in Extract<KindRow, { emitted: true }> as Row["key"]]: (Row["key"] extends keyof Resolved
    ? Resolved[Row["key"]]
    : DefinitionOf<Row>)[];
};

export const EMITTED_KINDS = KINDS.filter((row) => row.emitted);

export function noValues(): Values {
  return Object.fromEntries(EMITTED_KINDS.map(({ key }) => [key, []])) as unknown as Values;
}

async function loadKind({ name, key, load }: KindRow): Promise<LoadedKind> {
  return { ...((await load()) as Kind), name, key };
}

export function loadKinds(): Promise<LoadedKind[]> {
  return Promise.all(KINDS.map(loadKind));
}

export function kindNamed(kinds: LoadedKind[], name: KindName): LoadedKind {
  return kinds.find((kind) => kind.name === name) as LoadedKind;
}
