// Each function returns the whole text with one change. `remove` takes out exactly what `insert` puts in.
import { isCollection, isPair, type Pair } from "yaml";
import { type Collection, isBlank, type Layout, startOf } from "./layout.js";

/** Adds entries before the one at `index`, or at the end. In a block they are lines, and in brackets items. */
export function insert(layout: Layout, parent: Collection, index: number, entries: string[]): string {
  return (parent.flow ? insertInBrackets : insertInBlock)(layout, parent, index, entries);
}

export function remove(layout: Layout, parent: Collection, index: number): string {
  return (parent.flow ? removeFromBrackets : removeFromBlock)(layout, parent, index);
}

/** Puts `written` in the place of an item, or of a pair's value. */
export function replace(layout: Layout, parent: Collection, index: number, written: string): string {
  const item = parent.items[index];
  const value = isPair(item) ? item.value : item;
  const { start: first, end } = layout.span(parent, index);
  const afterKey = isPair(item) && (isBlank(value) || (isCollection(value) && !value.flow));
  const start = afterKey ? layout.afterColon(item) : startOf(value);
  const comments = layout.below(layout.commentsIn({ start, end }), layout.indent(first));
  const lineEnd = layout.lineEnd(end);
  return layout.splice(start, lineEnd, (afterKey ? " " : "") + written + layout.text.slice(end, lineEnd) + comments);
}

/** Gives a key lines below it, in the place of a scalar or of nothing. */
export function fill(layout: Layout, pair: Pair, lines: string[]): string {
  const [start, end] = [layout.afterColon(pair), layout.endOf(pair)];
  const below = layout.below([...layout.commentsIn({ start, end }), ...lines], layout.indent(startOf(pair.key)));
  return layout.splice(start, layout.lineEnd(end), layout.text.slice(end, layout.lineEnd(end)) + below);
}

/** Adds the first lines to a text that holds only comments, or nothing. */
export function begin({ text, eol }: Layout, lines: string[]): string {
  return /(?:^\ufeff?|\n)$/.test(text) ? text + lines.join(eol) + eol : text + eol + lines.join(eol);
}

function insertInBlock(layout: Layout, parent: Collection, index: number, lines: string[]): string {
  const { start, end } = layout.span(parent, Math.max(0, index - 1));
  const indent = layout.indent(start);
  if (index === 0) return layout.splice(start, start, lines.map((line) => line + layout.eol + indent).join(""));
  // Comments that are indented further belong to the entry above.
  const deeper = new RegExp(`^(?:\\r?\\n${indent} +#[^\\r\\n]*)*`);
  const lineEnd = layout.lineEnd(end);
  const at = lineEnd + (deeper.exec(layout.text.slice(lineEnd))?.[0].length ?? 0);
  return layout.splice(at, at, layout.below(lines, indent));
}

function removeFromBlock(layout: Layout, parent: Collection, index: number): string {
  const { start, end: last } = layout.span(parent, index);
  const end = layout.lineEnd(last);
  const comments = layout.commentsIn({ start, end });
  if (comments.length > 0) return layout.splice(start, end, comments.join(layout.eol + layout.indent(start)));
  return layout.startsLine(start) ? removeLines(layout, start, end) : layout.splice(start, end);
}

function removeLines(layout: Layout, start: number, end: number): string {
  const { text } = layout;
  const from = layout.lineStart(start);
  if (text[from - 1] === "\n") return layout.splice(from - (text[from - 2] === "\r" ? 2 : 1), end);
  return layout.splice(from, end + (/^\r?\n/.exec(text.slice(end))?.[0].length ?? 0));
}

function insertInBrackets(layout: Layout, parent: Collection, index: number, items: string[]): string {
  const joined = items.join(", ");
  if (parent.items.length === 0) return layout.splice(startOf(parent) + 1, startOf(parent) + 1, joined);
  const { start, end } = layout.span(parent, Math.min(index, parent.items.length - 1));
  if (index < parent.items.length) return layout.splice(start, start, `${joined}, `);
  const lineEnd = layout.lineEnd(end);
  if (!layout.startsLine(start) || layout.endOf(parent) <= lineEnd) return layout.splice(end, end, `, ${joined}`);
  const trailing = layout.commaAfter(end) !== undefined;
  const lines = items.map((item, at) => (trailing || at < items.length - 1 ? `${item},` : item));
  const rest = layout.text.slice(end, lineEnd);
  return layout.splice(end, lineEnd, (trailing ? "" : ",") + rest + layout.below(lines, layout.indent(start)));
}

function removeFromBrackets(layout: Layout, parent: Collection, index: number): string {
  const { text } = layout;
  const { start, end } = layout.span(parent, index);
  const next = layout.commaAfter(end);
  const previous = index === 0 ? undefined : layout.commaAfter(layout.span(parent, index - 1).end);
  const kept = (to: number): string =>
    layout
      .commentsIn({ start, end: to })
      .map((comment) => ` ${comment}${layout.eol}${layout.indent(start)}`)
      .join("");
  if (previous !== undefined && !layout.startsLine(start)) return layout.splice(previous, end, kept(end));
  const stop = next === undefined ? end : next + 1;
  const lineEnd = layout.lineEnd(stop);
  const rest = text.slice(stop, lineEnd);
  const cut =
    layout.startsLine(start) && rest.trim() === "" && kept(stop) === ""
      ? removeLines(layout, start, lineEnd)
      : layout.splice(start, next === undefined ? stop : lineEnd - rest.trimStart().length, kept(stop));
  // The item above is now the last, in a list with no trailing comma.
  return next === undefined && previous !== undefined ? cut.slice(0, previous) + cut.slice(previous + 1) : cut;
}
