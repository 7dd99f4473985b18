import { getNodeValue, type Node } from "jsonc-parser";
import { compare } from "../../diagnostics/compare.js";
import type { Place } from "../../diagnostics/diagnostic.js";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import type { Locate } from "../../diagnostics/position.js";
import { locator } from "../../diagnostics/position.js";
import type { Original } from "../../fs/editable.js";
import { afterMark } from "../../fs/editable.js";
import type { SourceChange } from "../../fs/write-sources.js";
import { parseJsonTree, whyInvalid } from "../../syntax/json.js";
import { formatValue, type Item, JsonContainer, type Layout } from "../../syntax/json-container.js";
import type { Entry, EntryTree } from "./entry.js";
import { entryTree, hashValue } from "./entry.js";
import { Ledger } from "./ledger.js";
import { pairMembers } from "./pair-members.js";
import type { Recorded } from "./records.js";
import { keyId, kinsOf, memberId, noteId, recordedTree } from "./records.js";

/**
 * The text of a JSON file once it holds `entries`, and none that agentcc wrote and no longer wants. `text` is undefined
 * for a file that is absent, and so is the result for one to delete. Throws a Failure when it does not parse.
 */
export function mergeJson(text: string | undefined, entries: Entry[], ledger: Ledger): string | undefined {
  const { file } = ledger.options;
  const recorded = recordedTree(ledger.recordedIds);
  const wanted = entryTree(entries);
  const source = text ?? "";
  const eol = /\r\n?|\n/.exec(source)?.[0] ?? "\n";
  const layout = { eol, step: indentStep(source), indent: "" };
  const merger = new Merger(source, ledger, locator(file, source));

  const isBlank = /^[ \t\r\n]*$/.test(source);
  const blank = isBlank ? text : recorded.notes.get("blank")?.replaceAll("\n", eol);
  if (blank !== undefined) {
    const holdsAfter = Boolean(wanted || ledger.options.keepUnwanted);
    ledger.note(noteId("", "blank", blank), { holdsNow: !isBlank, holdsAfter });
  }
  if (isBlank) return wanted ? merger.merge({ wanted, recorded, id: "", keys: [], layout }) + eol : text;

  const { root, errorAt } = parseJsonTree(source, true);
  if (!root) throw new Failure(whyInvalid(file, source, errorAt));
  const merged = merger.merge({ node: root, wanted, recorded, id: "", keys: [], layout });
  const [head, tail] = [source.slice(0, root.offset), source.slice(root.offset + root.length)];
  return merged === undefined && (head + tail).trim() === "" ? blank : head + (merged ?? "{}") + tail;
}

