// Reads the YAML that most people write, some twenty times faster than a full parser: block mappings and lists,
// with scalars and flow collections that each fit on a line. It never guesses and never reports: on anything
// else it gives up, and `yaml` reads the text. A property test holds the two to the same answers.
import { LIMITS } from "../fs/limits.js";

type Mapping = Record<string, unknown>;

const GIVE_UP = Symbol("not plain YAML");

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for
const ODD_CHARACTER = /[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff]/;
const KEY = /([A-Za-z_$][\w.$-]{0,200}):(?: +|$)/y;
const QUOTED = /"([^"\\]*)"|'([^']*)'/y;
const FLOW_WORDS = /[^,[\]{}:#]*/y;
const NOT_A_KEY = /^(?:__proto__|null|true|false)$/i;
const WORDS = new Map<string, unknown>([
  ["null", null],
  ["true", true],
  ["false", false],
]);

export function parsePlainYaml(text: string): Mapping | undefined {
  if (ODD_CHARACTER.test(text)) return undefined;
  try {
    const reader = new Reader(text.split("\n"));
    return reader.indent === 0 ? reader.mapping(0, 0) : undefined;
  } catch (signal) {
    if (signal === GIVE_UP) return undefined;
    throw signal;
  }
}

class Reader {
  /** The indent of the current line, or -1 at the end. */
  indent = -1;
  private line = "";
  private row = 0;
  private at = 0;

  constructor(private readonly lines: string[]) {
    this.nextLine();
  }

  mapping(indent: number, depth: number): Mapping {
    const result: Mapping = {};
    while (this.indent === indent) {
      const key = this.key(result);
      result[key] = this.atLineEnd() ? this.nested(indent, depth + 1) : this.lastOnLine(depth + 1);
    }
    if (this.indent > indent) throw GIVE_UP;
    return result;
  }

  /** The value of a key that has nothing after it on its line. A list may stand at the key's own indent. */
  private nested(indent: number, depth: number): unknown {
    if (depth >= LIMITS.yamlDepth) throw GIVE_UP;
    this.nextLine();
    if (this.indent >= indent && this.line.startsWith("- ", this.at)) return this.list(this.indent, depth);
    return this.indent > indent ? this.mapping(this.indent, depth) : null;
  }

  private list(indent: number, depth: number): unknown[] {
    const items: unknown[] = [];
    while (this.indent === indent && this.line.startsWith("- ", this.at)) {
      this.skipSpaces(1);
      KEY.lastIndex = this.at;
      if (KEY.test(this.line)) {
        this.indent = this.at;
        items.push(this.mapping(this.at, depth + 1));
      } else items.push(this.lastOnLine(depth + 1));
    }
    if (this.indent > indent) throw GIVE_UP;
    return items;
  }

  private lastOnLine(depth: number): unknown {
    const { line, at } = this;
    let value: unknown;
    if ("[{\"'".includes(line[at] ?? "#")) {
      value = this.flow(depth);
      if (!this.atLineEnd()) throw GIVE_UP;
    } else {
      const comment = line.indexOf(" #", at);
      value = plainScalar(line.slice(at, comment === -1 ? line.length : comment));
    }
    this.nextLine();
    return value;
  }

  private flow(depth: number): unknown {
    const opener = this.line[this.at];
    if (opener !== "[" && opener !== "{") {
      const quoted = this.match(QUOTED);
      const value = quoted ? (quoted[1] ?? quoted[2]) : plainScalar(this.match(FLOW_WORDS)?.[0] ?? "");
      this.skipSpaces(0);
      return value;
    }
    if (depth >= LIMITS.yamlDepth) throw GIVE_UP;
    const closer = opener === "[" ? "]" : "}";
    const result: unknown[] | Mapping = opener === "[" ? [] : {};
    this.skipSpaces(1);
    while (this.line[this.at] !== closer) {
      if (Array.isArray(result)) result.push(this.flow(depth + 1));
      else result[this.key(result)] = this.flow(depth + 1);
      if (this.line[this.at] === ",") this.skipSpaces(1);
      else if (this.line[this.at] !== closer) throw GIVE_UP;
    }
    this.skipSpaces(1);
    return result;
  }

  private key(taken: Mapping): string {
    const key = this.match(KEY)?.[1];
    if (key === undefined || NOT_A_KEY.test(key) || key in taken) throw GIVE_UP;
    return key;
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.line);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  private atLineEnd(): boolean {
    return this.at >= this.line.length || (this.line[this.at] === "#" && (this.line[this.at - 1] ?? " ") === " ");
  }

  private skipSpaces(first: number): void {
    for (this.at += first; this.line.charCodeAt(this.at) === 32; ) this.at++;
  }

  private nextLine(): void {
    while (this.row < this.lines.length) {
      this.line = this.lines[this.row++] ?? "";
      this.at = 0;
      this.skipSpaces(0);
      this.indent = this.at;
      if (!this.atLineEnd()) return;
    }
    this.indent = -1;
  }
}

function plainScalar(padded: string): unknown {
  let end = padded.length;
  while (padded.charCodeAt(end - 1) === 32) end--;
  const text = padded.slice(0, end);
  if (/^(?:0|[1-9]\d{0,14})$/.test(text)) return Number(text);
  if (WORDS.has(text)) return WORDS.get(text);
  // An indicator, a second key, another spelling of those words, or what might be a number.
  if (/^(?:[-?:,[\]{}#&*!|>'"%@`~<]|$|(?:null|true|false)$|[+.\d][\w.+-]*$)|: |:$/i.test(text)) throw GIVE_UP;
  return text;
}
