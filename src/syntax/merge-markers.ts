import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import type { Locate } from "../diagnostics/position.js";
import { maskCode } from "./markdown/mask.js";

/** Not the search-and-replace blocks that prompts teach, which borrow the markers. */
const EDGE = /^(?:<{7}|>{7}) (?!(?:SEARCH|FIND|ORIGINAL|OLD|REPLACE|UPDATED|NEW)\s*$).*/gm;

/**
 * Reports each conflict that git left in `text`, and each marker left over from one. Mask the code of Markdown first.
 * `=======` alone is never reported, since it also underlines a heading.
 */
export function checkMergeMarkers(text: string, locate: Locate): Diagnostic[] {
  if (!mayHoldMergeMarkers(text)) return [];
  const edges = [...text.matchAll(EDGE)];
  return edges.flatMap(({ 0: line, index }, at) => {
    const opens = line.startsWith("<");
    if (!opens && edges[at - 1]?.[0].startsWith("<")) return [];
    const whole = opens && edges[at + 1]?.[0].startsWith(">");
    const message = whole ? "an unresolved merge starts here" : "this marker is left from an unresolved merge";
    const help = whole
      ? "Keep the lines that you want, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines. An example belongs in a code fence."
      : "Check the lines around it, and delete it.";
    return diagnostic("unresolved-merge", message, locate(index, line.length), help);
  });
}

/** The same for Markdown, in whose code a marker may be an example. */
export function checkMergeOutsideCode(text: string, locate: Locate): Diagnostic[] {
  return mayHoldMergeMarkers(text) ? checkMergeMarkers(maskCode(text).prose, locate) : [];
}

/** For a file that is read no further. If `diagnostics` could lower these, what it defines would be dropped without a word. */
export function asFatal(merges: Diagnostic[]): Diagnostic[] {
  return merges.map((entry) => ({ ...entry, fatal: true }));
}

export function mayHoldMergeMarkers(text: string): boolean {
  // V8 finds a text of up to six characters fastest.
  return (text.includes("<<<<") || text.includes(">>>>")) && /<<<<<<< |>>>>>>> /.test(text);
}
