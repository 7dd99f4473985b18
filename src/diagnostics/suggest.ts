/** The candidate that `word` is most likely a typo of. Letter case, `-` and `_` do not count. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const wanted = fold(word);
  let best: string | undefined;
  let bound = Math.min(4, Math.max(1, Math.floor(wanted.length / 3))) + 1;
  for (const candidate of candidates) {
    const folded = fold(candidate);
    if (candidate === word || Math.abs(folded.length - wanted.length) >= bound) continue;
    const steps = distance(wanted, folded);
    if (steps < bound) [best, bound] = [candidate, steps];
  }
  return best;
}

/** A help line: the nearest candidate, if there is one, then `more`. */
export function didYouMean(word: string, candidates: Iterable<string>, more = ""): string {
  const match = nearest(word, candidates);
  return match === undefined ? more : `Did you mean "${match}"? ${more}`.trim();
}

function fold(word: string): string {
  return word.slice(0, 200).toLowerCase().replace(/[-_ ]/g, "");
}

/** Edit distance, with a swap of neighbours as one step. */
function distance(a: string, b: string): number {
  let before: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const replace = (above[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swap =
        i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? (before[j - 2] ?? 0) + 1 : replace;
      row.push(Math.min(replace, swap, (above[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1));
    }
    [before, above] = [above, row];
  }
  return above[b.length] ?? 0;
}
