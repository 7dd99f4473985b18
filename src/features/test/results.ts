import type { Usage } from "./transcript.js";

export interface Grade {
  name: string;
  passed: boolean;
  weight: number;
  /** What was found, such as "Read was called 0 times". */
  reason: string;
}

/** A run that ended with a grade from every grader. Its usage includes the judges'. */
export interface GradedRun extends Usage {
  status: "passed" | "failed";
  /** The share of the graders' weight that passed. */
  score: number;
  graders: Grade[];
  reply: string;
  seconds: number;
  /** The path of its transcript, from the project. */
  transcript: string;
}

/** A run that says nothing about the prompts. It is never kept. */
interface ErrorRun extends Usage {
  status: "error";
  error: string;
  help: string;
  seconds: number;
  transcript?: string;
}

export type Run = (GradedRun | ErrorRun) & { cached: boolean };

interface PassRate {
  passed: number;
  /** Those that were graded. */
  runs: number;
  /** The Wilson score interval at 95%. */
  interval: [number, number];
}

/** A case on one version of the sources. */
export interface Sample extends Usage {
  runs: Run[];
  rate: PassRate;
}

/** `unchanged`: both versions send this case the same text. `new`: the ref lacks its agent. */
type Verdict = "regression" | "improvement" | "no difference" | "unchanged" | "new" | "error";

export interface Comparison extends Sample {
  verdict: Verdict;
  /** Of Fisher's exact test, two-sided. */
  p?: number;
}

export interface CaseResult extends Sample {
  name: string;
  file: string;
  /** Null when a run was an error. */
  passed: boolean | null;
  /** Set when no run was made for it this time. */
  cached: boolean;
  against?: Comparison;
}

/** Ends a run without a result. */
export class RunError extends Error {
  constructor(
    message: string,
    readonly help: string,
    /** Set when every other run would end the same way. */
    readonly endsAll = false,
  ) {
    super(message);
  }
}

/** Under `--against`, a case that fails as it did before is no failure. */
export function statusOf({ passed, against }: CaseResult): "passed" | "failed" | "error" {
  if (passed === null || against?.verdict === "error") return "error";
  const failed = against && against.verdict !== "new" ? against.verdict === "regression" : !passed;
  return failed ? "failed" : "passed";
}
