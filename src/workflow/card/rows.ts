// Which of a run's steps a card shows. A loop of ten thousand items still makes a short list.
import type { Step } from "../engine/run.js";

export interface StepRow {
  key: string;
  depth: number;
  step: Step;
  label: string;
  /** Absent when there are no steps inside it. */
  open?: boolean;
  /** "3 of 20", for a loop. */
  progress?: string;
}

export interface GapRow {
  key: string;
  depth: number;
  hidden: number;
  /** The id of the step whose parts are hidden; empty at the top. */
  parent: string;
}

export type Row = StepRow | GapRow;

/** What a person has opened, by a step's id. */
export interface Unfolded {
  open: ReadonlyMap<string, boolean>;
  /** How many more of its first parts to show. */
  more: ReadonlyMap<string, number>;
}

export const FOLDED: Unfolded = { open: new Map(), more: new Map() };

const ENDS = { run: 6, loop: 2 };
/** Of each status, so that a failure is not lost among many running steps. */
const MAX_UNFINISHED = 8;

export function rowsOf(steps: readonly Step[], unfolded: Unfolded = FOLDED): Row[] {
  const parts = new Map<string, Step[]>();
  for (const step of steps) {
    const siblings = parts.get(step.parent ?? "");
    if (siblings) siblings.push(step);
    else parts.set(step.parent ?? "", [step]);
  }

  const rows: Row[] = [];
  const add = (parent: Step | undefined, depth: number): void => {
    const id = parent?.id ?? "";
    const inLoop = parent?.kind === "map";
    for (const step of fold(parts.get(id) ?? [], inLoop ? ENDS.loop : ENDS.run, unfolded.more.get(id) ?? 0)) {
      if (typeof step === "number") {
        const first = rows.at(-1)?.key;
        rows.push({ key: `${id} after ${first}`, depth, hidden: step, parent: id });
        continue;
      }
      const inner = parts.get(step.id);
      const open = inner && (unfolded.open.get(step.id) ?? step.status !== "completed");
      const done = inner?.filter((part) => part.status === "completed").length ?? 0;
      const progress = step.total === undefined ? undefined : `${done} of ${step.total}`;
      const label = inLoop ? `Item ${step.id.slice(id.length + 1)}` : step.label;
      rows.push({ key: step.id, depth, step, label, open, progress });
      if (open) add(step, depth + 1);
    }
  };
  add(undefined, 0);
  return rows;
}

/** The first and last steps and the unfinished ones. A number stands for that many hidden steps. */
function fold(steps: Step[], ends: number, more: number): (Step | number)[] {
  if (steps.length <= 2 * ends + more + 2) return steps;
  const shown: (Step | number)[] = [];
  const seen = new Map<Step["status"], number>();
  let hidden = 0;
  steps.forEach((step, index) => {
    const atEnd = index < ends + more || index >= steps.length - ends;
    const count = (seen.get(step.status) ?? 0) + 1;
    seen.set(step.status, count);
    if (!atEnd && (step.status === "completed" || count > MAX_UNFINISHED)) {
      hidden++;
      return;
    }
    if (hidden > 0) shown.push(hidden === 1 ? (steps[index - 1] as Step) : hidden);
    hidden = 0;
    shown.push(step);
  });
  return shown;
}
