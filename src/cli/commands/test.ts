import { diagnostic, Failure, hasErrors } from "../../diagnostics/diagnostic.js";
import { formatJunit } from "../../features/test/junit.js";
import { RunError, statusOf } from "../../features/test/results.js";
import { testProject } from "../../features/test/test-project.js";
import { resultsText, spentOn } from "../../features/test/text.js";
import { MOST_RUNS } from "../../kinds/eval/schema.js";
import { type Call, EXIT, type Outcome } from "../command.js";

interface Options {
  runs?: string;
  all?: boolean;
  against?: string;
  tag?: string[];
  model?: string;
  judgeModel?: string;
  threshold?: string;
  maxCost?: string;
  jobs?: string;
  format?: "text" | "json" | "junit";
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const MOST_JOBS = 16;

export async function run(call: Call<Options>): Promise<Outcome> {
  const { args, options, paint } = call;
  const { format = "text", against, model, judgeModel = "haiku", verbose } = options;
  if (options.json && format === "junit")
    throw new Failure(diagnostic("usage", "--json cannot be used with --format junit", {}, "Choose one of them."));
  if (format === "json") options.json = true;
  const numbers = {
    runs: numberOf("--runs", options.runs, { most: MOST_RUNS, whole: true }),
    jobs: numberOf("--jobs", options.jobs, { most: MOST_JOBS, whole: true }) ?? 4,
    threshold: numberOf("--threshold", options.threshold, { most: 1 }) ?? 1,
    maxCost: numberOf("--max-cost", options.maxCost, {}),
  };

  // Each client has a process group of its own, which the terminal's Ctrl-C does not reach.
  const stopping = new AbortController();
  const { signal } = stopping;
  const stop = (): void =>
    stopping.abort(
      new RunError("it was interrupted", "Finished runs are kept, so `agentcc test` goes on from here.", true),
    );
  for (const name of SIGNALS) process.on(name, stop);
  const { value: cases, diagnostics } = await testProject(call.root(), {
    ...{ names: args, tags: options.tag ?? [], all: options.all === true, against, model, judgeModel, signal },
    ...numbers,
    onRun: (name, { status, seconds }, done, total) =>
      call.progress(`[${done}/${total}] ${name}: ${status} after ${seconds} s`),
  }).finally(() => {
    for (const name of SIGNALS) process.off(name, stop);
  });

  const ok = cases.every((result) => statusOf(result) === "passed") && !hasErrors(diagnostics);
  return {
    diagnostics,
    text: format === "junit" ? formatJunit(cases, against) : resultsText(cases, { paint, against, verbose }),
    essential: format === "junit" || !ok,
    data: { cases, spent: spentOn(cases) },
    exitCode: signal.aborted ? EXIT.cancelled : ok ? EXIT.done : EXIT.failed,
  };
}

function numberOf(
  flag: string,
  text: string | undefined,
  limits: { most?: number; whole?: boolean },
): number | undefined {
  if (text === undefined) return undefined;
  const { most = Number.MAX_VALUE, whole } = limits;
  const value = Number(text);
  if (value > 0 && value <= most && (!whole || Number.isInteger(value))) return value;
  const range = `a ${whole ? "whole " : ""}number above 0${limits.most ? `, up to ${most}` : ""}`;
  throw new Failure(diagnostic("usage", `${flag} cannot be "${text}"`, {}, `Give it ${range}.`));
}
