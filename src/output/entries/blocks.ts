// Marked blocks in a Markdown file that is otherwise the user's.

import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import { sha256 } from "../../fs/hash.js";
import { maskCode } from "../../syntax/markdown/mask.js";
import type { Entry } from "./entry.js";
import type { Ledger } from "./ledger.js";
import { keyId, noteId, recordedTree } from "./records.js";

/** Offsets run from the start of the opening marker to the end of the closing one. */
interface Block {
  start: number;
  end: number;
  /** With LF line ends, and without the blank lines that formatters put beside the markers. */
  content: string;
}

const MARKER = /^<!-- agentcc:(start|end) ([\w-]+)\b.*-->[ \t]*$/gm;

/** The blocks of a text, by name. Throws a Failure when their markers do not pair up. */
export function findBlocks(file: string, text: string): Map<string, Block> {
  const blocks = new Map<string, Block>();
  if (!text.includes("<!-- agentcc:")) return blocks;
  const broken = (message: string, at: number): Failure => {
    const help = "Restore the other marker, or delete the whole block.";
    return new Failure(diagnostic("output-unreadable", message, locator(file, text)(at), help));
  };
  let open: { name: string; start: number; from: number } | undefined;
  let outside = 0;
  for (const { 0: line, 1: side, 2: name = "", index } of text.matchAll(MARKER)) {
    if (!open && isInFence(text.slice(outside, index))) continue;
    if (side === "start" && blocks.has(name)) throw broken(`the block "${name}" is here twice`, index);
    if (side === "start" && !open) open = { name, start: index, from: index + line.length };
    else if (side === "end" && open?.name === name) {
      outside = index + line.length;
      blocks.set(name, { start: open.start, end: outside, content: tidy(text.slice(open.from, index)) });
      open = undefined;
    } else if (open) break;
    else throw broken(`the block "${name}" ends here, and never starts`, index);
  }
  if (open) throw broken(`the block "${open.name}" starts here, and never ends`, open.start);
  return blocks;
}

/** Whether a text ends inside a code fence, where a marker is an example. */
function isInFence(text: string): boolean {
  const probe = `${text.replace(/\r\n?/g, "\n")}x`;
  return !maskCode(probe).prose.endsWith("x");
}

/** The user's own part of a text. */
export function withoutBlocks(file: string, text: string): string {
  return [...findBlocks(file, text).values()].reduceRight((rest, block) => cut(rest, block), text);
}

/** Like `mergeJson`, for Markdown. A new block goes at the end. */
export function mergeBlocks(original: string | undefined, entries: Entry[], ledger: Ledger): string | undefined {
  const { file, keepUnwanted } = ledger.options;
  const recorded = recordedTree(ledger.recordedIds);
  const wanted = new Map(entries.map((entry) => [entry.keys.join("-"), entry]));
  let text = original ?? "";
  const eol = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const onDisk = findBlocks(file, text);

  for (const name of new Set([...wanted.keys(), ...recorded.children.keys()])) {
    const [entry, found, id] = [wanted.get(name), onDisk.get(name), keyId("", name)];
    const content = tidy(String(entry?.value));
    const action = ledger.decide({
      name: `the block "${name}"`,
      wanted: entry && { id, hash: sha256(content), entry },
      recordedId: id,
      actual: found && { hash: sha256(found.content), place: () => locator(file, original ?? "")(found.start) },
      marked: true,
    });
    const block = findBlocks(file, text).get(name);
    if (action === "remove" && block) text = cut(text, block);
    if (action !== "write" || !entry) continue;
    checkFits(entry, block ? "" : text, file);
    const marked = `<!-- agentcc:start ${name} -->\n\n${content}\n\n<!-- agentcc:end ${name} -->`.replaceAll("\n", eol);
    text = block ? text.slice(0, block.start) + marked + text.slice(block.end) : append(text, marked, eol);
  }

  const made = original === undefined || recorded.notes.has("made");
  const holdsAfter = Boolean(wanted.size > 0 || keepUnwanted);
  if (made) ledger.note(noteId("", "made"), { holdsNow: original !== undefined, holdsAfter });
  return made && text.trim() === "" ? undefined : text;
}

/** Throws a Failure for a block that could not be found again once it follows `text`. */
function checkFits({ value, place }: Entry, text: string, file: string): void {
  if (new RegExp(MARKER.source, "m").test(String(value))) {
    const help = "Indent that line, or remove it.";
    throw new Failure(diagnostic("invalid-value", "this text holds one of agentcc's own markers", place(), help));
  }
  if (isInFence(`${text}\n\n`)) {
    const message = "this file ends inside a code fence, where the block would be taken for an example";
    throw new Failure(diagnostic("output-unreadable", message, { file }, "Close the fence."));
  }
}

/** The file goes on ending as it did, with or without a line end, which is how `cut` knows what was added. */
function append(text: string, block: string, eol: string): string {
  if (text === "") return block + eol;
  return /[\r\n]$/.test(text) ? text + eol + block + eol : text + eol + eol + block;
}

function cut(text: string, { start, end }: Block): string {
  const [head, tail] = [text.slice(0, start), text.slice(end)];
  const eol = /\r\n?|\n/.exec(text.slice(start, end))?.[0] ?? "\n";
  const less = (added: string): string => (head.endsWith(added) ? head.slice(0, -added.length) : head);
  if (tail === "") return less(eol + eol);
  const rest = tail.replace(/^(?:\r\n?|\n)/, "");
  // The blank line above also keeps the user's text apart from any that they have put below.
  const keepsGap = /^[^\r\n]/.test(rest) || !/[\r\n]$/.test(less(eol));
  return (keepsGap ? head : less(eol)) + rest;
}

function tidy(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^\s*\n/, "")
    .trimEnd();
}
