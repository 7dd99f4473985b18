// `remove` after `add` should restore the config byte for byte, but the text alone does not say whether `include: {}`
// was there before, or where an id stood in `exclude`. So each `add` stores how to undo it.

import { CacheFile } from "../../fs/cache-file.js";
import type { Disk } from "../../fs/disk.js";
import { sha256 } from "../../fs/hash.js";

const FILE = "additions";
const MOST_KEPT = 100;

/** To undo: keep `head` characters at the start and `tail` at the end, and put `middle` between them. */
type Notes = Record<string, [head: number, tail: number, middle: string]>;

export function rememberText(disk: Disk, what: string, before: string, after: string): void {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const file = new CacheFile(disk, FILE);
  const notes = Object.fromEntries(Object.entries(file.read<Notes>() ?? {}).slice(-MOST_KEPT));
  file.write({ ...notes, [sha256(what + after)]: [head, tail, before.slice(head, before.length - tail)] });
}

/** The config as it was before `what` was added, if that addition gave `text`. */
export function recallText(disk: Disk, what: string, text: string): string | undefined {
  const note = new CacheFile(disk, FILE).read<Notes>()?.[sha256(what + text)];
  if (!Array.isArray(note)) return undefined;
  const [head, tail, middle] = note;
  return text.slice(0, head) + middle + text.slice(text.length - tail);
}
