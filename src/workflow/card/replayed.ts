// A resume replays what finished steps recorded. When one of those is the cause of a failure, only a rerun helps.
import { type Run, type Step, topOf } from "../engine/run.js";

/** What a step took in from outside the run, in the order of how often it is the cause. */
const SOURCES: [what: string, matches: (step: Step) => boolean][] = [
  ["answer", ({ kind }) => kind === "ask"],
  ["file", ({ kind, name }) => kind === "tool" && name === "read_file"],
  ["response", ({ kind, name }) => kind === "tool" && (name === "web_read" || name === "http")],
  ["output", ({ kind, name }) => kind === "tool" && name === "command"],
  ["answer", ({ kind }) => kind === "agent" || kind === "decision"],
];

/** A person's answer and a file are equally likely, so the nearer of them goes first. */
const rankOf = (source: number): number => Math.max(1, source);

/**
 * The finished top-level steps of a failed run whose recorded answer or file a resume would only replay, the most
 * likely cause first. What a node reads is unknown, so nodes count only once a resume has failed again.
 */
export function replayedBefore(run: Run): Step[] {
  if (run.status !== "failed") return [];
  const failed = run.steps.find(({ id }) => id === run.error?.step);
  const outer = failed && run.steps.find(({ id }) => id === topOf(failed.id));
  const failedAgain = failed !== undefined && failed.attempt > (failed.lastAttempt ?? 1);
  const sources = sourcesOf(run);
  const rank = ({ id }: Step): number => rankOf(sources.get(id) ?? SOURCES.length);
  const isBefore = (step: Step): boolean =>
    !outer || (Number(step.id) < Number(outer.parallel ?? outer.id) && step.kind !== "wait");
  return run.steps
    .filter((step) => !step.parent && step.status === "completed" && isBefore(step))
    .filter(({ id }) => failedAgain || sources.has(id))
    .reverse()
    .sort((a, b) => rank(a) - rank(b));
}

/** What a resume replays of one of those steps: `the file that "Read the notes" recorded`. */
export function replayedWords(run: Run, step: Step): string {
  const [what = "result"] = SOURCES[sourcesOf(run).get(step.id) ?? SOURCES.length] ?? [];
  return `the ${what} that "${step.label}" recorded`;
}

/** For each top-level step, the first of SOURCES that it, or a step inside it, is. */
function sourcesOf({ steps }: Run): Map<string, number> {
  const sources = new Map<string, number>();
  for (const step of steps) {
    const source = SOURCES.findIndex(([, matches]) => matches(step));
    const top = topOf(step.id);
    if (source !== -1) sources.set(top, Math.min(source, sources.get(top) ?? source));
  }
  return sources;
}
