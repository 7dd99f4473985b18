// The types that follow from the registry.

import type { ResolvedAgent } from "./agent/skills.js";
import type { Index } from "./definition.js";
import type { Instructions } from "./instructions.js";
import type { Kind } from "./kind.js";
import { KINDS, type KindName, type KindRow } from "./registry.js";
import type { ResolvedSkill } from "./skill/resolver.js";

/** A row of the registry, with its kind. */
export type LoadedKind = Kind & Pick<KindRow, "name" | "folder">;

type DefinitionOf<Row extends KindRow> = Awaited<ReturnType<Row["load"]>> extends Kind<infer D> ? D : never;

/** Everything that a project can use: an index for each kind. */
export type Catalogue = { [Row in KindRow as Row["folder"]]: Index<DefinitionOf<Row>> };

/** The kinds that the resolve stage turns into another type. A client gets any other kind as its definition. */
interface Resolved {
  agents: ResolvedAgent;
  skills: ResolvedSkill;
  instructions: Instructions;
}

/** What a build gives to a client, by kind. */
export type Values = {
  [Row in Extract<KindRow, { emitted: true }> as Row["folder"]]: (Row["folder"] extends keyof Resolved
    ? Resolved[Row["folder"]]
    : DefinitionOf<Row>)[];
};

export const EMITTED_KINDS = KINDS.filter((row) => row.emitted);

export function noValues(): Values {
  return Object.fromEntries(EMITTED_KINDS.map(({ folder }) => [folder, []])) as unknown as Values;
}

async function loadKind({ name, folder, load }: KindRow): Promise<LoadedKind> {
  return { ...((await load()) as Kind), name, folder };
}

export function loadKinds(): Promise<LoadedKind[]> {
  return Promise.all(KINDS.map(loadKind));
}

export function kindNamed(kinds: LoadedKind[], name: KindName): LoadedKind {
  return kinds.find((kind) => kind.name === name) as LoadedKind;
}
