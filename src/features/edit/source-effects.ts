// What a source offers, and what the project loses without it.

import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { plural } from "../../diagnostics/terminal-text.js";
import type { Definition, Layer } from "../../kinds/definition.js";
import { kindsFor, nounOf } from "../../kinds/registry.js";
import type { Project } from "../../project/load.js";
import { pinKey } from "../../project/lockfile.js";
import { parseAddress } from "../../project/sources/address.js";
import type { SourceEntry } from "./choices/sources.js";
import type { Preview } from "./preview.js";

/** Such as "2 agents, 1 rule". */
export function offerOf(project: Project, entry: SourceEntry): string {
  const layers = layersOf(project, entry);
  const counts = kindsFor("list").flatMap(({ name, key }) => {
    const all: Definition[] = [...project.catalogue[key].values()].flat();
    const count = all.filter((definition) => layers.includes(definition.layer)).length;
    return count > 0 ? plural(count, nounOf(name)) : [];
  });
  return counts.join(", ") || "nothing that agentcc reads";
}

/** A marketplace has one for each plugin. */
export function layersOf({ sources, disk }: Project, entry: SourceEntry): Layer[] {
  const { name, url, ref } = typeof entry === "string" ? { url: entry } : entry;
  const address = parseAddress(url, ref);
  return sources
    .filter(({ sourceName, top }) =>
      address.kind === "local"
        ? top === disk.relative(address.path)
        : address.kind === "git" && sourceName === (name ?? pinKey(address)),
    )
    .map(({ layer }) => layer);
}

/** What `before` uses that `after` lacks or takes from another layer, one line for each kind. */
export function lossesOf(before: Preview, after: Preview): string[] {
  return kindsFor("list").flatMap(({ name, key }) => {
    const now = new Map(after.resolution.used[key]?.map(({ id, layer }) => [id, layer.name]));
    const was = new Map(before.resolution.used[key]?.map(({ id, layer }) => [id, layer.name]));
    const lost = [...was.keys()].filter((id) => !now.has(id));
    const moved = [...now].flatMap(([id, layer]) => (was.has(id) && was.get(id) !== layer ? `${id} (${layer})` : []));
    const the = (ids: string[]): string => `the ${nounOf(name)}${ids.length === 1 ? "" : "s"} ${ids.join(", ")}`;
    return [
      ...(lost.length > 0 ? [`The project loses ${the(lost)}.`] : []),
      ...(moved.length > 0 ? [`Another layer supplies ${the(moved)}.`] : []),
    ];
  });
}

/** The errors that only `after` has. */
export function newErrors(before: Preview, after: Preview): Diagnostic[] {
  const known = new Set(before.errors().map(({ message }) => message));
  return after.errors().filter(({ message }) => !known.has(message));
}
