// A client wraps, joins and escapes what it sends, so a text is recognised by samples of it.

/** Words that no client escapes, fills in or drops. */
const PLAIN_RUN = /[\p{L}\p{N}][\p{L}\p{N} ,.-]{2,80}[\p{L}\p{N}]/gu;
/** Comments, imports, placeholders and inline commands. */
const REPLACED = /<!--[\s\S]*?-->|(?<!\S)@\S+|\$\{?\w+\}?|!`[^`\n]*`|^```![\s\S]*?^```|\S*\/skills\/\S*/gm;
const CANDIDATES = 8;
/** A shorter sample may well be in the client's own prompt too. */
const TELLING_LENGTH = 20;

export interface Arrival {
  /** Undefined when no sample tells this text from the others. */
  times?: number;
  /** Set when only its start arrived. */
  isCut?: boolean;
}

/** How often `text` is in `sent`. `all` holds everything that may rightly be there, `text` included. */
export function arrivalOf(text: string, sent: string, all: string): Arrival {
  const runs = text.replace(REPLACED, "\n").match(PLAIN_RUN) ?? [];
  const third = Math.ceil(runs.length / 3);
  const [start, end] = [runs.slice(0, third), runs.slice(-third)].map((part) => timesOf(part, text, sent, all));
  if (start === 1 && end === 0) return { times: 1, isCut: true };
  return { times: start ?? end ?? timesOf(runs, text, sent, all) };
}

function timesOf(runs: string[], text: string, sent: string, all: string): number | undefined {
  const longest = runs.toSorted((a, b) => b.length - a.length).slice(0, CANDIDATES);
  const counted = longest.map((sample) => ({
    sample,
    own: occurrences(text, sample),
    everywhere: occurrences(all, sample),
  }));
  const best = counted.find(({ own, everywhere }) => own === everywhere) ?? counted[0];
  if (!best) return undefined;
  const { sample, own, everywhere } = best;
  const found = occurrences(sent, sample);
  if (found === 0) return 0;
  // A sample that others hold too says only whether all of them together are right.
  if (own !== everywhere) return found === everywhere ? 1 : undefined;
  return found > own && sample.length < TELLING_LENGTH ? undefined : Math.ceil(found / own);
}

function occurrences(text: string, sample: string): number {
  let count = 0;
  for (let at = text.indexOf(sample); at !== -1; at = text.indexOf(sample, at + sample.length)) count++;
  return count;
}
