import { isDeepStrictEqual as same } from "node:util";
import { isCollection, isMap, isPair, isScalar, isSeq, type YAMLMap, type YAMLSeq } from "yaml";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { textSource } from "../../fs/source-file.js";
import { type Fields, isMapping } from "../fields.js";
import { parseYamlDocument } from "../yaml.js";
import { parseYaml } from "../yaml-repair.js";
import { blockEntry, inline } from "./format.js";
import { type Collection, Layout, quoteOf } from "./layout.js";
import { begin, fill, insert, remove, replace } from "./splice.js";

/**
 * The YAML `text` with the changes that `change` makes to its data, and every other byte as it was. Throws a
 * Failure when the text is invalid, or when the result would not read back as that data.
 */
export function editYaml(file: string, text: string, change: (data: Fields) => void): string {
  const { fields: original, diagnostics } = parseYaml({ file, text: textSource(file, text).text() });
  if (!original) throw new Failure(diagnostics);
  const draft: Fields = copyOf(original);
  change(draft);
  const wanted = copyOf(draft);
  const seen = new Set<string>();
  const anchored = /[\s[{,]&\S/.test(text);
  for (let current: string | undefined = text; current !== undefined && !seen.has(current); ) {
    seen.add(current);
    const data: Fields | undefined = parseYaml({ file, text: textSource(file, current).text() }).fields;
    if (data && same(copyOf(data), wanted)) return current;
    current = data && step(current, copyOf(data), wanted);
  }
  const help = anchored
    ? "Make it by hand, or write out the values that the file shares through `&` and `<<`."
    : "Make it by hand.";
  throw new Failure(diagnostic("edit-unsupported", "this change cannot be made safely in this file", { file }, help));
}

/** A copy in which nothing is shared, as an alias and its anchor are, and a key set to undefined is gone. */
export function copyOf<T extends object>(data: T): T {
  return JSON.parse(JSON.stringify(data));
}

/** The text with the first difference applied. */
function step(text: string, data: Fields, wanted: Fields): string | undefined {
  const layout = new Layout(text);
  let document = parseYamlDocument(text);
  // The reader accepts an unquoted description that this parser refuses. Mask it with letters, which keeps every
  // offset.
  if (document.errors.length > 0)
    document = parseYamlDocument(text.replace(/(?<=^\ufeff?description: +)\S.*/m, (prose) => "x".repeat(prose.length)));
  if (document.errors.length > 0) return undefined;
  if (isMap(document.contents)) return stepInMap(layout, document.contents, data, wanted);
  const lines = Object.entries(wanted).flatMap(([key, value]) => blockEntry(key, value, layout.step));
  return Object.keys(data).length === 0 ? begin(layout, lines) : undefined;
}

function stepInMap(layout: Layout, map: YAMLMap, data: Fields, wanted: Fields): string | undefined {
  const indexOf = (name: string): number =>
    map.items.findIndex(({ key }) => isScalar(key) && String(key.value) === name);
  const differs = (key: string): boolean => !same(data[key], wanted[key]);
  const added = Object.keys(wanted).filter((key) => differs(key) && indexOf(key) === -1);
  if (added.length > 0) {
    const quote = quoteOf(map.items.at(-1));
    const entries = added.flatMap((key) =>
      map.flow ? `${inline(key, quote)}: ${inline(wanted[key], quote)}` : blockEntry(key, wanted[key], layout.step),
    );
    return insert(layout, map, map.items.length, entries);
  }
  const key = Object.keys(data).find(differs);
  const index = key === undefined ? -1 : indexOf(key);
  if (key === undefined || index === -1) return undefined;
  if (!Object.hasOwn(wanted, key)) return remove(layout, map, index);
  return stepInValue(layout, map, index, data[key], wanted[key]);
}

function stepInList(layout: Layout, list: YAMLSeq, data: unknown[], wanted: unknown[]): string | undefined {
  const different = data.findIndex((item, at) => !same(item, wanted[at]));
  const index = different === -1 ? data.length : different;
  const comesLater = (item: unknown, items: unknown[]): boolean => items.slice(index).some((it) => same(it, item));
  if (different !== -1 && data.length === wanted.length && same(data.slice(index + 1), wanted.slice(index + 1)))
    return stepInValue(layout, list, index, data[index], wanted[index]);
  if (different !== -1 && !comesLater(data[index], wanted)) {
    const changed = index < wanted.length && !comesLater(wanted[index], data);
    return changed ? stepInValue(layout, list, index, data[index], wanted[index]) : remove(layout, list, index);
  }
  const quote = quoteOf(list.items[Math.max(0, index - 1)]);
  const items = wanted.slice(index, different === -1 ? undefined : index + 1).map((item) => inline(item, quote));
  return insert(layout, list, index, list.flow ? items : items.map((item) => `- ${item}`));
}

function stepInValue(
  layout: Layout,
  parent: Collection,
  index: number,
  data: unknown,
  wanted: unknown,
): string | undefined {
  const item = parent.items[index];
  const node = isPair(item) ? item.value : item;
  // An empty block would read as null.
  const filled = typeof wanted === "object" && wanted !== null && Object.keys(wanted).length > 0;
  if (isMap(node) && isMapping(data) && isMapping(wanted) && (filled || node.flow))
    return stepInMap(layout, node, data, wanted);
  if (isSeq(node) && Array.isArray(data) && Array.isArray(wanted) && (filled || node.flow))
    return stepInList(layout, node, data, wanted);
  if (isPair(item) && !isCollection(node) && !parent.flow && filled && isMapping(wanted))
    return fill(layout, item, blockEntry("", wanted, layout.step).slice(1));
  return replace(layout, parent, index, inline(wanted, isMapping(wanted) ? "" : quoteOf(node)));
}
