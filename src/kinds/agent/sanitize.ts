import { type Diagnostic, diagnostic, type Place } from "../../diagnostics/diagnostic.js";
import type { Locate } from "../../diagnostics/position.js";
import { LIMITS } from "../../fs/limits.js";
import { maskCode } from "../../syntax/markdown/mask.js";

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

/** Strips one value of metadata, with a warning if that changed it. */
export function sanitizeValue(text: string, name: string, place: () => Place, into: Diagnostic[]): string {
  const clean = stripDelimiters(text);
  if (clean === text) return text;
  const help = "To keep them, set `sanitize: false` in agent.yaml or the config.";
  into.push(diagnostic("delimiter-stripped", `Liquid delimiters were removed from ${name}`, place(), help));
  return clean;
}

/** Each `{{ … }}` and `{% … %}` in masked prose. A pair never crosses a blank line, and nested ones count as one. */
export function findDelimiterPairs(prose: string): { start: number; end: number }[] {
  const pairs: { start: number; end: number }[] = [];
  if (!prose.includes("{")) return pairs;
  let open: number[] = [];
  for (const { 0: run, index } of prose.matchAll(/\{[{%]+|[}%]+\}|[}%]+|\n[ \t]*\n/g)) {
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

/** Strips the delimiters of every pair in a partial's prose. Code stays byte for byte, and lines keep their numbers. */
export function sanitizePartial(text: string, locate: Locate, into: Diagnostic[], { prose } = maskCode(text)): string {
  let result = "";
  let from = 0;
  for (const [count, { start, end }] of findDelimiterPairs(prose).entries()) {
    result += text.slice(from, start);
    // A pair may enclose a code span, which is kept whole.
    for (const { 0: piece, index } of prose.slice(start, end).matchAll(/\0+|[^\0]+/g)) {
      result += piece[0] === "\0" ? text.slice(start + index, start + index + piece.length) : stripDelimiters(piece);
    }
    from = end;
    if (count >= LIMITS.findings) continue;
    const help =
      "To keep them, put the text in backticks or set `sanitize: false`. To run it as Liquid, name the file *.md.liquid.";
    into.push(
      diagnostic(
        "delimiter-stripped",
        "Liquid delimiters were removed from this text",
        locate(start, end - start),
        help,
      ),
    );
  }
  return result + text.slice(from);
}
