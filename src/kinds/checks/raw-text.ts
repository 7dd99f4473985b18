import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { codePoints, findInvisible } from "../../diagnostics/invisible.js";
import { locator } from "../../diagnostics/position.js";
import { LIMITS } from "../../fs/limits.js";
import { checkMergeMarkers, checkMergeOutsideCode, mayHoldMergeMarkers } from "../../syntax/merge-markers.js";

/** Every invisible character has one of these in its UTF-8, and little other text does. */
const BYTES_OF_INVISIBLE = [..."\x8b\x8c\x8d\xaa\xab\xac\xad\xae\xf3", "\xe2\x81", "\xef\xb8", "\xef\xbb"];

/** A quick test on UTF-8 that was read as Latin-1. False means that `checkRawText` would find nothing. */
export function mayHaveRawProblems(latin1: string): boolean {
  return mayHoldMergeMarkers(latin1) || BYTES_OF_INVISIBLE.some((bytes) => latin1.includes(bytes));
}

/** Finds what nobody means to send to a model, wherever in a file it stands: merge markers and invisible text. */
export function checkRawText(file: string, text: string): Diagnostic[] {
  const locate = locator(file, text);
  // Code and data have their own uses for any character, and no fences.
  if (/\.(?:json|toml|sh|py|rb|[cm]?[jt]s)$/.test(file)) return checkMergeMarkers(text, locate);
  const invisible = findInvisible(text)
    .slice(0, LIMITS.findings)
    .map(({ run, at }) => {
      const points = codePoints(run);
      const shown = `${points.slice(0, 4).join(" ")}${points.length > 4 ? ` and ${points.length - 4} more` : ""}`;
      const help = "Remove them. If you did not write this file, check who did: they can hide instructions.";
      return diagnostic(
        "invisible-text",
        `invisible characters reach the model: ${shown}`,
        locate(at, run.length),
        help,
      );
    });
  return [...invisible, ...checkMergeOutsideCode(text, locate)];
}
