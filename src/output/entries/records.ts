// The ids under which a JSON file's entries are recorded: JSON pointers, whose last step may be one of these.
//   -KINHASH   a member of a list, by its kin and its hash
//   -made      agentcc made this list or object; at the top, the file
//   -spaceHEX  the whitespace that the user's empty list or object held
//   -blankHEX  the whitespace that was all the user's file held

import type { Fields } from "../../syntax/fields.js";
import { hashValue } from "./entry.js";

/** What is recorded at one place of a JSON file, and below it. */
export interface Recorded {
  /** Set when the value here is an entry. */
  isKey?: true;
  members: { id: string; kin: string; hash: string }[];
  /** By their names, each with its whitespace. */
  notes: Map<string, string>;
  children: Map<string, Recorded>;
}

export type NoteName = "made" | "space" | "blank";

const SHORT = 8;

export function recordedTree(ids: string[]): Recorded {
  const empty = (): Recorded => ({ members: [], notes: new Map(), children: new Map() });
  const root = empty();
  for (const id of ids) {
    const steps = id.split("/").slice(1);
    const last = steps.at(-1)?.startsWith("-") ? steps.pop()?.slice(1) : undefined;
    let node = root;
    for (const step of steps) {
      const key = step.replace(/^~2/, "-").replaceAll("~1", "/").replaceAll("~0", "~");
      const child = node.children.get(key) ?? empty();
      node.children.set(key, child);
      node = child;
    }
    const [, note, hex = ""] = /^(made|space|blank)((?:20|09|0a)*)$/.exec(last ?? "") ?? [];
    if (last === undefined) node.isKey = true;
    else if (note) node.notes.set(note, Buffer.from(hex, "hex").toString());
    else node.members.push({ id, kin: last.slice(0, SHORT), hash: last.slice(SHORT) });
  }
  return root;
}

export function keyId(parent: string, key: string): string {
  return `${parent}/${key.replaceAll("~", "~0").replaceAll("/", "~1").replace(/^-/, "~2")}`;
}

/** Line ends are recorded as LF, so that the manifest is the same in every checkout. */
export function noteId(parent: string, name: NoteName, whitespace = ""): string {
  return `${parent}/-${name}${Buffer.from(whitespace.replace(/\r\n?/g, "\n")).toString("hex")}`;
}

export function memberId(parent: string, kin: string, hash: string): string {
  return `${parent}/-${kin}${shortHash(hash)}`;
}

export function shortHash(hash: string): string {
  return hash.slice(0, 2 * SHORT);
}

/**
 * What a member shares with an edited copy of itself: a script, command or address in it. That is how a hook whose
 * timeout was changed by hand is told from one that was deleted. The first is the one that is recorded.
 */
export function kinsOf(value: unknown): [string, ...string[]] {
  const actions = (inner: unknown): string[] => {
    if (typeof inner !== "object" || inner === null) return [];
    const { command, url, prompt } = inner as Fields;
    const own = [command, url, prompt].find((text) => typeof text === "string");
    return own === undefined ? Object.values(inner).flatMap(actions) : [own];
  };
  const scriptIn = (text: string): string =>
    text.split(/\s+/).find((word) => /\/[\w.-]+\.\w+["']?$/.test(word)) ?? text;
  const kin = (of: unknown): string => hashValue(of).slice(0, SHORT);
  const [first = value, ...others] = actions(value).map(scriptIn);
  return [kin(first), ...others.map(kin)];
}
