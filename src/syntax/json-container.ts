// Changes the items of one JSON object or list, and keeps every other byte. The `modify` of jsonc-parser formats the
// lines around an edit, so it could not give a file back as it was.

import type { Node } from "jsonc-parser";

/** A list's member, or an object's key and value, with the whitespace and comments around it. */
export interface Item {
  /** Undefined for a new one. */
  node?: Node;
  text: string;
  before: string;
  /** Up to its comma. */
  after: string;
  /** The rest of its line. */
  tail: string;
}

/** How a container's new items are written. */
export interface Layout {
  eol: string;
  /** One level of indentation. */
  step: string;
  /** That of the line on which the container starts. Undefined where all must stay on one line. */
  indent?: string;
}

const UP_TO_COMMA = /^(?:[^,/]+|\/\/.*|\/\*[\s\S]*?\*\/)*/;
const REST_OF_LINE = /^[ \t]*(?:\/\*.*?\*\/[ \t]*)?(?:\/\/.*)?(?=[\r\n])/;

export class JsonContainer {
  readonly items: Item[] = [];
  /** What stands before the closing bracket. */
  readonly end: string = "";
  /** The layout of the values in it. */
  readonly inner: Layout;
  /** The rest of the opening bracket's line. */
  private head = "";
  private readonly gap: string;

  /** Without a `node`, it is a new and empty one. */
  constructor(
    private readonly type: "object" | "array",
    private readonly layout: Layout,
    text = "",
    node?: Node,
  ) {
    if (node) {
      let at = node.offset + 1;
      for (const child of node.children ?? []) {
        const before = this.splitOff(text.slice(at, child.offset), true);
        at = child.offset + child.length;
        this.items.push({ node: child, text: text.slice(child.offset, at), before, after: "", tail: "" });
      }
      this.end = this.splitOff(text.slice(at, node.offset + node.length - 1), false);
    }
    // An empty one that spans lines is filled line by line, even within a line of others.
    if (this.items.length === 0 && /[\r\n]/.test(this.end)) this.layout = { ...layout, indent: layout.indent ?? "" };
    const { eol, step, indent } = this.layout;
    const last = this.items.at(-1)?.before;
    const own = last === undefined ? indent?.concat(step) : /[\r\n]([ \t]*)[^\r\n]*$/.exec(last)?.[1];
    this.inner = { eol, step, indent: own };
    this.gap = own === undefined ? (this.items.length > 1 && last === "" ? "" : " ") : eol + own;
  }

  newItem(text: string): Item {
    return { text, before: this.gap, after: "", tail: "" };
  }

  /** The text with these items. The comments of removed ones stay. `ifEmpty` goes between the brackets of an empty one. */
  format(items: Item[], ifEmpty = ""): string {
    const { eol, indent } = this.layout;
    const [first] = this.items;
    const lead = /^\s*/.exec(first?.before ?? (indent === undefined ? "" : this.gap))?.[0] ?? "";
    const comments = this.commentsOfRemoved(items);
    let text = this.head;
    let endsLine = text !== "";
    const add = (part: string, isComment = false): void => {
      if (part === "") return;
      text += endsLine && !/^[\r\n]/.test(part) ? eol + part : part;
      endsLine = isComment;
    };
    for (const [index, item] of items.entries()) {
      const moved = (index === 0) !== (item === first);
      add(comments.get(item) ?? "", true);
      add((moved ? item.before.replace(/^\s*/, index === 0 ? lead : this.gap) : item.before) + item.text);
      add(item.after + (index < items.length - 1 ? "," : ""));
      add(item.tail, true);
    }
    add(comments.get(undefined) ?? "", true);
    const isBlank = this.end.trim() === "";
    const emptied = first && isBlank && text === this.head;
    const filled = !first && isBlank && items.length > 0;
    const end = emptied ? ifEmpty : filled ? (indent === undefined ? "" : eol + indent) : this.end;
    add(end + (this.type === "object" ? "}" : "]"));
    return (this.type === "object" ? "{" : "[") + text;
  }

  /** Gives the last item, or else the bracket, its share of what follows it, and returns the rest. */
  private splitOff(between: string, hasComma: boolean): string {
    const last = this.items.at(-1);
    if (!last) {
      this.head = REST_OF_LINE.exec(between)?.[0] ?? "";
      return between.slice(this.head.length);
    }
    last.after = hasComma ? (UP_TO_COMMA.exec(between)?.[0] ?? "") : "";
    const rest = between.slice(hasComma ? last.after.length + 1 : 0);
    last.tail = REST_OF_LINE.exec(rest)?.[0] ?? "";
    return rest.slice(last.tail.length);
  }

  /** By the item that follows them. Those at the end are under undefined. */
  private commentsOfRemoved(items: Item[]): Map<Item | undefined, string> {
    const kept = new Set(items);
    const comments = new Map<Item | undefined, string>();
    let run = "";
    for (const item of this.items) {
      if (kept.has(item)) {
        comments.set(item, run);
        run = "";
        continue;
      }
      for (const part of [item.before, item.after, item.tail].map((each) => each.trimEnd()))
        if (part !== "") run += run === "" || /^[\r\n]/.test(part) ? part : this.layout.eol + part;
    }
    return comments.set(undefined, run);
  }
}

/** A value as it is written at a place with this layout. */
export function formatValue(value: unknown, { eol, step, indent }: Layout): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, step).replaceAll("\n", eol + indent);
}
