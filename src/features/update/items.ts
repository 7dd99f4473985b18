import { compare } from "../../diagnostics/compare.js";
import { attemptInto } from "../../diagnostics/diagnostic.js";
import type { SourceFile } from "../../fs/source-file.js";
import { decode } from "../../fs/text.js";
import type { Catalogue, Definition, Index, Layer } from "../../kinds/definition.js";
import type { Artifact } from "../../output/artifact.js";
import type { Fields } from "../../syntax/fields.js";

export interface ItemFile {
  /** Where to read it, relative to the project. */
  file: string;
  executable: boolean;
  bytes(): Buffer;
}

/** An agent, a skill or the like, as a source holds it or as it is compiled. */
export interface Item {
  kind: "agent" | "skill" | "command" | "stack" | "template";
  id: string;
  /** The one that defines it has the name `MAIN`. */
  files: Map<string, ItemFile>;
  /** Set when they are not the frontmatter of its main file. */
  fields?: Fields;
}

type Readable = Pick<SourceFile, "file" | "mode" | "bytes">;

export const MAIN = "";

export interface ItemChange {
  kind: Item["kind"];
  id: string;
  before?: Item;
  after?: Item;
}

/** All that one source holds, whether or not the project uses it. */
export function itemsOfLayer(catalogue: Catalogue, layer: Layer | undefined): Item[] {
  const own = <T extends Definition>(index: Index<T>): T[] =>
    [...index.values()].flat().filter((definition) => definition.layer === layer);
  const item = (
    kind: Item["kind"],
    id: string,
    main: Readable,
    rest: Record<string, SourceFile | undefined> = {},
  ): Item => {
    const others = Object.entries(rest).flatMap(([name, source]) =>
      source && source !== main ? [[name, source] as const] : [],
    );
    return {
      kind,
      id,
      files: new Map([[MAIN, main] as const, ...others].map(([name, source]) => [name, fileOf(source)])),
    };
  };
  return [
    ...own(catalogue.agents).map(({ id, source, partials, categoryFormat, fields }) => ({
      ...item("agent", id, source, { "output-format": categoryFormat, ...partials }),
      fields: fields ?? {},
    })),
    ...own(catalogue.skills).map(({ id, source, files }) => item("skill", id, source, Object.fromEntries(files))),
    ...own(catalogue.commands).map(({ id, source }) => item("command", id, source)),
    ...own(catalogue.stacks).map(({ id, source, claudeMd, stack, path }) => {
      // One file may list many stacks, and each has changed only if its own part has.
      const part = (): Buffer => Buffer.from(`${JSON.stringify(stack ?? null, null, 2)}\n`);
      const main = path.length > 0 ? { file: source.file, mode: source.mode, bytes: part } : source;
      return item("stack", id, main, { "CLAUDE.md": claudeMd });
    }),
    ...catalogue.templates
      .filter((root) => root.layer === layer)
      .flatMap(({ files }) => [...files].map(([name, source]) => item("template", name, source))),
  ];
}

function fileOf(source: Readable): ItemFile {
  const bytes = (): Buffer => attemptInto([], () => source.bytes()) ?? Buffer.alloc(0);
  return { file: source.file, executable: (source.mode & 0o100) !== 0, bytes };
}

/** The agents, skills and commands among compiled files. */
export function itemsOfOutput(files: Artifact[]): Item[] {
  const items = new Map<string, Item>();
  for (const wanted of files) {
    const [, folder, rest = ""] = /^(agent|skill|command)s\/(.*)/s.exec(wanted.path) ?? [];
    const kind = folder as Item["kind"] | undefined;
    if (!kind) continue;
    const [id = "", ...within] = kind === "skill" ? rest.split("/") : [rest.slice(0, -3).replaceAll("/", ":")];
    const item = items.get(keyOf({ kind, id })) ?? { kind, id, files: new Map() };
    const file = fileOf({ file: wanted.origin, mode: wanted.mode ?? 0, bytes: () => wanted.content() });
    item.files.set(within.join("/") === "SKILL.md" ? MAIN : within.join("/"), file);
    items.set(keyOf(item), item);
  }
  return [...items.values()];
}

export function keyOf({ kind, id }: Pick<Item, "kind" | "id">): string {
  return `${kind} ${id}`;
}

/** The items that were added, changed or removed, sorted. */
export function compareItems(before: Item[], after: Item[]): ItemChange[] {
  const changes = new Map<string, ItemChange>();
  for (const item of before) changes.set(keyOf(item), { kind: item.kind, id: item.id, before: item });
  for (const item of after)
    changes.set(keyOf(item), { ...changes.get(keyOf(item)), kind: item.kind, id: item.id, after: item });
  return [...changes.values()]
    .filter((change) => changedFiles(change).length > 0)
    .sort((a, b) => compare(keyOf(a), keyOf(b)));
}

export function changedFiles({ before, after }: ItemChange): { name: string; old?: ItemFile; now?: ItemFile }[] {
  const names = new Set([...(before?.files.keys() ?? []), ...(after?.files.keys() ?? [])]);
  return [...names]
    .map((name) => ({ name, old: before?.files.get(name), now: after?.files.get(name) }))
    .filter(({ old, now }) => !old || !now || old.executable !== now.executable || !old.bytes().equals(now.bytes()));
}

/** Undefined for a binary file. */
export function textOf(file: ItemFile | undefined): string | undefined {
  return file ? decode(file.bytes()) : "";
}
