// Gives each case its runs on one set-up: from the store where it can, and otherwise from the client.
import { costLimitError } from "./client.js";
import { isCurrent, keyOf, partsUsed } from "./dependencies.js";
import { type GradedRun, type Run, RunError } from "./results.js";
import { type Attempt, type LoadedCase, runCase, type Session } from "./run-case.js";
import type { Setup } from "./setup.js";
import { type Batch, CaseStore } from "./store.js";
import { totalUsage } from "./transcript.js";

export interface Wanted {
  one: LoadedCase;
  runs: number;
}

export interface Sampled {
  runs: Run[];
  /** The name of the batch that holds the graded ones. */
  batch?: string;
}

export interface SuiteOptions {
  root: string;
  jobs: number;
  /** Uses no result of an earlier command. */
  all: boolean;
  onRun(name: string, run: Run, done: number, total: number): void;
}

export class Suite {
  /** The batches that this command has used, by case. */
  private readonly used = new Map<string, string[]>();
  /** Why no more runs are started. */
  private ended: RunError | undefined;

  /** `session` is an error when there is no client, which is then the error of every run. */
  constructor(
    private readonly session: Session | RunError,
    private readonly options: SuiteOptions,
  ) {}

  async sample(wanted: Wanted[], setup: Setup): Promise<Sampled[]> {
    const { session, options } = this;
    if (session instanceof RunError)
      return wanted.map(({ runs }) => ({ runs: Array.from({ length: runs }, () => errorRun(session)) }));
    const plans = wanted.map(({ one, runs: count }) => {
      const store = new CaseStore(options.root, one.id);
      const batch = this.batchFor(one, setup, store, session);
      const runs = batch.runs.slice(0, count).map((run): Run => ({ ...run, cached: true }));
      return { one, store, batch, runs, missing: count - runs.length };
    });
    // Case by case, so that an interruption leaves whole cases.
    const queue = plans.flatMap((plan) => Array.from({ length: plan.missing }, () => plan));
    const waiting = queue.values();
    let done = 0;
    const work = async (): Promise<void> => {
      for (const { one, store, batch, runs } of waiting) {
        const stopped = this.whyStopped(session);
        const run = stopped ? errorRun(stopped) : await this.run(one, setup, session, store, batch);
        runs.push(run);
        done++;
        if (!stopped) options.onRun(one.id, run, done, queue.length);
      }
    };
    // Every client must have ended before an error, such as a full disk, ends the command.
    const outcomes = await Promise.allSettled(Array.from({ length: options.jobs }, work));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    return plans.map(({ runs, batch }) => ({ runs, batch: batch.name }));
  }

  /** Drops the oldest results of the cases that were run. */
  prune(): void {
    for (const [id, batches] of this.used) new CaseStore(this.options.root, id).prune(batches);
  }

  private batchFor(one: LoadedCase, setup: Setup, store: CaseStore, { client, judgeModel }: Session): Batch {
    const judge = one.graders.some(({ type }) => type === "llm") ? judgeModel : undefined;
    const key = keyOf(one, one.files, setup, [client.identity, judge]);
    const own = this.used.get(one.id) ?? [];
    if (own.length === 0) store.clearErrors();
    const fitting = store.batches().filter((batch) => batch.key === key && isCurrent(batch.used, setup));
    const batch =
      fitting.find(({ name }) => own.includes(name)) ??
      (this.options.all ? undefined : fitting[0]) ??
      store.newBatch(key);
    this.used.set(one.id, [...own, batch.name]);
    return batch;
  }

  private whyStopped({ signal, budget }: Session): RunError | undefined {
    return signal.aborted ? signal.reason : (this.ended ?? (budget.left <= 0 ? costLimitError() : undefined));
  }

  private async run(one: LoadedCase, setup: Setup, session: Session, store: CaseStore, batch: Batch): Promise<Run> {
    const started = performance.now();
    const attempt = await runCase(one, setup, session);
    const seconds = Math.round((performance.now() - started) / 100) / 10;
    if (attempt.error) {
      if (attempt.error.endsAll) this.ended = attempt.error;
      const text = attempt.transcript?.text;
      return errorRun(attempt.error, {
        ...attempt.usage,
        seconds,
        ...(text && { transcript: store.saveTranscript(text) }),
      });
    }
    const run = { ...gradedRun(attempt), seconds, transcript: store.saveTranscript(attempt.transcript.text, batch) };
    batch.runs.push(run);
    Object.assign(batch.used, partsUsed(attempt.transcript, setup));
    store.save(batch);
    return { ...run, cached: false };
  }
}

function gradedRun({
  graders,
  reply,
  usage,
}: Attempt & { error?: undefined }): Omit<GradedRun, "seconds" | "transcript"> {
  const passing = graders.filter(({ passed }) => passed);
  const weightOf = (grades: typeof graders): number => grades.reduce((sum, { weight }) => sum + weight, 0);
  const status = passing.length === graders.length ? "passed" : "failed";
  return { status, score: weightOf(passing) / weightOf(graders), graders, reply, ...usage };
}

function errorRun({ message, help }: RunError, details?: Partial<Pick<Run, "seconds" | "transcript">>): Run {
  return { status: "error", error: message, help, seconds: 0, ...totalUsage([]), ...details, cached: false };
}
