import { isCollection, isNode, isPair, isScalar, type Pair, Parser, type YAMLMap, type YAMLSeq } from "yaml";
import type { Quote } from "./format.js";

export type Collection = YAMLMap | YAMLSeq;

export interface Span {
  start: number;
  end: number;
}

/** Where things stand in a YAML text. */
export class Layout {
  readonly eol: string;

  constructor(readonly text: string) {
    this.eol = /\r?\n/.exec(text)?.[0] ?? "\n";
  }

  /** One level of indentation, as the text has it. */
  get step(): string {
    const nested = /^\ufeff?( *)[^\s#-][^\n]*:[ \t]*\r?\n\1( +)[^\s#]/m.exec(this.text);
    return nested?.[2] ?? "  ";
  }

  lineStart(at: number): number {
    const start = at === 0 ? 0 : this.text.lastIndexOf("\n", at - 1) + 1;
    return start === 0 && this.text[0] === "\ufeff" ? 1 : start;
  }

  /** The offset of the line's end, before its CR or LF. */
  lineEnd(at: number): number {
    return at + this.text.slice(at).search(/\r?\n|$/);
  }

  /** As many spaces as there are characters before `at` on its line. */
  indent(at: number): string {
    return " ".repeat(at - this.lineStart(at));
  }

  startsLine(at: number): boolean {
    return this.text.slice(this.lineStart(at), at).trim() === "";
  }

  /** An item or a pair, with the dash of a block list. */
  span(parent: Collection, index: number): Span {
    const item = parent.items[index];
    const start = startOf(isPair(item) ? item.key : item);
    if (parent.flow || isPair(item)) return { start, end: this.endOf(item) };
    const column = this.indent(startOf(parent)).length;
    let line = this.lineStart(start);
    while (line > startOf(parent) && !/^ *-$/.test(this.text.slice(line, line + column + 1)))
      line = this.lineStart(line - 1);
    return { start: line + column, end: this.endOf(item) };
  }

  /** The end of a node's own text. The parser's range for a block runs on over comments and blank lines. */
  endOf(node: unknown): number {
    if (isPair(node)) return isBlank(node.value) ? this.afterColon(node) : this.endOf(node.value);
    if (isCollection(node) && !node.flow) return this.endOf(node.items.at(-1));
    const end = (isNode(node) && node.range?.[1]) || 0;
    return end - (/\r?\n$/.exec(this.text.slice(Math.max(0, end - 2), end))?.[0].length ?? 0);
  }

  afterColon({ key }: Pair): number {
    const end = this.endOf(key);
    return end + (/^[ \t]*:/.exec(this.text.slice(end))?.[0].length ?? 0);
  }

  /** The comma that follows an item in brackets, if one does. */
  commaAfter(end: number): number | undefined {
    const gap = /^(?:\s|#[^\n]*\n)*,/.exec(this.text.slice(end));
    return gap ? end + gap[0].length - 1 : undefined;
  }

  commentsIn({ start, end }: Span): string[] {
    if (!this.text.slice(start, end).includes("#")) return [];
    const found = new Map<number, string>();
    const visit = (token: object): void => {
      const { type, offset = -1, source = "" } = token as { type?: string; offset?: number; source?: string };
      if (type === "comment" && offset >= start && offset < end) found.set(offset, source.trimEnd());
      for (const child of Object.values(token)) if (typeof child === "object" && child !== null) visit(child);
    };
    for (const token of new Parser().parse(this.text)) visit(token);
    return [...found].sort(([a], [b]) => a - b).map(([, comment]) => comment);
  }

  /** The text with `added` in the place of a span. */
  splice(start: number, end: number, added = ""): string {
    return this.text.slice(0, start) + added + this.text.slice(end);
  }

  /** Each of `lines` after a line break, to go at the end of a line. So a missing final newline stays missing. */
  below(lines: string[], indent: string): string {
    return lines.map((line) => this.eol + indent + line).join("");
  }
}

export function startOf(node: unknown): number {
  return (isNode(node) && node.range?.[0]) || 0;
}

/** True for the value of a key that has nothing after it. */
export function isBlank(node: unknown): boolean {
  return node === null || (isScalar(node) && node.range?.[0] === node.range?.[1]);
}

/** How a scalar, or the key of a pair, is quoted. */
export function quoteOf(item: unknown): Quote {
  const node = isPair(item) ? item.key : item;
  if (!isScalar(node)) return "";
  return node.type === "QUOTE_DOUBLE" ? '"' : node.type === "QUOTE_SINGLE" ? "'" : "";
}
