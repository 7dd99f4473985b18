import { diagnostic, type Place } from "../../diagnostics/diagnostic.js";
import type { Locate } from "../../diagnostics/position.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import { LIMITS } from "../../fs/limits.js";
import { findDelimiterPairs, stripDelimiters } from "../../syntax/liquid/delimiters.js";
import { maskCode } from "../../syntax/markdown/mask.js";

/** Strips one value of metadata, with a warning if that changed it. */
export function sanitizeValue(text: string, name: string, place: () => Place): Result<string> {
  const clean = stripDelimiters(text);
  if (clean === text) return { value: text, diagnostics: [] };
  const help = "To keep them, set `sanitize: false` in agent.yaml or the config.";
  const warning = diagnostic("delimiter-stripped", `Liquid delimiters were removed from ${name}`, place(), help);
  return { value: clean, diagnostics: [warning] };
}

/** Strips the delimiters of every pair in a partial's prose. Code stays byte for byte, and lines keep their numbers. */
export function sanitizePartial(text: string, locate: Locate): Result<string> {
  const masked = maskCode(text);
  const found = new Collector();
  let result = "";
  let from = 0;
  for (const [count, { start, end }] of findDelimiterPairs(masked).entries()) {
    result += text.slice(from, start);
    // A pair may enclose a code span, which is kept whole.
    for (const { 0: piece, index } of masked.prose.slice(start, end).matchAll(/\0+|[^\0]+/g)) {
      result += piece[0] === "\0" ? text.slice(start + index, start + index + piece.length) : stripDelimiters(piece);
    }
    from = end;
    if (count >= LIMITS.findings) continue;
    const help =
      "To keep them, put the text in backticks or set `sanitize: false`. To run it as Liquid, name the file *.md.liquid.";
    found.add(
      diagnostic(
        "delimiter-stripped",
        "Liquid delimiters were removed from this text",
        locate(start, end - start),
        help,
      ),
    );
  }
  return found.result(result + text.slice(from));
}
