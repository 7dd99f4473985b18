import { type Paint, plural, printable } from "../../diagnostics/terminal-text.js";
import { type CaseResult, type Run, type Sample, statusOf } from "./results.js";
import { totalUsage, type Usage } from "./transcript.js";

const MARKS = { passed: ["green", "pass "], failed: ["red", "FAIL "], error: ["yellow", "ERROR"] } as const;
const REPLY_LINES = 12;
const REPLY_COLUMNS = 200;

export interface TextOptions {
  paint: Paint;
  /** The ref that was compared with. */
  against?: string;
  /** Shows every run that did not pass, with its whole reply. */
  verbose?: boolean;
}

export function resultsText(results: CaseResult[], { paint, against, verbose }: TextOptions): string {
  const width = Math.max(...results.map(({ name }) => name.length));
  const blocks = results.map((result) => {
    const [colour, mark] = MARKS[statusOf(result)];
    const label =
      result.passed === false && statusOf(result) === "passed" ? paint("yellow", "same ") : paint(colour, mark);
    const { passed, runs } = result.rate;
    const graded = runs > 0 ? `${passed}/${runs}  ${usageText(result)}` : "no result";
    const summary = result.against ? verdictText(result) : graded;
    const head = `${label}  ${printable(result.name.padEnd(width))}  ${summary}${result.cached ? paint("dim", "  (kept)") : ""}`;
    const details = [...comparisonLines(result, against), ...problemLines(result, verbose)];
    return [head, ...details.map((line) => printable(`       ${line}`.trimEnd()))].join("\n");
  });
  return `${blocks.join("\n")}\n\n${totalsText(results)}`;
}

export function verdictText({ against }: CaseResult): string {
  if (against?.p !== undefined)
    return `${against.verdict} (p ${against.p < 0.001 ? "< 0.001" : `= ${against.p.toFixed(3)}`})`;
  if (against?.verdict === "unchanged") return "unchanged: both versions send it the same text";
  return against?.verdict === "new" ? "new: the ref does not have its agent" : "not compared";
}

export function comparisonLines(result: CaseResult, ref = ""): string[] {
  const { against } = result;
  if (!against) return [];
  const width = Math.max(ref.length, "now".length);
  const line = (name: string, sample: Sample): string => {
    const { passed, runs, interval } = sample.rate;
    const [low, high] = interval.map((share) => Math.round(share * 100));
    const rate =
      runs === 0 ? "no result" : `${passed}/${runs}, ${Math.round((passed / runs) * 100)}% (${low}–${high}%)`;
    return `${name.padEnd(width)}  ${rate.padEnd(22)}  ${usageText(sample)}`;
  };
  const differs = against.verdict !== "unchanged" && against.verdict !== "new";
  return [...(differs ? [line(ref, against)] : []), line("now", result)];
}

/** What went wrong in the runs that did not pass. Of those that went wrong alike, only the first unless `all`. */
export function problemLines({ runs, against }: CaseResult, all = false): string[] {
  const seen = new Set<string>();
  const titled = [
    ...runs.map((run, index) => ({ run, title: `run ${index + 1}` })),
    ...(against?.runs ?? []).flatMap((run, index) =>
      run.status === "error" ? { run, title: `the ref's run ${index + 1}` } : [],
    ),
  ];
  return titled.flatMap(({ run, title }) => {
    if (run.status === "passed") return [];
    const failed = run.status === "error" ? [] : run.graders.filter(({ passed }) => !passed);
    const way = run.status === "error" ? run.error : failed.map(({ name }) => name).join("\n");
    if (seen.has(way) && !all) return [];
    seen.add(way);
    const transcript = run.transcript ? [`  transcript: ${run.transcript}`] : [];
    if (run.status === "error") return [`${title}: ${run.error}`, ...transcript];
    return [
      `${title} failed, with a score of ${run.score.toFixed(2)}`,
      ...failed.map(({ name, reason }) => `  ${name}: ${reason.replace(/\s*\n\s*/g, " ")}`),
      ...replyLines(run.reply, all),
      ...transcript,
    ];
  });
}

/** What this command paid for. */
export function spentOn(results: CaseResult[]): Usage {
  const runs: Run[] = results.flatMap((result) => [...result.runs, ...(result.against?.runs ?? [])]);
  return totalUsage(runs.filter(({ cached }) => !cached));
}

function replyLines(reply: string, whole: boolean): string[] {
  if (reply.trim() === "") return ["  reply: none"];
  const lines = reply.trim().split("\n");
  const cut = (line: string): string => (line.length > REPLY_COLUMNS ? `${line.slice(0, REPLY_COLUMNS)}…` : line);
  const shown = whole ? lines : lines.slice(0, REPLY_LINES).map(cut);
  const rest = lines.length - shown.length;
  return [
    "  reply:",
    ...shown.map((line) => `  │ ${line}`),
    ...(rest > 0 ? [`  │ … and ${plural(rest, "more line")}`] : []),
  ];
}

function usageText({ inputTokens, outputTokens, costUsd }: Usage): string {
  return `${(inputTokens + outputTokens).toLocaleString("en-US")} tokens, $${costUsd.toFixed(costUsd < 0.1 ? 4 : 2)}`;
}

function totalsText(results: CaseResult[]): string {
  const labels = results.map((result) => {
    const status = statusOf(result);
    if (status === "error") return "without a result";
    if (status === "failed") return result.against?.verdict === "regression" ? "regressed" : "failed";
    return result.passed ? "passed" : "failing, but not shown to be worse";
  });
  const counts = [...new Set(labels)].map((label) => `${labels.filter((other) => other === label).length} ${label}`);
  const spent = results.every(({ cached }) => cached)
    ? "Nothing was run again."
    : `Spent ${usageText(spentOn(results))}.`;
  return `${plural(results.length, "case")}: ${counts.join(", ")}. ${spent}`;
}
