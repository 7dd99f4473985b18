// What a searchable list holds, and what keys do to it.

export interface ListItem<T> {
  value: T;
  label: string;
  /** Items of one group must stand together. */
  group?: string;
  /** Shown for the item under the cursor, and searched. */
  about?: string;
  /** More words to find it by. */
  keywords?: string;
}

interface Key {
  name?: string;
  ctrl?: boolean;
  meta?: boolean;
  sequence?: string;
}

const PAGE = 10;

export class ListState<T> {
  query = "";
  matches: ListItem<T>[];
  cursor: number;
  /** Set after an item is ticked, so that the next letter starts a new search. */
  private spent = false;

  constructor(
    readonly items: ListItem<T>[],
    start?: T,
  ) {
    this.matches = items;
    this.cursor = Math.max(
      0,
      items.findIndex(({ value }) => value === start),
    );
  }

  get current(): ListItem<T> | undefined {
    return this.matches[this.cursor];
  }

  press({ name = "", ctrl, meta, sequence = "" }: Key): void {
    const count = this.matches.length;
    const jump = { pageup: -PAGE, pagedown: PAGE, home: -count, end: count }[name];
    if (name === "up" || name === "down") this.cursor = (this.cursor + count + (name === "up" ? -1 : 1)) % (count || 1);
    else if (jump !== undefined) this.cursor = Math.max(0, Math.min(count - 1, this.cursor + jump));
    else if (name === "space" || name === "tab") this.spent = true;
    else if (name === "backspace") this.search([...this.query].slice(0, -1).join(""));
    else if (ctrl && (name === "u" || name === "w")) this.search("");
    else if (!ctrl && !meta && /^[^\p{Cc}\s]+$/u.test(sequence)) this.search((this.spent ? "" : this.query) + sequence);
  }

  /** The cursor goes to the best match, so that typing a name is enough to reach it. */
  private search(query: string): void {
    const earlier = this.current;
    const wanted = query.toLowerCase();
    const rank = ({ label, group = "", keywords = "", about = "" }: ListItem<T>): number => {
      const name = label.toLowerCase();
      if (name.includes(wanted)) return name === wanted ? 4 : name.startsWith(wanted) ? 3 : 2;
      return `${group}\n${keywords}\n${about}`.toLowerCase().includes(wanted) ? 1 : 0;
    };
    this.query = query;
    this.spent = false;
    this.matches = this.items.filter((item) => rank(item) > 0);
    const ranks = this.matches.map(rank);
    const best = ranks.indexOf(ranks.reduce((a, b) => Math.max(a, b), 0));
    this.cursor = Math.max(0, query === "" && earlier ? this.matches.indexOf(earlier) : best);
  }
}
