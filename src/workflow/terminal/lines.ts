// A run as lines of a terminal.

import { wrapAnsi } from "fast-wrap-ansi";
import { clip, oneLine } from "../../diagnostics/terminal-line.js";
import { type Paint, printable } from "../../diagnostics/terminal-text.js";
import { type Row, rowsOf } from "../card/rows.js";
import { elapsed, fileSize, STATUS_WORDS, tokens, valueText } from "../card/wording.js";
import type { Run, RunStatus } from "../engine/run.js";

export interface CardStyle {
  paint: Paint;
  /** Infinity leaves lines whole. */
  columns: number;
  now: number;
  /** Turns the mark of what is running. */
  moving?: boolean;
}

export const MARKS: Record<RunStatus, [mark: string, colour: Parameters<Paint>[0]]> = {
  queued: ["○", "dim"],
  running: ["●", "cyan"],
  waiting: ["?", "yellow"],
  interrupted: ["!", "yellow"],
  completed: ["✓", "green"],
  failed: ["✗", "red"],
  cancelled: ["–", "dim"],
};

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
export const FRAME_MS = 80;

/** Text that someone else wrote, keeping its lines and unable to drive the terminal. */
export function block(text: string): string {
  return printable(text.replaceAll("\r\n", "\n")).trimEnd();
}

export function wrap(text: string, columns: number): string[] {
  return wrapAnsi(block(text).replaceAll("\t", "  "), Math.max(10, columns), { hard: true }).split("\n");
}

export function inGutter(line: string, { paint }: CardStyle): string {
  return `${paint("dim", "│")}  ${line}`;
}

export function introLines(run: Run, { columns }: CardStyle): string[] {
  const intro = oneLine(run.intro);
  if (!intro) return [];
  return [...wrap(intro, Math.min(columns, 100)), ""];
}

export function headLine(run: Run, { paint, now }: CardStyle): string {
  const status = paint(MARKS[run.status][1], STATUS_WORDS[run.status]);
  const time = elapsed(run, now);
  return `${paint("dim", "┌")}  ${paint("bold", oneLine(run.title))}  ${status}${time && paint("dim", `  ${time}`)}`;
}

export function footLine(run: Run, { paint }: CardStyle, hint = ""): string {
  return paint("dim", `└  ${[`run ${run.id}`, tokens(run.usage), hint].filter(Boolean).join(" · ")}`);
}

/** The steps, in at most `room` lines. The first to go are finished ones, from the top. */
export function stepLines(run: Run, style: CardStyle, room = Infinity): string[] {
  const rows = rowsOf(run.steps);
  if (rows.length <= room) return rows.map((row) => rowLine(row, style));
  const finished = rows.filter((row) => !("step" in row) || row.step.status === "completed");
  const dropped = new Set([...new Set([...finished, ...rows])].slice(0, rows.length - Math.max(0, room - 1)));
  const hidden = [...dropped].reduce((sum, row) => sum + ("step" in row ? 1 : row.hidden), 0);
  const kept = rows.filter((row) => !dropped.has(row));
  return [{ key: "", depth: 0, parent: "", hidden }, ...kept].map((row) => rowLine(row, style));
}

function rowLine(row: Row, style: CardStyle): string {
  const { paint, now, columns } = style;
  const indent = "  ".repeat(row.depth);
  if (!("step" in row)) return inGutter(indent + paint("dim", `⋮ ${row.hidden} more`), style);
  const { step } = row;
  const [still, colour] = MARKS[step.status];
  const turning = style.moving && step.status === "running";
  const mark = turning ? SPINNER.charAt(Math.floor(now / FRAME_MS) % SPINNER.length) : still;
  const retry = step.attempt > 1 && step.kind !== "ask" && `try ${step.attempt}`;
  const facts = [row.progress, retry, elapsed(step, now)].filter(Boolean).join(" · ");
  const answered = step.request && step.status === "completed";
  const note = answered ? `→ ${valueText(step.output)}` : step.status === "running" ? step.error : undefined;
  const label = clip(oneLine(row.label), Math.max(12, columns - indent.length - facts.length - 7));
  const parts = [label, facts && paint("dim", facts), note && paint(answered ? "cyan" : "yellow", oneLine(note))];
  return clip(inGutter(`${indent}${paint(colour, mark)} ${parts.filter(Boolean).join("  ")}`, style), columns);
}

export function logLines(run: Run, style: CardStyle, last: number): string[] {
  const lines = run.logs.slice(-last).map(({ message }) => style.paint("dim", `› ${oneLine(message)}`));
  return lines.map((line) => clip(inGutter(line, style), style.columns));
}

/** The output text and the artifacts. They stand outside the gutter, so that they can be copied. */
export function resultLines(run: Run, { paint }: Pick<CardStyle, "paint">): string[] {
  const files = run.artifacts.map(({ name, size, path }) => {
    const facts = [fileSize(size), path !== name && path].filter(Boolean).join(" · ");
    return `${paint("cyan", "▪")} ${oneLine(name)}  ${paint("dim", oneLine(facts))}`;
  });
  const text = run.text ? [block(run.text)] : [];
  return [...text, ...(text.length > 0 && files.length > 0 ? [""] : []), ...files];
}

/** The whole card, at rest. */
export function cardLines(run: Run, style: CardStyle): string[] {
  const said = (colour: "red" | "yellow", text: string): string[] =>
    ["", ...wrap(text, style.columns - 3).map((line) => style.paint(colour, line))].map((line) =>
      inGutter(line, style),
    );
  const result = resultLines(run, style);
  return [
    ...introLines(run, style),
    headLine(run, style),
    ...stepLines(run, style),
    ...logLines(run, style, 5),
    ...(run.inputRequest ? said("yellow", run.inputRequest.prompt) : []),
    ...(run.error ? said("red", run.error.message) : []),
    footLine(run, style),
    ...(result.length > 0 ? ["", ...result] : []),
  ];
}
