import type { JsonSchema, Usage } from "../../llm/provider.js";
import type { Artifact, RerunOf, RunError, StepKind, Trigger, WorkflowEvent } from "./events.js";

export type RunStatus = "queued" | "running" | "waiting" | "interrupted" | "completed" | "failed" | "cancelled";

export interface Step {
  /** Its place in the run: `2` is the second step, and `2.5` the fifth step or item inside that one. */
  id: string;
  /** The id of the step that it is part of. */
  parent?: string;
  kind: StepKind;
  name: string;
  label: string;
  status: Exclude<RunStatus, "queued">;
  attempt: number;
  startedAt: string;
  endedAt?: string;
  /** How many items a `map` has. */
  total?: number;
  /** The number of the last attempt that is allowed, if it is retried. */
  lastAttempt?: number;
  /** When it times out, or a `wait` ends. */
  deadline?: string;
  /** The id of the first step of the group that it runs beside. */
  parallel?: string;
  /** What an `ask` asked. Once it is completed, `output` is the answer. */
  request?: InputRequest;
  output?: unknown;
  error?: string;
  timedOut?: boolean;
  /** What it is doing now, such as waiting out a rate limit. */
  note?: string;
  warnings?: string[];
  usage?: Usage;
}

export interface InputRequest {
  /** The id of the step that asks. */
  step: string;
  prompt: string;
  schema: JsonSchema;
  /** An answer after this time is refused. */
  deadline?: string;
}

export interface Run {
  id: string;
  workflow: string;
  version: number;
  title: string;
  intro: string;
  status: RunStatus;
  background: boolean;
  trigger?: Trigger;
  rerunOf?: RerunOf;
  input: unknown;
  /** In the order in which they first started, nested ones included. */
  steps: Step[];
  /** Present while the run is waiting for an answer. */
  inputRequest?: InputRequest;
  /** While it is waiting: when the first of its deadlines falls due. */
  wakeAt?: string;
  output?: unknown;
  /** The result for a person, once the run is completed. */
  text?: string;
  artifacts: Artifact[];
  logs: { time: string; message: string; step?: string }[];
  error?: RunError;
  usage: Usage;
  startedAt: string;
  endedAt?: string;
  /** How long it had been running, pauses left out, at its last event. */
  workedMs: number;
  /** The time of its last event. */
  updatedAt: string;
  /** The `seq` of the last event in it. */
  seq: number;
}

/** True when nothing more happens to a run unless someone resumes it. */
export function isSettled(status: RunStatus): boolean {
  return status !== "queued" && status !== "running";
}

/** The id of the step that holds this one, or "" for a step of the workflow itself. */
export function parentOf(step: string): string {
  return step.slice(0, Math.max(0, step.lastIndexOf(".")));
}

/** The id of the workflow's own step that holds this one, or is this one. */
export function topOf(step: string): string {
  return step.replace(/\..*/, "");
}

/** The status that an event gives its run, if it changes it. */
export function statusAfter(event: Pick<WorkflowEvent, "type"> & { status?: RunStatus }): RunStatus | undefined {
  return event.type === "workflow_update" ? event.status : STATUS_AFTER[event.type];
}

const STATUS_AFTER: Partial<Record<WorkflowEvent["type"], RunStatus>> = {
  workflow_start: "queued",
  step_wait_input: "waiting",
  workflow_complete: "completed",
  workflow_failed: "failed",
  workflow_cancelled: "cancelled",
};

/**
 * The state of a run after `events`, which are one run's, in order: all of them, or those that follow `before`.
 * Events that `before` already holds are skipped. Nothing is changed in place, and untouched steps keep their identity.
 */
export function foldEvents(events: readonly WorkflowEvent[], before?: Run): Run {
  const run = before ? { ...before, steps: [...before.steps], logs: [...before.logs] } : begin(events[0]);
  for (const event of events) {
    if (event.seq <= run.seq) continue;
    run.seq = event.seq;
    const status = statusAfter(event);
    // An interruption is recorded when someone notices it, which may be days later.
    if (run.status === "running" && status !== "interrupted")
      run.workedMs += Math.max(0, Date.parse(event.time) - Date.parse(run.updatedAt));
    run.updatedAt = event.time;
    apply(run, event);
    if (status) enter(run, status, event.time);
  }
  return run;
}

