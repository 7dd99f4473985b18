import { type Document, isAlias, isMap, isNode, isScalar, isSeq, type Node } from "yaml";
import type { Place } from "../diagnostics/diagnostic.js";
import { locator } from "../diagnostics/position.js";
import { parseYamlDocument, type YamlText } from "./yaml.js";

export type KeyPath = readonly (string | number)[];

/** The place of the value at `path`. `part` picks its key instead, or some text within it. */
export type PlaceOf = (path: KeyPath, part?: "key" | { text: string }) => Place;

/** Finds values in YAML. The text is parsed only when a place is asked for, which a clean compile never does. */
export function yamlPlaces(read: () => YamlText): PlaceOf {
  let parsed: { text: string; document: Document; locate: ReturnType<typeof locator> } | undefined;
  return (path, part) => {
    if (!parsed) {
      const { file, text, firstLine } = read();
      parsed = { text, document: parseYamlDocument(text), locate: locator(file, text, firstLine) };
    }
    const { text, document, locate } = parsed;
    const { key, value, exact } = descend(document, path);
    const whole = exact && part !== "key" && (isScalar(value) || typeof part === "object" || !key);
    const [start = 0, end = start] =
      (whole && value?.range?.[0] !== value?.range?.[1] ? value : (key ?? value))?.range ?? [];
    const within = typeof part === "object" ? text.slice(start, end).indexOf(part.text) : -1;
    if (typeof part === "object" && within !== -1) return locate(start + within, part.text.length);
    return locate(start, text.slice(start, end).split("\n", 1)[0]?.length);
  };
}

/** The deepest node on `path` that exists. */
function descend(document: Document, path: KeyPath): { key?: Node; value?: Node; exact: boolean } {
  let key: Node | undefined;
  let value: Node | undefined = document.contents ?? undefined;
  for (const step of path) {
    const parent: unknown = isAlias(value) ? value.resolve(document) : value;
    const pair = isMap(parent) ? parent.items.findLast((item) => String(item.key) === String(step)) : undefined;
    const next: unknown = isSeq(parent) ? parent.items[Number(step)] : pair?.value;
    if (!pair && !isNode(next)) return { key, value, exact: false };
    key = isNode(pair?.key) ? pair.key : undefined;
    value = isNode(next) ? next : undefined;
  }
  return { key, value, exact: true };
}
