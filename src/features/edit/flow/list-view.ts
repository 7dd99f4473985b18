// A list as lines of a terminal.
import { S_BAR, S_BAR_END, S_RADIO_ACTIVE, S_RADIO_INACTIVE, S_STEP_ACTIVE, unicodeOr } from "@clack/prompts";
import { wrapAnsi } from "fast-wrap-ansi";
import { clip, oneLine } from "../../../diagnostics/terminal-line.js";
import type { Paint } from "../../../diagnostics/terminal-text.js";
import type { ListItem, ListState } from "./list-state.js";

export interface ListView<T> {
  title: string;
  /** What the keys do. */
  keys: string;
  /** An item's box. Without it, the list is a choice of one. */
  mark?(value: T): string;
  /** What follows an item's name, as plain text. Asked only of the items in view. */
  note?(value: T): string;
  /** Plain lines about the item under the cursor. They are wrapped, and get the rows that the list can spare. */
  details?(value: T): string[];
  /** What stands in place of a list with no items. */
  empty?: string;
  /** Lines below the list, already coloured. Asked after every key. */
  status?(): string[];
}

interface Screen {
  columns: number;
  rows: number;
  paint: Paint;
}

/** The columns that long names leave to the bar, the mark and the note. */
const BESIDE_NAME = 34;
const SHORT_LIST = 8;
/** The items that stay in view however long the details are. */
const FEWEST_ITEMS = 5;
const POINTER = unicodeOr("›", ">");

export function listLines<T>(state: ListState<T>, view: ListView<T>, screen: Screen): string[] {
  const { columns, rows, paint } = screen;
  const { items, matches, query, current } = state;
  const dim = (text: string): string => paint("dim", text);
  const aboutRows = items.some(({ about }) => about) && rows >= 18 ? 2 : 0;
  const wrapped = wrapAnsi(oneLine(current?.about ?? "").slice(0, 1000), Math.max(10, columns - 4), { hard: true });
  const [first = "", ...more] = wrapped.split("\n");
  const status = view.status?.() ?? [];
  const spare = rows - 7 - aboutRows - status.length - Math.min(matches.length, FEWEST_ITEMS);
  const details = current && view.details ? detailLines(view.details(current.value), screen, Math.max(2, spare)) : [];
  const about = [first, more.join(" ")].slice(0, aboutRows).filter((line) => line !== "" || details.length === 0);
  const notes = [...about.map(dim), ...details, ...status];
  const below = notes.length > 0 ? ["", ...notes] : [];

  // Two rows stay free: a frame that fills the screen scrolls, and cannot be drawn over.
  const shown = current
    ? itemLines(state, view, screen, Math.max(3, rows - below.length - 6))
    : items.length === 0 && view.empty !== undefined
      ? wrapAnsi(view.empty, Math.max(10, columns - 4), { hard: true }).split("\n")
      : [paint("yellow", "Nothing matches.")];
  const count = dim(`  (${current ? state.cursor + 1 : 0} of ${matches.length})`);
  const search =
    query || items.length > SHORT_LIST ? [`${dim("Search:")} ${oneLine(query) || dim("just type")}${count}`] : [];
  return [
    dim(S_BAR),
    `${paint("cyan", S_STEP_ACTIVE)}  ${oneLine(view.title)}`,
    ...[...search, ...shown, ...below].map((line) => `${paint("cyan", S_BAR)}  ${line}`.trimEnd()),
    `${paint("cyan", S_BAR_END)}  ${dim(view.keys)}`,
  ].map((line) => clip(line, columns - 1));
}

function detailLines(details: string[], { columns, paint }: Screen, room: number): string[] {
  const lines = details.flatMap((text) =>
    wrapAnsi(oneLine(text), Math.max(10, columns - 6), { hard: true })
      .split("\n")
      .map((line, at) => (at === 0 ? line : `  ${line}`))
      .map((line) => (text.startsWith("! ") ? paint("yellow", line) : line)),
  );
  if (lines.length <= room) return lines;
  return [
    ...lines.slice(0, room - 1),
    paint("yellow", `and ${lines.length - room + 1} more lines; the review shows every change`),
  ];
}

/** The items around the cursor, under their groups' names. */
function itemLines<T>({ matches, current }: ListState<T>, view: ListView<T>, screen: Screen, room: number): string[] {
  const { paint, columns } = screen;
  const lines = matches.flatMap((item, at): (string | ListItem<T>)[] =>
    item.group === undefined || item.group === matches[at - 1]?.group ? [item] : [item.group, item],
  );
  const at = current ? lines.indexOf(current) : 0;
  const top = Math.max(0, Math.min(at - Math.floor(room / 2), lines.length - room));
  const inView = lines.slice(top, top + room);
  // A group that began above keeps its name in view.
  if (typeof inView[0] === "object" && inView[0].group !== undefined) inView[0] = inView[0].group;
  const width = Math.min(
    Math.max(16, columns - BESIDE_NAME),
    matches.reduce((most, { label }) => Math.max(most, label.length), 0),
  );
  return inView.map((line) => {
    if (typeof line === "string") return paint("bold", oneLine(line));
    const here = line === current;
    const radio = here ? paint("green", S_RADIO_ACTIVE) : paint("dim", S_RADIO_INACTIVE);
    const mark = view.mark ? `${here ? paint("cyan", POINTER) : " "} ${view.mark(line.value)}` : radio;
    const name = fitted(oneLine(line.label), width);
    return `${mark} ${here ? paint("cyan", name) : name}  ${paint("dim", view.note?.(line.value) ?? "")}`;
  });
}

/** Long names mostly differ at their ends, so the middle goes. */
function fitted(name: string, width: number): string {
  const letters = [...name];
  if (letters.length <= width) return name.padEnd(width);
  const head = Math.ceil(width / 2);
  return [...letters.slice(0, head), "…", ...letters.slice(head + 1 - width)].join("");
}