function begin(first: WorkflowEvent | undefined): Run {
  if (first?.type !== "workflow_start") throw new Error("a run's events begin with workflow_start");
  const { run: id, workflow, version, title, intro, background, trigger, rerunOf, input, time, seq } = first;
  return {
    ...{ id, workflow, version, title, intro, status: "queued", background, ...(trigger && { trigger }), input },
    ...{ steps: [], artifacts: [], logs: [], usage: { inputTokens: 0, outputTokens: 0 }, startedAt: time, seq },
    ...{ workedMs: 0, updatedAt: time, ...(rerunOf && { rerunOf }) },
  };
}

function apply(run: Run, event: WorkflowEvent): void {
  const { time } = event;
  switch (event.type) {
    case "step_start": {
      const { step: id, kind, name, label, attempt, total, lastAttempt, deadline, parallel } = event;
      const parent = parentOf(id);
      const step: Step = {
        id,
        ...(parent && { parent }),
        kind,
        name,
        label,
        status: "running",
        attempt,
        startedAt: time,
        ...(lastAttempt && { lastAttempt }),
        ...(deadline && { deadline }),
        ...(parallel && { parallel }),
      };
      if (total !== undefined) step.total = total;
      if (attempt === 1) run.steps.push(step);
      else change(run, id, ({ usage }) => ({ ...step, ...(usage && { usage }) }));
      break;
    }
    case "step_complete":
      change(run, event.step, ({ note, ...step }) => ({
        ...step,
        status: "completed",
        endedAt: time,
        output: event.output,
      }));
      break;
    case "step_failed":
      change(run, event.step, ({ note, ...step }) =>
        event.willRetry
          ? { ...step, error: event.error }
          : { ...step, error: event.error, status: "failed", endedAt: time, ...(event.timedOut && { timedOut: true }) },
      );
      break;
    case "step_wait_input": {
      const due = event.deadline && { deadline: event.deadline };
      const request = { step: event.step, prompt: event.prompt, schema: event.schema, ...due };
      run.inputRequest = request;
      change(run, event.step, (step) => ({ ...step, request, ...due }));
      break;
    }
    case "artifact":
      run.artifacts = [...run.artifacts.filter(({ name }) => name !== event.artifact.name), event.artifact];
      break;
    case "workflow_update": {
      const { step: id, log, usage, note, warning, wakeAt, version } = event;
      if (version !== undefined) run.version = version;
      if (wakeAt) run.wakeAt = wakeAt;
      if (id && note !== undefined) change(run, id, (step) => ({ ...step, note: note || undefined }));
      if (id && warning) change(run, id, (step) => ({ ...step, warnings: [...(step.warnings ?? []), warning] }));
      if (log !== undefined) run.logs.push({ time, message: log, ...(id && { step: id }) });
      if (usage) run.usage = sum(usage, run.usage);
      if (usage && id) change(run, id, (step) => ({ ...step, usage: sum(usage, step.usage) }));
      break;
    }
    case "workflow_complete":
      Object.assign(run, { output: event.output, text: event.text });
      break;
    case "workflow_failed":
      run.error = event.error;
      break;
  }
}

/** Unfinished steps take the run's new status. */
function enter(run: Run, status: RunStatus, time: string): void {
  run.status = status;
  const ended = status === "completed" || status === "failed" || status === "cancelled";
  if (ended) run.endedAt = time;
  else delete run.endedAt;
  if (status !== "waiting") delete run.inputRequest;
  if (status !== "waiting") delete run.wakeAt;
  if (status !== "failed") delete run.error;
  if (status === "queued") return;
  const shared = status === "completed" ? "cancelled" : status === "failed" ? "interrupted" : status;
  run.steps = run.steps.map((step) =>
    step.endedAt ? step : { ...step, status: shared, ...(shared === "cancelled" && { endedAt: time }) },
  );
}

/** The step that an event is about is nearly always among the last. */
function change(run: Run, id: string, changed: (step: Step) => Step): void {
  const index = run.steps.findLastIndex((step) => step.id === id);
  const step = run.steps[index];
  if (step) run.steps[index] = changed(step);
}

function sum(a: Usage, b: Usage | undefined): Usage {
  const cost = a.cost === undefined ? b?.cost : a.cost + (b?.cost ?? 0);
  return {
    inputTokens: a.inputTokens + (b?.inputTokens ?? 0),
    outputTokens: a.outputTokens + (b?.outputTokens ?? 0),
    ...(cost !== undefined && { cost }),
  };
}

/** True for a waiting run that can go on without an answer, because one of its deadlines has passed. */
export function isDue({ wakeAt }: Pick<Run, "wakeAt">): boolean {
  return wakeAt !== undefined && Date.parse(wakeAt) <= Date.now();
}
