import type { Findings, Span, Word } from "./findings.js";
import { LIMITS } from "./limits.js";

// Backticks and Markdown's escapes are decoration, so a spec reads the same with them or without.
const SKIPPED = /(?:[\s`\u200b]+|\\(?=[|[\]<>_*!&{}()\n])|<!--.*?-->)*/y;
// A hyphen can be part of a name, so subtraction needs a space.
const NAME = /[\p{ID_Start}_$](?:[\p{ID_Continue}$]+|\\_|-(?=\p{ID_Continue}))*/uy;
const NUMBER = /-?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?(?!\p{ID_Continue})/iuy;
const CLOSERS: Record<string, string[]> = {
  '"': ['"', "”"],
  "'": ["'", "’"],
  "“": ["”", '"', "“"],
  "”": ["”"],
  "„": ["“”"],
  "‘": ["’", "'"],
};
const LIQUID = /\{\{(?:(?!\{\{)[\s\S])*?\}\}|\{%(?:(?!\{%)[\s\S])*?%\}/y;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f" };

export interface Size {
  terms: number;
  depth: number;
}

/** Reads the words, literals and symbols of one field's value. */
export class Scanner {
  private readonly text: string;
  private readonly base: number;
  private at = 0;
  private depth = 0;
  /** Of all that has been read. */
  readonly size: Size = { terms: 0, depth: 0 };
  /** Where the last thing read ends. */
  end: number;

  constructor(
    readonly findings: Findings,
    span: Span,
  ) {
    if (span.end - span.start > LIMITS.value) {
      const help = "Look for a bracket or a quote that is never closed. Long text belongs in an agent's prompt.";
      findings.fail("spec-limit", `this is longer than ${LIMITS.value} characters`, span, help);
    }
    this.text = findings.slice(span);
    this.base = span.start;
    this.end = span.start;
    this.advance(0);
  }

  /** Where the next thing starts. */
  get start(): number {
    return this.base + this.at;
  }

  get done(): boolean {
    return this.at >= this.text.length;
  }

  get rest(): Word {
    return { text: this.text.slice(this.at), start: this.start, end: this.base + this.text.length };
  }

  /** The text that a sticky pattern matches here, left unread. */
  peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? this.text.slice(this.at, pattern.lastIndex) : undefined;
  }

  /** Reads a symbol, or what a sticky pattern matches, if it comes next. */
  take(wanted: string | RegExp): Word | undefined {
    const text =
      typeof wanted !== "string" ? this.peek(wanted) : this.text.startsWith(wanted, this.at) ? wanted : undefined;
    return text === undefined ? undefined : this.word(text, text.length);
  }

  name(): Word | undefined {
    const word = this.take(NAME);
    return word && { ...word, text: word.text.replaceAll("\\", "") };
  }

  number(): number | undefined {
    const word = this.take(NUMBER);
    if (!word) return undefined;
    if (!Number.isFinite(Number(word.text)))
      this.findings.fail("spec-syntax", `${word.text} is too large`, word, "Write a smaller number.");
    // Adding zero turns -0, which JSON cannot hold, into 0.
    return Number(word.text) + 0;
  }

  /** In a `template`, a quote inside `{{ }}` or `{% %}` is Liquid's, and does not end the text. */
  string(template = false): Word | undefined {
    const closers = CLOSERS[this.text[this.at] ?? ""];
    if (!closers) return undefined;
    for (const closer of closers) {
      for (let at = this.at + 1; at < this.text.length; at++) {
        const mark = this.text[at] as string;
        LIQUID.lastIndex = at;
        if (mark === "\\") at++;
        else if (template && mark === "{" && LIQUID.test(this.text)) at = LIQUID.lastIndex - 1;
        else if (closer.includes(mark)) return this.word(unescaped(this.text.slice(this.at + 1, at)), at + 1 - this.at);
      }
    }
    return this.findings.fail("spec-syntax", "this text has no closing quote", this.rest, "Add the closing quote.");
  }

  /** Fails with what was wanted and what stands here instead. */
  expected(what: string, help: string): never {
    const found = this.peek(NAME) ?? this.peek(/[^\s`]{1,20}/uy);
    const span = found ? { start: this.start, end: this.start + found.length } : { start: this.end, end: this.end };
    const message = found ? `expected ${what}, but found \`${found}\`` : `expected ${what} here`;
    return this.findings.fail("spec-syntax", message, span, help);
  }

  /** Reads the bracket that closes a group. */
  close(bracket: string): void {
    if (!this.take(bracket)) this.expected(`\`${bracket}\``, "Close the bracket.");
  }

  /** Fails unless nothing but a full stop or a comma is left. */
  finish(help = "Remove the rest, or move it to a paragraph of its own."): void {
    this.take(/[.,;]/y);
    if (!this.done) this.expected("the end of the line", help);
  }

  /** Reads one term of a type or an expression, within the limits on size and nesting. */
  term<T>(read: () => T): T {
    this.count({ terms: 1, depth: 1 });
    this.depth++;
    const value = read();
    this.depth--;
    return value;
  }

  /** Counts something that stands here, such as a named type, against the limits. */
  count({ terms, depth }: Size): void {
    const here = { start: this.start, end: this.start };
    this.size.terms += terms;
    this.size.depth = Math.max(this.size.depth, this.depth + depth);
    if (this.size.terms > LIMITS.terms) {
      this.findings.fail("spec-limit", `this has more than ${LIMITS.terms} terms`, here, "Split it up.");
    }
    if (this.size.depth > LIMITS.depth) {
      this.findings.fail("spec-limit", `this nests more than ${LIMITS.depth} deep`, here, "Flatten it.");
    }
  }

  private word(text: string, length: number): Word {
    const start = this.start;
    this.advance(length);
    return { text, start, end: this.end };
  }

  private advance(length: number): void {
    this.at += length;
    this.end = this.start;
    this.at += this.peek(SKIPPED)?.length ?? 0;
  }
}

function unescaped(raw: string): string {
  return raw.replace(/\\u([\da-fA-F]{4})|\\([\s\S])|\n[ \t]*/g, (all, hex?: string, mark?: string) => {
    if (hex) return String.fromCharCode(Number.parseInt(hex, 16));
    if (!mark) return " ";
    return ESCAPES[mark] ?? (/["'\\/“”‘’]/.test(mark) ? mark : all);
  });
}
