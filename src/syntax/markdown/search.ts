/** Finds the first of several texts from an offset on, many times faster than a pattern does. Calls must move forward. */
export class Search {
  private readonly next: number[];

  constructor(
    private readonly text: string,
    private readonly wanted: readonly string[],
  ) {
    this.next = wanted.map(() => -1);
  }

  /** The length of the text when none follows. */
  from(offset: number): number {
    const { text, wanted, next } = this;
    let first = text.length;
    for (let index = 0; index < next.length; index++) {
      let at = next[index] as number;
      if (at < offset) {
        at = text.indexOf(wanted[index] as string, offset);
        if (at === -1) at = text.length;
        next[index] = at;
      }
      if (at < first) first = at;
    }
    return first;
  }
}
