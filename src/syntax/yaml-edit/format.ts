import { isMapping } from "../fields.js";
import { unicodeEscape } from "../unicode-escape.js";
import { parseMapping } from "../yaml.js";

/** The quote that strings get even when they need none. */
export type Quote = "" | "'" | '"';

const WIDTH = 100;
const PLAIN = /^[\w./][\w./@-]*(?:[ :][\w./@-]+)*$/;
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\ufeff]/gu;

/** A value on one line, valid inside brackets too. */
export function inline(value: unknown, quote: Quote = ""): string {
  if (Array.isArray(value)) return `[${value.map((item) => inline(item, quote)).join(", ")}]`;
  if (isMapping(value)) {
    const pairs = Object.entries(value).map(([key, item]) => `${inline(key, quote)}: ${inline(item, quote)}`);
    return pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`;
  }
  if (typeof value !== "string") return String(value);
  if (quote === "" && PLAIN.test(value) && parseMapping({ file: "", text: `a: ${value}` }).value?.a === value)
    return value;
  if (quote === "'" && value.search(UNPRINTABLE) === -1) return `'${value.replaceAll("'", "''")}'`;
  return JSON.stringify(value).replace(UNPRINTABLE, unicodeEscape);
}

/** The lines of a new key in a block mapping. `step` is one level of indentation. */
export function blockEntry(key: string, value: unknown, step: string): string[] {
  const line = `${inline(key)}: ${inline(value)}`;
  const children = isMapping(value)
    ? Object.entries(value).flatMap(([name, item]) => blockEntry(name, item, step))
    : Array.isArray(value) && line.length > WIDTH
      ? value.map((item) => `- ${inline(item)}`)
      : [];
  return children.length === 0 ? [line] : [`${inline(key)}:`, ...children.map((child) => step + child)];
}
