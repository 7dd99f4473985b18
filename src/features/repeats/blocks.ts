import { endOfLine, maskCode } from "../../syntax/markdown/mask.js";
import type { Range } from "../../syntax/markdown/masked.js";

/** A paragraph, a heading or a fenced block: whole lines, with the last one's line end. */
export interface Block {
  start: number;
  end: number;
  /** Whether only blank lines stand between it and the block before. */
  follows: boolean;
}

export const HEADING = /^#{1,6}[ \t]/;

/**
 * Cuts a text that ends with a newline into blocks, from the offset `from`. No cut falls within a fence or one of
 * `whole`, and a line that touches one of `fixed` is in no block.
 */
export function cutIntoBlocks(text: string, from: number, whole: Range[] = [], fixed: Range[] = []): Block[] {
  const fences = maskCode(text.slice(from)).fences.map(([start, end]): Range => [from + start, from + end]);
  const uncut = [...fences, ...whole].sort((a, b) => a[0] - b[0]);
  const blocks: Block[] = [];
  let open: Block | undefined;
  let follows = false;
  for (let [start, nextUncut, nextFixed] = [from, 0, 0], end = 0; start < text.length; start = end) {
    end = endOfLine(text, start) + 1;
    for (let range = uncut[nextUncut]; range && range[0] < end; range = uncut[++nextUncut])
      if (range[1] > end) end = endOfLine(text, range[1] - 1) + 1;
    while ((fixed[nextFixed]?.[1] ?? Infinity) <= start) nextFixed++;

    const lines = text.slice(start, end);
    const standsAlone = HEADING.test(lines) || /^(?:```|~~~)/.test(lines);
    if ((fixed[nextFixed]?.[0] ?? Infinity) < end) [open, follows] = [undefined, false];
    else if (lines.trim() === "") open = undefined;
    else if (open && !standsAlone) open.end = end;
    else {
      const block: Block = { start, end, follows };
      blocks.push(block);
      [open, follows] = [standsAlone ? undefined : block, true];
    }
  }
  return blocks;
}
