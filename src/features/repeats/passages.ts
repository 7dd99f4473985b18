// Finds the runs of blocks that stand in several documents, in time linear in their size.
//
// A *seed* is the shortest run from one block that is long enough to be a passage. Equal seeds meet in a hash table.
// The commonest grows first, in both directions for as long as all of its places agree, and takes those blocks.

import { sha256 } from "../../fs/hash.js";
import { type Block, HEADING } from "./blocks.js";
import type { Document } from "./document.js";

/** In characters. docs/importing.md states them. */
export const MIN_PASSAGE = 240;
const MIN_SAVING = 500;
/** About what the tag that takes a passage's place costs. */
const TAG_LENGTH = 40;

export interface Passage {
  /** As Liquid, with its last line end. */
  text: string;
  /** The id of the fragment that has this text already. */
  fragment?: string;
  places: { document: Document; start: number; end: number }[];
}

/** The blocks of one document from `first` to `last`. `taken` marks each of its blocks that is in a passage. */
interface Run {
  document: Document;
  taken: Uint8Array;
  first: number;
  last: number;
}

const RULE = /^(?:[-*_] ?){3,}\n$/;
/** These belong to what comes before or after a passage. */
const isBadStart = (block: string): boolean => RULE.test(block) || /^<\/[\w-]+>\n$/.test(block);
const isBadEnd = (block: string): boolean => RULE.test(block) || HEADING.test(block) || /^<[\w-]+>\n$/.test(block);
const MOST_TRIMMED = 3;

/** No two passages overlap. The text of one of `fragments`, by their ids, is a passage even in a single document. */
export function findPassages(documents: Document[], fragments: Map<string, Document>): Passage[] {
  const seeds = new Map<string, Run[]>();
  for (const document of documents) {
    const taken = new Uint8Array(document.blocks.length);
    for (const first of document.blocks.keys()) {
      const seed = seedAt(document, first);
      if (seed) addTo(seeds, seed.key, { document, taken, first, last: seed.last });
    }
  }

  const passages: Passage[] = [];
  for (const [fragment, document] of [...fragments].sort((a, b) => b[1].text.length - a[1].text.length)) {
    const passage: Passage = { text: document.text, fragment, places: [] };
    takeCopies(passage, seeds.get(seedAt(document, 0)?.key ?? "") ?? []);
    if (passage.places.length > 0) passages.push(passage);
  }

  const repeated = [...seeds.values()].filter((runs) => runs.length > 1).sort((a, b) => b.length - a.length);
  // Once some of a seed's places are taken, the rest may agree on more. So a second search would find nothing.
  for (let known = -1; known < passages.length; ) {
    known = passages.length;
    for (const runs of repeated) {
      const grown = grow(runs);
      const [one] = grown;
      if (!one) continue;
      const passage = { text: textOf(one), places: grown.map(placeOf) };
      // Trimming may have dropped the part of the seed in which some other place differs.
      takeCopies(passage, seeds.get(seedAt(one.document, one.first)?.key ?? "") ?? []);
      passages.push(passage);
    }
  }
  return passages;
}

function seedAt({ text, blocks }: Document, first: number): { key: string; last: number } | undefined {
  const start = blocks[first]?.start ?? 0;
  for (let last = first, block = blocks[last]; block && (last === first || block.follows); block = blocks[++last]) {
    if (block.end - start < MIN_PASSAGE) continue;
    const seed = text.slice(start, block.end);
    // V8 hashes a very long string by its length alone.
    return { key: seed.length > 10_000 ? sha256(seed) : seed, last };
  }
  return undefined;
}

/** Takes the longest passage around the free places of a seed. Takes nothing when that is not worth a fragment. */
function grow(seeds: Run[]): Run[] {
  const runs = seeds.flatMap((seed) => (take(seed) ? { ...seed } : []));
  const [one] = runs;
  if (one && runs.some(({ document }) => document !== one.document)) {
    while (extend(runs, -1));
    while (extend(runs, 1));
    trim(runs, "first", isBadStart);
    trim(runs, "last", isBadEnd);
    const { length } = textOf(one);
    if (length >= MIN_PASSAGE && runs.length * (length - TAG_LENGTH) - length >= MIN_SAVING) return runs;
  }
  for (const { taken, first, last } of runs) taken.fill(0, first, last + 1);
  return [];
}

/** Adds the block before or after to every run, if it is the same and free in all of them. */
function extend(runs: Run[], step: -1 | 1): boolean {
  const side = step < 0 ? "first" : "last";
  let wanted: string | undefined;
  for (const [index, run] of runs.entries()) {
    const { document, taken } = run;
    const at = run[side] + step;
    const [edge, next] = [blockOf(run, side), document.blocks[at]];
    // The blank lines between the two must be the same as well.
    const added = next && (step < 0 ? edge : next).follows && !taken[at] && addedText(document, edge, next);
    wanted ??= added || undefined;
    if (!added || added !== wanted) {
      for (const earlier of runs.slice(0, index)) earlier.taken[earlier[side] + step] = 0;
      return false;
    }
    taken[at] = 1;
  }
  for (const run of runs) run[side] += step;
  return true;
}

function addedText({ text }: Document, edge: Block, next: Block): string {
  return next.start < edge.start ? text.slice(next.start, edge.start) : text.slice(edge.end, next.end);
}

function trim(runs: Run[], side: "first" | "last", isBad: (block: string) => boolean): void {
  const [one] = runs;
  for (let count = 0; one && one.first < one.last && count < MOST_TRIMMED; count++) {
    const { start, end } = blockOf(one, side);
    if (!isBad(one.document.text.slice(start, end))) return;
    for (const run of runs) {
      run.taken[run[side]] = 0;
      run[side] += side === "first" ? 1 : -1;
    }
  }
}

/** Adds each free place at which the whole of a passage stands. */
function takeCopies({ text, places }: Passage, seeds: Run[]): void {
  for (const seed of seeds) {
    const { document, taken, first } = seed;
    const { start } = blockOf(seed, "first");
    if (taken[first] || !document.text.startsWith(text, start)) continue;
    const run = { ...seed };
    while (blockOf(run, "last").end < start + text.length && document.blocks[run.last + 1]?.follows) run.last++;
    if (blockOf(run, "last").end === start + text.length && take(run)) places.push(placeOf(run));
  }
}

function take({ taken, first, last }: Run): boolean {
  for (let at = first; at <= last; at++) if (taken[at]) return false;
  taken.fill(1, first, last + 1);
  return true;
}

function blockOf(run: Run, side: "first" | "last"): Block {
  return run.document.blocks[run[side]] as Block;
}

function placeOf(run: Run): Passage["places"][number] {
  return { document: run.document, start: blockOf(run, "first").start, end: blockOf(run, "last").end };
}

function textOf(run: Run): string {
  const { document, start, end } = placeOf(run);
  return document.text.slice(start, end);
}

function addTo<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
