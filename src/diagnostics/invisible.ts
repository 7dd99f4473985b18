// Characters that a model reads and a person does not see.

/** Zero-width characters, direction controls, variation selectors and tags. Ordinary text uses some of each. */
const RUN = /(?:[\u200b-\u200d\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]|[\ufe00-\ufe0f]|\udb40[\udc00-\uddef])+/g;

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const ISOLATES = /^[\u202a-\u202c\u2066-\u2069]+$/;
const JOINERS = /^(?:[\ufe00-\ufe0f]|\udb40[\udd00-\uddef])?[\u200b-\u200d\u2060]?$/;
/** A region's code in tags, which after a black flag makes the flag of, say, Scotland. */
const FLAG_TAGS = /^(?:\udb40[\udc30-\udc39\udc61-\udc7a]){3,7}\udb40\udc7f$/;

/** Whether a run is part of an emoji, or of a script that needs it. */
function isOrdinary(run: string, at: number, text: string): boolean {
  const [before, after] = [text[at - 1] ?? " ", text[at + run.length] ?? " "];
  if (at === 0 && run === "\ufeff") return true;
  // People put a zero-width space beside backticks to keep an inner fence from closing the outer one.
  if (JOINERS.test(run)) return before > "~" || after > "~" || before === "`" || after === "`";
  if (ISOLATES.test(run)) return RIGHT_TO_LEFT.test(text.slice(Math.max(0, at - 40), at + 40));
  return FLAG_TAGS.test(run) && text.endsWith("\u{1f3f4}", at);
}

export function findInvisible(text: string): { run: string; at: number }[] {
  return [...text.matchAll(RUN)].flatMap(({ 0: run, index: at }) => (isOrdinary(run, at, text) ? [] : { run, at }));
}

export function codePoints(run: string): string[] {
  return Array.from(run, (char) => `U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`);
}

/** Writes each one out, as in `<U+202E>`. */
export function showInvisible(text: string): string {
  return text.replace(RUN, (run, at: number) =>
    isOrdinary(run, at, text) && !ISOLATES.test(run) ? run : `<${codePoints(run).join(" ")}>`,
  );
}
