import { Masked, type Range } from "./masked.js";
import { Search } from "./search.js";

const FENCE_RUNS = ["```", "~~~"];
const INLINE_STARTS = ["`", "\\", "<!--"];

/** Finds the code in a Markdown body, in time linear in its length. */
export function maskCode(text: string): Masked {
  const { fences, openFence } = findFences(text);
  const masked = new Masked(text, [], [], fences, openFence);
  const starts = new Search(text, INLINE_STARTS);
  let from = 0;
  for (const fence of fences) {
    findInline(text.slice(from, fence[0]), from, starts, masked);
    masked.code.push(fence);
    from = fence[1];
  }
  findInline(text.slice(from), from, starts, masked);
  return masked;
}

const BEFORE_OPENER = /^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*$/;
const BEFORE_CLOSER = /^[ \t>]*$/;

function findFences(text: string): { fences: Range[]; openFence?: number } {
  const fences: Range[] = [];
  let open: { at: number; run: string; indent: number } | undefined;
  const runs = new Search(text, FENCE_RUNS);
  // Only a line's first run can be a fence.
  for (let at = runs.from(0), lineEnd = 0; at < text.length; at = runs.from(lineEnd)) {
    const end = runEnd(text, at);
    const indent = text[at - 1] === "\n" ? 0 : at - text.lastIndexOf("\n", at) - 1;
    lineEnd = text[end] === "\n" ? end : endOfLine(text, end);
    if (indent > 200) continue;
    const run = text.slice(at, end);
    const after = text.slice(end, lineEnd);
    const isBefore = indent === 0 || (open ? BEFORE_CLOSER : BEFORE_OPENER).test(text.slice(at - indent, at));
    if (!open) {
      if (isBefore && !(run[0] === "`" && after.includes("`"))) open = { at, run, indent };
    } else if (run.startsWith(open.run) && indent <= open.indent + 3 && isBefore && !after.trim()) {
      fences.push([open.at, lineEnd]);
      open = undefined;
    }
  }
  if (open) fences.push([open.at, text.length]);
  return { fences, openFence: open?.at };
}

const BLOCK_START = /\n[ \t]*(?:\n|[-*+] |\d{1,9}[.)] |#{1,6} |[>|]|<\/?[A-Za-z][\w-]*>[ \t]*(?:\n|$))/g;

/** Adds the code spans, comments and escapes of `text`, which starts at `base` and holds no fence. */
function findInline(text: string, base: number, starts: Search, { code, inert }: Masked): void {
  let closerOf: ReturnType<typeof spanClosers> | undefined;
  let lineEnd = -1;
  let blockEnd = -1;
  let commentsClose = true;
  for (let from = 0; ; ) {
    const at = starts.from(base + from) - base;
    if (at >= text.length) return;
    from = at + 1;
    if (text[at] === "\\") {
      if ("`<\\".includes(text[from] ?? " ")) inert.push([base + at, base + ++from]);
    } else if (text[at] === "<") {
      from = at + "<!--".length;
      const close: number = commentsClose ? text.indexOf("-->", from) : -1;
      commentsClose = close !== -1;
      if (!commentsClose) continue;
      inert.push([base + at, base + close + 3]);
      from = close + 3;
    } else {
      from = runEnd(text, at);
      const length = from - at;
      let close: number | undefined = text.indexOf("`", from);
      if (close !== -1 && runEnd(text, close) - close !== length) {
        closerOf ??= spanClosers(text);
        close = closerOf(length, from);
      }
      if (close === undefined || close === -1) continue;
      if (lineEnd < at) lineEnd = endOfLine(text, at);
      if (close > lineEnd && blockEnd < at) {
        BLOCK_START.lastIndex = at;
        blockEnd = BLOCK_START.exec(text)?.index ?? text.length;
      }
      if (close > lineEnd && close > blockEnd) continue;
      from = close + length;
      code.push([base + at, base + from]);
    }
  }
}

/** Finds the next run of exactly `length` backticks, without searching. Calls must move forward. */
function spanClosers(text: string): (length: number, from: number) => number | undefined {
  const runs = new Map<number, { starts: number[]; next: number }>();
  for (let start = text.indexOf("`"); start !== -1; ) {
    const end = runEnd(text, start);
    const same = runs.get(end - start);
    if (same) same.starts.push(start);
    else runs.set(end - start, { starts: [start], next: 0 });
    start = text.indexOf("`", end);
  }
  return (length, from) => {
    const same = runs.get(length);
    while (same && (same.starts[same.next] ?? from) < from) same.next++;
    return same?.starts[same.next];
  };
}

/** Where the run of the character at `start` ends. */
function runEnd(text: string, start: number): number {
  const char = text.charCodeAt(start);
  let end = start + 1;
  while (text.charCodeAt(end) === char) end++;
  return end;
}

export function endOfLine(text: string, at: number): number {
  const newline = text.indexOf("\n", at);
  return newline === -1 ? text.length : newline;
}

/** Runs of indented lines that follow a paragraph and a blank line, which Markdown shows as code. */
export function indentedCode(text: string): Range[] {
  const ranges: Range[] = [];
  if (!text.includes("\n    ") && !text.includes("\t")) return ranges;
  let afterParagraph = true;
  let afterBlank = true;
  let current: Range | undefined;
  let at = 0;
  for (const line of text.split("\n")) {
    const end = at + line.length + 1;
    if (line.trim() === "") afterBlank = true;
    else if (!/^(?: {4}|\t)/.test(line)) {
      afterParagraph = !/^\s|^</.test(line);
      [afterBlank, current] = [false, undefined];
    } else if (current) current[1] = end;
    else if (afterParagraph && afterBlank && at > 0) {
      current = [at, end];
      ranges.push(current);
    } else [afterParagraph, afterBlank] = [false, false];
    at = end;
  }
  return ranges;
}
