import type { Masked } from "../markdown/masked.js";

const DELIMITER = /\{\{|\}\}|\{%|%\}/;
const DELIMITERS = new Set(["{{", "}}", "{%", "%}"]);

/** Removes Liquid delimiters until none is left, in one pass: removing one can join its neighbours into another. */
export function stripDelimiters(text: string): string {
  if (!DELIMITER.test(text)) return text;
  const kept: string[] = [];
  for (const char of text) {
    if (DELIMITERS.has(kept.at(-1) + char)) kept.pop();
    else kept.push(char);
  }
  return kept.join("");
}

/** Each `{{ … }}` and `{% … %}` in the prose. A pair never crosses a blank line, and nested ones count as one. */
export function findDelimiterPairs(masked: Masked): { start: number; end: number }[] {
  const pairs: { start: number; end: number }[] = [];
  if (!masked.inProse("{").some((at) => DELIMITERS.has(masked.text.slice(at, at + 2)))) return pairs;
  let open: number[] = [];
  for (const { 0: run, index } of masked.prose.matchAll(/\{[{%]+|[}%]+\}|[}%]+|\n[ \t]*\n/g)) {
    if (run[0] === "\n") open = [];
    else if (run[0] === "{") open.push(index);
    else if (run.length > 1 && run.endsWith("}") && open.length > 0) {
      const start = open.pop() as number;
      while ((pairs.at(-1)?.start ?? -1) > start) pairs.pop();
      pairs.push({ start, end: index + run.length });
    }
  }
  return pairs;
}