/** The least indentation of a key or a value, which entries that were added earlier therefore do not change. */
function indentStep(text: string): string {
  const indents = text.match(/(?<=[\r\n])[ \t]+(?=["{[])/g) ?? ["  "];
  return indents.reduce((least, indent) => (indent.length < least.length ? indent : least));
}

/** One place in the file: what is there, what is wanted there and what was recorded of it. */
interface Spot {
  node?: Node;
  wanted?: EntryTree;
  recorded?: Recorded;
  id: string;
  keys: string[];
  layout: Layout;
}

/** What becomes of a container's items. The user's are in neither. */
interface Changes {
  /** Agentcc's, old and new, in the order that they should have. */
  own: Item[];
  removed: Set<Item>;
}

class Merger {
  constructor(
    private readonly text: string,
    private readonly ledger: Ledger,
    private readonly locate: Locate,
  ) {}

  /** The new text of the value at a spot. Undefined when there is to be none. */
  merge(spot: Spot): string | undefined {
    const { wanted, recorded } = spot;
    // A key may turn from a value into a list or an object, or back. What agentcc had there goes first.
    if (wanted?.type === "value") {
      const isGone =
        spot.node && recorded && !recorded.isKey && this.container({ ...spot, wanted: undefined }) === undefined;
      return this.value(isGone ? { ...spot, node: undefined } : spot, wanted.first);
    }
    const isGone = recorded?.isKey && this.value(spot) === undefined;
    return this.container(isGone ? { ...spot, node: undefined } : spot);
  }

  private value({ node, id, keys, layout }: Spot, entry?: Entry): string | undefined {
    const action = this.ledger.decide({
      name: nameOf(keys),
      wanted: entry && { id, hash: hashValue(entry.value), entry },
      recordedId: id,
      actual: node && { hash: hashValue(getNodeValue(node)), place: () => this.placeOf(node) },
    });
    if (action === "write") return formatValue(entry?.value, layout);
    return action === "keep" ? this.textOf(node) : undefined;
  }

  private container(spot: Spot): string | undefined {
    const { ledger } = this;
    const { node, wanted, recorded, id, keys, layout } = spot;
    const type = wanted?.type ?? node?.type;
    if (type !== "object" && type !== "array") return this.textOf(node);
    if (node && wanted && node.type !== type) {
      const isGone = recorded && this.container({ ...spot, wanted: undefined }) === undefined;
      const isFree = isGone || ledger.mayReplace(nameOf(keys), wanted.first, () => this.placeOf(node));
      return isFree ? this.container({ ...spot, node: undefined, recorded: undefined }) : this.textOf(node);
    }

    const container = new JsonContainer(type, layout, this.text, node);
    const changes = type === "object" ? this.keys(container, spot) : this.members(container, spot);
    const items = arrange(container.items, changes, type === "array");

    const holdsAfter = Boolean(wanted || ledger.options.keepUnwanted);
    const made = !node || recorded?.notes.has("made") || (ledger.options.adopt && wanted !== undefined);
    const space = container.items.length === 0 ? container.end : recorded?.notes.get("space");
    if (made) ledger.note(noteId(id, "made"), { holdsNow: node !== undefined, holdsAfter });
    else if (space && space.trim() === "")
      ledger.note(noteId(id, "space", space), {
        holdsNow: container.items.length > 0,
        holdsAfter: holdsAfter && items.length > 0,
      });

    const text = container.format(items, recorded?.notes.get("space")?.replaceAll("\n", layout.eol));
    return made && !holdsAfter && text.slice(1, -1).trim() === "" ? undefined : text;
  }

  /** New keys go in sorted order, so that the result does not depend on when each arrived. */
  private keys(container: JsonContainer, { wanted, recorded, id, keys }: Spot): Changes {
    const wantedKeys = wanted?.type === "object" ? wanted.children : undefined;
    // Of a key that is given twice, the last counts.
    const present = new Map(container.items.map((item) => [item.node?.children?.[0]?.value, item]));
    const changes: Changes = { own: [], removed: new Set() };
    for (const key of [...new Set([...(wantedKeys?.keys() ?? []), ...(recorded?.children.keys() ?? [])])].sort(
      compare,
    )) {
      const item = present.get(key);
      const node = item?.node?.children?.[1];
      const childId = keyId(id, key);
      const text = this.merge({
        node,
        wanted: wantedKeys?.get(key),
        recorded: recorded?.children.get(key),
        id: childId,
        keys: [...keys, key],
        layout: container.inner,
      });
      if (!item?.node || !node) {
        if (text !== undefined) changes.own.push(container.newItem(`${JSON.stringify(key)}: ${text}`));
      } else if (text === undefined) changes.removed.add(item);
      else {
        item.text = this.text.slice(item.node.offset, node.offset) + text;
        if (this.ledger.after.has(childId) || this.ledger.after.has(noteId(childId, "made"))) changes.own.push(item);
      }
    }
    return changes;
  }

  private members(container: JsonContainer, { wanted, recorded, id, keys }: Spot): Changes {
    const { ledger } = this;
    const changes: Changes = { own: [], removed: new Set() };
    const present = container.items.map((item) => {
      const value: unknown = item.node && getNodeValue(item.node);
      const [kin, ...otherKins] = kinsOf(value);
      return { item, hash: hashValue(value), kin, otherKins };
    });
    const members = [...(wanted?.type === "array" ? wanted.members : [])].map(([hash, entry]) => ({
      hash,
      entry,
      kin: kinsOf(entry.value)[0],
    }));
    const records = recorded?.members ?? [];
    for (const pair of pairMembers(members, records, present, (record) => ledger.wasWritten(record.id))) {
      const { wanted: member, record, actual } = pair;
      const item = actual?.item;
      const newId = member && memberId(id, member.kin, member.hash);
      const action = ledger.decide({
        name: `this entry of ${nameOf(keys)}`,
        wanted: member && newId ? { ...member, id: newId } : undefined,
        recordedId: record?.id,
        actual: actual && { hash: actual.hash, place: () => this.placeOf(item?.node) },
      });
      if (item && action !== "keep") changes.removed.add(item);
      if (action === "write") changes.own.push(container.newItem(formatValue(member?.entry.value, container.inner)));
      else if (item && newId && ledger.after.has(newId)) changes.own.push(item);
    }
    return changes;
  }

  private textOf(node: Node | undefined): string | undefined {
    return node && this.text.slice(node.offset, node.offset + node.length);
  }

  private placeOf(node: Node | undefined): Place {
    const { offset = 0 } = (node?.parent?.type === "property" ? node.parent : node) ?? {};
    return this.locate(offset);
  }
}

/**
 * The user's items keep their order. A new one goes beside agentcc's others, or at the end if there are none. In a
 * list, agentcc's own also take the order of their sources.
 */
function arrange(present: Item[], { own, removed }: Changes, isOrdered: boolean): Item[] {
  const rank = new Map(own.map((item, index) => [item, index]));
  const lastOwn = present.findLast((item) => rank.has(item) || removed.has(item));
  const items = new Set<Item>();
  let next = 0;
  const addWhile = (goesOn: (item: Item) => boolean): void => {
    for (let item = own[next]; item && goesOn(item); item = own[++next]) if (isOrdered || !item.node) items.add(item);
  };
  for (const item of present) {
    if (removed.has(item)) addWhile(({ node }) => !node);
    else {
      addWhile(() => next <= (rank.get(item) ?? -1));
      items.add(item);
    }
    if (item === lastOwn) addWhile(() => true);
  }
  addWhile(() => true);
  return [...items];
}

function nameOf(keys: string[]): string {
  return `\`${keys.join(".")}\``;
}

/** The change that adds entries to a JSON source, and records nothing. Throws a Failure when a key has another value. */
export function addToJson(original: Original, entries: Omit<Entry, "file">[]): SourceChange {
  const { file, bytes } = original;
  const ledger = new Ledger({ written: new Map(), pending: new Map() }, { file, forceHint: "" });
  const { text, change } = afterMark(original);
  const merged = mergeJson(
    bytes && text,
    entries.map((entry) => ({ ...entry, file })),
    ledger,
  );
  const [taken] = ledger.diagnostics;
  if (taken) throw new Failure(diagnostic("already-exists", "this has another value already", taken, "Edit it here."));
  return change(merged ?? "");
}
