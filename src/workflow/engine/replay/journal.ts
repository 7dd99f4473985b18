import type { EventBody, StepKind } from "../events.js";
import { parentOf } from "../run.js";

/** What makes a step the same one on a replay. */
export interface StepIdentity {
  kind: StepKind;
  name: string;
  fingerprint: string;
}

export interface Recorded extends StepIdentity {
  label: string;
  attempt: number;
  state: "open" | "completed" | "failed";
  /** As JSON, so that code which changes a result does not change its replay. */
  output?: string;
  error?: string;
  /** When it failed. Unset if that failure also failed its parent step. */
  failedAt?: number;
  turns: unknown[];
}

/** A run's events, arranged for replay. Steps are keyed by id, and the workflow's own code by "". */
export class Journal {
  readonly steps = new Map<string, Recorded>();
  readonly logs = new Map<string, string[]>();
  readonly artifacts = new Set<string>();
  /** How often the run was interrupted since a step last finished. */
  interruptions = 0;
  /** When the code of each step last started a new step. */
  private readonly advancedAt = new Map<string, number>();
  private clock = 0;

  constructor(events: readonly EventBody[]) {
    for (const event of events) this.add(event);
  }

  /** True when the code around a failed step caught the failure and went on, so a replay must fail there too. */
  wasCaught(id: string): boolean {
    const parent = parentOf(id);
    const failedAt = this.steps.get(id)?.failedAt ?? Infinity;
    return this.steps.get(parent)?.kind !== "map" && (this.advancedAt.get(parent) ?? 0) > failedAt;
  }

  add(event: EventBody): void {
    this.clock++;
    const step = "step" in event && event.step !== undefined ? this.steps.get(event.step) : undefined;
    switch (event.type) {
      case "step_start": {
        const { kind, name, label, fingerprint, attempt } = event;
        const turns = step && isSameStep(step, event) ? step.turns : [];
        this.steps.set(event.step, { kind, name, label, fingerprint, attempt, state: "open", turns });
        this.logs.delete(event.step);
        if (!step) this.advancedAt.set(parentOf(event.step), this.clock);
        break;
      }
      case "step_complete":
        if (step) Object.assign(step, { state: "completed", output: JSON.stringify(event.output) });
        this.interruptions = 0;
        break;
      case "step_failed": {
        const failedAt = event.willRetry ? undefined : this.clock;
        if (step) Object.assign(step, { state: "failed", error: event.error, failedAt });
        this.uncaught(event.cause, event.step);
        break;
      }
      case "workflow_failed":
        this.uncaught(event.error.step, "");
        this.interruptions = 0;
        break;
      case "artifact":
        this.artifacts.add(event.artifact.id);
        break;
      case "workflow_update": {
        const id = event.step ?? "";
        if (event.status === "interrupted") this.interruptions++;
        if (event.log !== undefined) this.logsOf(id).push(event.log);
        if (event.turn === undefined) break;
        step?.turns.push(event.turn);
        this.advancedAt.set(id, this.clock);
        break;
      }
    }
  }

  private logsOf(id: string): string[] {
    const lines = this.logs.get(id) ?? [];
    this.logs.set(id, lines);
    return lines;
  }

  private uncaught(cause: string | undefined, reached: string): void {
    for (let id = cause ?? reached; id !== reached && id !== ""; id = parentOf(id)) {
      const step = this.steps.get(id);
      if (step) step.failedAt = undefined;
    }
  }
}

export function isSameStep(a: StepIdentity, b: StepIdentity): boolean {
  return a.kind === b.kind && a.name === b.name && a.fingerprint === b.fingerprint;
}
