export type Range = [start: number, end: number];

/** Markdown and where its code is. The blanked copies keep its offsets, and are made only when they are asked for. */
export class Masked {
  private withoutCode: string | undefined;
  private withoutInert: string | undefined;

  constructor(
    readonly text: string,
    /** Fences and code spans. */
    readonly code: Range[] = [],
    /** Comments and backslash escapes, which are prose but hold no markup. */
    readonly inert: Range[] = [],
    readonly fences: Range[] = [],
    /** Where a fence that never closes opens. */
    readonly openFence?: number,
  ) {}

  /** The text with NUL in place of its code. */
  get prose(): string {
    this.withoutCode ??= blank(this.text, this.code, "\0");
    return this.withoutCode;
  }

  /** The prose with spaces in place of what is inert. */
  get markup(): string {
    this.withoutInert ??= blank(this.prose, this.inert, " ");
    return this.withoutInert;
  }

  /** Each offset of a character in the prose. */
  inProse(char: string): number[] {
    const offsets: number[] = [];
    for (let at = this.text.indexOf(char); at !== -1; at = this.text.indexOf(char, at + 1)) offsets.push(at);
    return outside(offsets, this.code);
  }

  /** Each offset of a character in the markup. */
  inMarkup(char: string): number[] {
    return outside(this.inProse(char), this.inert);
  }
}

/** Both lists are in order. */
function outside(offsets: number[], ranges: Range[]): number[] {
  if (ranges.length === 0) return offsets;
  let next = 0;
  return offsets.filter((at) => {
    while (next < ranges.length && (ranges[next] as Range)[1] <= at) next++;
    return next === ranges.length || at < (ranges[next] as Range)[0];
  });
}

const RUNS = { "\0": "\0".repeat(1024), " ": " ".repeat(1024) };

export function blank(text: string, ranges: Range[], filler: keyof typeof RUNS): string {
  if (ranges.length === 0) return text;
  const run = RUNS[filler];
  const parts: string[] = [];
  let from = 0;
  for (const [start, end] of ranges) {
    parts.push(
      text.slice(from, start),
      end - start <= run.length ? run.slice(0, end - start) : filler.repeat(end - start),
    );
    from = end;
  }
  parts.push(text.slice(from));
  return parts.join("");
}
