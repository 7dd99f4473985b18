import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import type { EventBody, WorkflowEvent } from "./events.js";
import { findStep } from "./history.js";
import { Journal } from "./replay/journal.js";
import { type Run, type Step, topOf } from "./run.js";

/** What a rerun takes over from the run that it repeats. */
export interface Kept {
  /** The first step that runs again. */
  from: Step;
  events: EventBody[];
}

/** The results, logs and artifacts before a step. For a nested step, those before the outermost one that it is in. */
export function keptBefore(run: Run, past: readonly WorkflowEvent[], wanted: string): Kept {
  const named = run.steps.find(({ id }) => id === wanted) ?? run.steps.find(({ label }) => label === wanted);
  const from = findStep(run, topOf((named ?? findStep(run, wanted)).id));
  const journal = new Journal(past);
  const isEarlier = (id: string): boolean => Number(topOf(id)) < Number(from.id);
  const isKept = (id: string): boolean =>
    isEarlier(id) && (journal.steps.get(topOf(id))?.state === "completed" || journal.failureStands(topOf(id)));
  const events: EventBody[] = [];
  let before = true;
  for (const { run: _run, seq, cursor, time, ...event } of past) {
    const step = "step" in event ? event.step : undefined;
    // An artifact names no step, so it goes by when it was made.
    if (event.type === "step_start" && !isEarlier(event.step) && !event.parallel) before = false;
    if (step === undefined ? !before : !isKept(step)) continue;
    if (event.type === "workflow_update") {
      // The tokens were spent by the other run.
      const { log, warning, trace } = event;
      if (!event.status && (log ?? warning ?? trace) !== undefined)
        events.push({ type: event.type, step, log, warning, trace });
    } else if (step !== undefined || event.type === "artifact") {
      events.push(event);
    }
  }
  return { from, events };
}

export function cannotRerun({ id }: Run, { from }: Kept, reason: string): Failure {
  const message = `run ${id} cannot be repeated from "${from.label}", since the results before it no longer fit: ${reason}`;
  return new Failure(
    diagnostic("run-mismatch", message, {}, "Rerun it from the step that has changed, or from the start."),
  );
}
