// Where each header and each key of a valid TOML text stands. smol-toml gives values, and no offsets.

import { parse } from "smol-toml";
import { isMapping } from "./fields.js";
import type { KeyPath } from "./yaml-place.js";

/** A `[table]` header or a `key = value`. Offsets take in its whole lines, with the last line end. */
export interface Statement {
  isHeader: boolean;
  /** From the top of the file. A member of a `[[list]]` has its index. */
  path: KeyPath;
  /** How many steps of the path come from the header. */
  depth: number;
  start: number;
  /** Where the value or the header stops, before any comment. */
  valueEnd: number;
  end: number;
}

export function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  const counts = new Map<string, number>();
  let table: KeyPath = [];
  let [start, open, equals, valueEnd] = [0, 0, -1, 0];
  const finish = (end: number): void => {
    if (valueEnd > start) {
      const isHeader = equals === -1;
      if (isHeader) table = tableOf(text.slice(start, valueEnd).trim(), counts);
      const path = isHeader ? table : [...table, ...keysOf(text.slice(start, equals))];
      statements.push({ isHeader, path, depth: table.length, start, valueEnd, end });
    }
    [start, equals] = [end, -1];
  };
  const token = /"""|'''|#[^\n]*|[^\s"'#=[\]{}]+|[\S\n]/g;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const { 0: word, index } = match;
    if (word === "\n" && open === 0) finish(index + 1);
    if (word === "\n" || word[0] === "#") continue;
    if (word[0] === '"' || word[0] === "'") token.lastIndex = stringEnd(text, token.lastIndex, word);
    else if (word === "[" || word === "{") open++;
    else if (word === "]" || word === "}") open--;
    else if (word === "=" && equals === -1) equals = index;
    valueEnd = token.lastIndex;
  }
  finish(text.length);
  return statements;
}

/** How many steps two paths have in common, from the top. */
export function sharedSteps(one: KeyPath, other: KeyPath): number {
  const differs = one.findIndex((step, index) => step !== other[index]);
  return differs === -1 ? one.length : differs;
}

function stringEnd(text: string, from: number, quote: string): number {
  let at = from;
  while (at < text.length && !text.startsWith(quote, at)) at += quote[0] === '"' && text[at] === "\\" ? 2 : 1;
  at += quote.length;
  // A text of several lines may end with quotes of its own.
  while (quote.length === 3 && text[at] === quote[0]) at++;
  return at;
}

/** `counts` has the last index of each `[[list]]` so far. */
function tableOf(header: string, counts: Map<string, number>): KeyPath {
  const brackets = header.startsWith("[[") ? 2 : 1;
  const keys = keysOf(header.slice(brackets, -brackets));
  const path: (string | number)[] = [];
  for (const [index, key] of keys.entries()) {
    path.push(key);
    const id = JSON.stringify(path);
    if (brackets === 2 && index === keys.length - 1) counts.set(id, (counts.get(id) ?? -1) + 1);
    const member = counts.get(id);
    if (member !== undefined) path.push(member);
  }
  return path;
}

function keysOf(dotted: string): string[] {
  if (!/["']/.test(dotted)) return dotted.split(".").map((key) => key.trim());
  const keys: string[] = [];
  for (let table: unknown = parse(`${dotted} = 0`); isMapping(table); table = Object.values(table)[0])
    keys.push(...Object.keys(table));
  return keys;
}
