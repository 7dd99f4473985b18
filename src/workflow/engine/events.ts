// The browser loads this file and run.ts, so neither imports anything of Node's.
import type { JsonSchema, Usage } from "../../llm/provider.js";

/** The four kinds of executable, then what `ctx.map`, `ctx.ask` and `ctx.decide` make. */
export type StepKind = "node" | "agent" | "workflow" | "tool" | "map" | "ask" | "decision";

export interface Artifact {
  /** Names this content within its run. */
  id: string;
  name: string;
  mediaType: string;
  /** In bytes. */
  size: number;
  /** Where it was also written, relative to the project. */
  path?: string;
}

export interface RunError {
  /** Names the step and the cause. */
  message: string;
  /** The id of the step that failed, if one did. */
  step?: string;
  /** Where the user's code threw, relative to the project. */
  file?: string;
  line?: number;
  column?: number;
}

/** Why a hook started a run. */
export interface Trigger {
  hook: "file" | "schedule" | "workflow";
  /** The workflows whose runs led to this one, oldest first. */
  chain: string[];
}

/** What an event says, before the store numbers it. */
export type EventBody =
  | {
      type: "workflow_start";
      workflow: string;
      version: number;
      title: string;
      intro: string;
      input: unknown;
      background: boolean;
      trigger?: Trigger;
    }
  | {
      type: "step_start";
      step: string;
      kind: StepKind;
      name: string;
      label: string;
      /** Counts from 1. A higher one starts a known step again. */
      attempt: number;
      /** A hash of the input, by which a replay knows the step. */
      fingerprint: string;
      /** How many items a `map` has. */
      total?: number;
    }
  /** For an `ask`, the output is the answer. */
  | { type: "step_complete"; step: string; output?: unknown }
  /** `cause` is the step inside it whose failure this is. */
  | { type: "step_failed"; step: string; error: string; willRetry: boolean; cause?: string }
  | { type: "step_wait_input"; step: string; prompt: string; schema: JsonSchema }
  | { type: "artifact"; artifact: Artifact }
  | {
      type: "workflow_update";
      status?: "queued" | "running" | "interrupted";
      /** The step that the rest belongs to. Absent for the workflow's own code. */
      step?: string;
      log?: string;
      /** Tokens used by one call of a model. */
      usage?: Usage;
      /** One reply of a model, kept so that a resumed agent does not ask for it again. */
      turn?: unknown;
    }
  | { type: "workflow_complete"; output?: unknown; text: string }
  | { type: "workflow_failed"; error: RunError }
  | { type: "workflow_cancelled" };

export type WorkflowEvent = EventBody & {
  /** The run's id. */
  run: string;
  /** Counts the run's events from 1, without gaps. */
  seq: number;
  /** Orders the events of all runs in a store. It rises, and may skip numbers. */
  cursor: number;
  /** ISO 8601. */
  time: string;
};
