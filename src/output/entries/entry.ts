import { compare } from "../../diagnostics/compare.js";
import type { Place } from "../../diagnostics/diagnostic.js";
import { sha256 } from "../../fs/hash.js";
import type { Fields } from "../../syntax/fields.js";
import { isMapping, mappingField } from "../../syntax/fields.js";
import type { Artifact } from "../artifact.js";

/** A part of a file that agentcc shares with the user: a key, a member of a list, or a marked block of text. */
export interface Entry {
  /** The shared file, relative to the output folder. It may lie one folder up. */
  readonly file: string;
  /** A `container` is an empty list or object that must exist, and that others may add to. */
  readonly type: "key" | "member" | "container" | "block";
  /** The way to the key, or to the member's list. For a block, its name. */
  readonly keys: readonly string[];
  readonly value: unknown;
  /** The source to edit instead, relative to the project. */
  readonly origin: string;
  /** Where it stands in that source. */
  place(): Place;
}

export function isEntry(emitted: Artifact | Entry): emitted is Entry {
  return "keys" in emitted;
}

/** What the entries of one JSON file add up to. */
export type EntryTree =
  | { type: "object"; first: Entry; children: Map<string, EntryTree> }
  /** Members are by their hashes, in order. */
  | { type: "array"; first: Entry; members: Map<string, Entry> }
  | { type: "value"; first: Entry };

/**
 * Lists add up and hold each member once, in its last place, since an exception lifts only the rules before it. Of two
 * values for one key, the later wins.
 */
export function entryTree(entries: readonly Entry[]): EntryTree | undefined {
  const add = (tree: EntryTree | undefined, entry: Entry, depth: number): EntryTree => {
    const key = entry.keys[depth];
    if (key === undefined && (entry.type === "key" || entry.type === "block")) return { type: "value", first: entry };
    if (key === undefined && (entry.type === "member" || Array.isArray(entry.value))) {
      const list = tree?.type === "array" ? tree : ({ type: "array", first: entry, members: new Map() } as const);
      const hash = hashValue(entry.value);
      if (entry.type !== "member") return list;
      list.members.delete(hash);
      list.members.set(hash, entry);
      return list;
    }
    const object = tree?.type === "object" ? tree : ({ type: "object", first: entry, children: new Map() } as const);
    if (key !== undefined) object.children.set(key, add(object.children.get(key), entry, depth + 1));
    return object;
  };
  return entries.reduce<EntryTree | undefined>((tree, entry) => add(tree, entry, 0), undefined);
}

/** The entries that count once all are merged. */
export function winningEntries(entries: readonly Entry[]): Entry[] {
  const within = (tree: EntryTree): Entry[] => {
    if (tree.type === "value") return [tree.first];
    const inner = tree.type === "array" ? [...tree.members.values()] : [...tree.children.values()].flatMap(within);
    return inner.length > 0 ? inner : [tree.first];
  };
  return [...entriesByFile(entries).values()].flatMap((ofFile) => {
    const tree = entryTree(ofFile);
    return tree ? within(tree) : [];
  });
}

/** The JSON that a file with only these entries would hold. */
export function dataOf(entries: readonly Entry[]): Fields {
  const valueIn = (tree: EntryTree): unknown => {
    if (tree.type === "value") return tree.first.value;
    if (tree.type === "array") return [...tree.members.values()].map(({ value }) => value);
    return Object.fromEntries([...tree.children].map(([key, child]) => [key, valueIn(child)]));
  };
  const tree = entryTree(entries);
  return tree ? mappingField(valueIn(tree)) : {};
}

export function entriesByFile(entries: readonly Entry[]): Map<string, Entry[]> {
  const byFile = new Map<string, Entry[]>();
  for (const entry of entries) {
    const known = byFile.get(entry.file) ?? [];
    if (known.push(entry) === 1) byFile.set(entry.file, known);
  }
  return byFile;
}

/** The order of keys makes no difference, since a client that rewrites its file may change it. */
export function hashValue(value: unknown): string {
  const sorted = (_: string, inner: unknown): unknown =>
    isMapping(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => compare(a, b))) : inner;
  return sha256(JSON.stringify(value, sorted));
}
