import { endOfLine } from "./mask.js";
import type { Masked } from "./masked.js";

export interface Tag {
  name: string;
  at: number;
  length: number;
  closes: boolean;
  /** Its line holds only tags. */
  block: boolean;
  startsLine: boolean;
  endsLine: boolean;
}

// `input` and `source` are void in HTML, but prompts use them as sections.
const VOID = /^(?:area|base|br|col|embed|hr|img|link|meta|param|track|wbr)$/i;

const TAG =
  /<(\/?)([A-Za-z_][\w.:-]{0,99})((?:[ \t]+[\w:.-]{1,100}=(?:"[^"\n]{0,1000}"|'[^'\n]{0,1000}'|[^\s"'<>]{1,1000})){0,30})[ \t]{0,9}(\/?)>/g;

/** The usual case, which needs no look at the rest of its line. */
const LONE_TAG = /<\/?[A-Za-z_][\w.:-]{0,99}>(?![^\n])/y;

/** The opening and closing tags of the markup, in order. */
export function findTags(masked: Masked): Tag[] {
  const { text } = masked;
  const tags: Tag[] = [];
  let end = 0;
  for (const at of masked.inMarkup("<")) {
    if (at < end) continue;
    LONE_TAG.lastIndex = at;
    if ((at === 0 || text[at - 1] === "\n") && LONE_TAG.test(text)) {
      end = LONE_TAG.lastIndex;
      const closes = text[at + 1] === "/";
      const name = text.slice(at + (closes ? 2 : 1), end - 1);
      if (!VOID.test(name))
        tags.push({ name, at, length: end - at, closes, block: true, startsLine: true, endsLine: true });
    } else {
      const { markup } = masked;
      const start = markup.lastIndexOf("\n", at) + 1;
      end = endOfLine(markup, at);
      readLine(markup.slice(start, end), start, tags);
    }
  }
  return tags;
}

function readLine(line: string, base: number, tags: Tag[]): void {
  const first = tags.length;
  const textStart = line.length - line.trimStart().length;
  const textEnd = line.trimEnd().length;
  let onlyTags = true;
  let from = 0;
  TAG.lastIndex = 0;
  for (let match = TAG.exec(line); match; match = TAG.exec(line)) {
    const { 0: whole, 1: slash, 2: name = "", 4: selfClosing, index } = match;
    onlyTags &&= from === index || line.slice(from, index).trim() === "";
    from = index + whole.length;
    if (selfClosing || VOID.test(name)) continue;
    const [startsLine, endsLine] = [index === textStart, from === textEnd];
    tags.push({
      name,
      at: base + index,
      length: whole.length,
      closes: slash === "/",
      block: false,
      startsLine,
      endsLine,
    });
  }
  if (!onlyTags || from < textEnd) return;
  for (let index = first; index < tags.length; index++) (tags[index] as Tag).block = true;
}

/**
 * The tags left without a partner. A block tag has a line to itself, and an inline tag stands in a sentence, where it
 * may be only a mention. So they close differently:
 *
 * - A block closer closes its opener, and every tag still open inside is unmatched: `<a>`, `<b>`, `</a>` gives `<b>`.
 * - An inline pair closes only itself, and leaves the blocks around it open.
 * - A closer with no opener is unmatched if it is a block, and ignored if it is inline.
 */
export function unmatchedTags(tags: Tag[]): Tag[] {
  if (areNestedBlocks(tags)) return [];
  const unmatched: Tag[] = [];
  const stack: Tag[] = [];
  // Positions in the stack, by name, so that a closer never searches it.
  const blocks = new Map<string, number[]>();
  const inlines = new Map<string, number[]>();
  const positions = (tag: Tag): number[] => {
    const byName = tag.block ? blocks : inlines;
    const known = byName.get(tag.name) ?? [];
    if (known.length === 0) byName.set(tag.name, known);
    return known;
  };
  const closed = new Set<Tag>();

  for (const tag of tags) {
    if (!tag.closes) {
      positions(tag).push(stack.push(tag) - 1);
      continue;
    }
    const block = blocks.get(tag.name)?.at(-1);
    const inline = inlines.get(tag.name)?.at(-1);
    // Text may run up to a block's closer, as in `Done.</rules>`, unless a later inline opener claims that closer.
    const closesBlock = block !== undefined && (tag.block || (tag.endsLine && block > (inline ?? -1)));
    if (!closesBlock && inline !== undefined) {
      closed.add(stack[inlines.get(tag.name)?.pop() as number] as Tag);
    } else if (closesBlock) {
      while (stack.length > block) {
        const opener = stack.pop() as Tag;
        if (closed.has(opener)) continue;
        positions(opener).pop();
        unmatched.push(opener);
      }
      // The last one popped is the closer's own opener.
      unmatched.pop();
    } else if (tag.block) {
      unmatched.push(tag);
    }
  }
  return [...unmatched, ...stack.filter((opener) => !closed.has(opener))];
}

function areNestedBlocks(tags: Tag[]): boolean {
  const open: string[] = [];
  return (
    tags.every(({ block, closes, name }) => block && (closes ? open.pop() === name : open.push(name))) &&
    open.length === 0
  );
}
