import { isMapping } from "./fields.js";
import { formatTomlKey, formatTomlValue } from "./toml.js";
import { type Statement, statementsOf } from "./toml-statements.js";
import type { KeyPath } from "./yaml-place.js";

/** A statement, with the comments and blank lines above it and the lines that are added below it. */
interface Piece extends Statement {
  above: string;
  text: string;
  /** From the end of its value to the end of its line. */
  rest: string;
  added: string;
}

type Keys = readonly string[];

/** Sets and removes keys in a valid TOML text, each at most once. Removing what was added gives the same bytes back. */
export class TomlEditor {
  /** The tables whose headers were added to hold a key. */
  readonly addedHeaders: Keys[] = [];
  private readonly eol: string;
  private readonly lacksLastEol: boolean;
  private readonly pieces: Piece[];
  /** The statements at or below each path. */
  private readonly within = new Map<string, Piece[]>();
  private readonly head: string;
  private readonly tail: string;
  private firstKeys = "";
  private readonly newTables = new Map<string, string>();

  constructor(original: string) {
    this.eol = /\r?\n/.exec(original)?.[0] ?? "\n";
    this.lacksLastEol = original !== "" && !original.endsWith("\n");
    const text = this.lacksLastEol ? original + this.eol : original;
    // Editors look for this comment on the first line.
    this.head = /^#:schema[^\n]*\n/.exec(text)?.[0] ?? "";
    let at = this.head.length;
    this.pieces = statementsOf(text).map((statement) => {
      const { start, valueEnd, end } = statement;
      const above = text.slice(at, start);
      at = end;
      return { ...statement, above, text: text.slice(start, end), rest: text.slice(valueEnd, end), added: "" };
    });
    this.tail = text.slice(at);
    for (const piece of this.pieces) {
      // No entry lies deeper, and a path may have any length.
      for (let steps = 0; steps <= Math.min(piece.path.length, 8); steps++) {
        const key = JSON.stringify(piece.path.slice(0, steps));
        const known = this.within.get(key) ?? [];
        if (known.push(piece) === 1) this.within.set(key, known);
      }
    }
  }

  /** Whether a key lies in an inline table or under some other value, where it cannot be changed. */
  isClosed(keys: Keys): boolean {
    return keys.some((_, steps) => {
      const [first] = this.at(keys.slice(0, steps));
      return (
        first !== undefined && (first.isHeader ? typeof first.path[steps] === "number" : first.path.length === steps)
      );
    });
  }

  set(keys: Keys, value: unknown): void {
    const all = this.at(keys);
    const own = all.find(({ path, isHeader }) => path.length === keys.length && (!isHeader || isMapping(value)));
    for (const piece of all) if (piece !== own) this.cut(piece);
    const lines = Object.entries(isMapping(value) ? value : {}).map(([key, inner]) => this.line([key], inner));
    if (own?.isHeader) own.added = lines.join("");
    else if (own) {
      const indent = /^[ \t]*/.exec(own.text)?.[0] ?? "";
      own.text = indent + this.line(keys.slice(own.depth), value, own.rest);
    } else if (isMapping(value)) this.newTables.set(formatTomlKey(keys), lines.join(""));
    else this.addKey(keys, value);
  }

  remove(keys: Keys): void {
    for (const piece of this.at(keys)) this.cut(piece);
  }

  removeIfEmpty(table: Keys): void {
    const own = this.at(table).filter(({ depth, text }) => depth === table.length && text !== "");
    const [header] = own;
    if (own.length === 1 && header?.isHeader) this.cut(header);
  }

  toString(): string {
    const { eol } = this;
    let text = this.head + this.firstKeys;
    for (const { above, text: own, added } of this.pieces) text += above + own + added;
    text += this.tail;
    for (const [header, lines] of this.newTables) text += `${text === "" ? "" : eol}[${header}]${eol}${lines}`;
    return this.lacksLastEol && text.endsWith(eol) ? text.slice(0, -eol.length) : text;
  }

  /** It goes after the last line that belongs to its table, be that a header, a key or a dotted key. */
  private addKey(keys: Keys, value: unknown): void {
    const table = keys.slice(0, -1);
    const last = this.at(table).findLast(({ depth }) => depth <= table.length);
    const header = formatTomlKey(table);
    if (last) last.added += this.line(keys.slice(last.depth), value);
    else if (table.length === 0) this.firstKeys += this.line(keys, value);
    else {
      if (!this.newTables.has(header)) this.addedHeaders.push(table);
      this.newTables.set(header, (this.newTables.get(header) ?? "") + this.line(keys.slice(-1), value));
    }
  }

  /** A header takes along the blank line that was added with it. A comment is the user's, and stays. */
  private cut(piece: Piece): void {
    if (piece.text === "") return;
    piece.text = piece.rest.includes("#") ? piece.rest.trimStart() : "";
    if (piece.isHeader) piece.above = piece.above.replace(/(?<=^|\n)\r?\n$/, "");
  }

  private line(keys: Keys, value: unknown, end = this.eol): string {
    return `${formatTomlKey(keys)} = ${formatTomlValue(value)}${end}`;
  }

  private at(path: KeyPath): Piece[] {
    return this.within.get(JSON.stringify(path)) ?? [];
  }
}
