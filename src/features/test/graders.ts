// The graders mean what they mean to `claude plugin eval`.
import { runInNewContext } from "node:vm";
import picomatch from "picomatch";
import { plural } from "../../diagnostics/terminal-text.js";
import { LIMITS } from "../../fs/limits.js";
import { callPattern } from "../../kinds/eval/case.js";
import type { CallPattern, Grader, GraderOf, Target } from "../../kinds/eval/schema.js";
import { type Grade, RunError } from "./results.js";
import { conversationText, type Transcript } from "./transcript.js";

/** What a run left behind. */
export interface Evidence {
  transcript: Transcript;
  /** Undefined when the run used up its turns. */
  reply?: string;
  /** The paths of the files that it made. */
  created: string[];
  /** The text of a file as it is now, if there is one. */
  read(path: string): string | undefined;
}

export type Verdict = Pick<Grade, "passed" | "reason">;
export type Judge = (criteria: string, text: string) => Promise<Verdict>;

/** Throws a RunError when the grader gives no verdict. */
export async function grade(grader: Grader, evidence: Evidence, judge: Judge): Promise<Grade> {
  const { name, weight = 1 } = grader;
  try {
    return { name, weight, ...(await verdictOf(grader, evidence, judge)) };
  } catch (error) {
    if (!(error instanceof RunError) || error.endsAll) throw error;
    throw new RunError(`the grader "${name}" gave no verdict: ${error.message}`, error.help);
  }
}

async function verdictOf(grader: Grader, evidence: Evidence, judge: Judge): Promise<Verdict> {
  const { transcript, created } = evidence;
  switch (grader.type) {
    case "regex": {
      const text = textAt(grader.target, evidence);
      return text === undefined ? absent(grader.target) : inTime(() => searched(grader, text));
    }
    case "llm": {
      const text = grader.focus === "trace" ? conversationText(transcript) : textAt(grader.focus, evidence);
      return text === undefined ? absent(grader.focus) : judge(grader.criteria, text);
    }
    case "tool_used": {
      const { min = 1, max = Number.POSITIVE_INFINITY } = grader;
      const count = inTime(() => transcript.calls.filter(isCall(grader)).length);
      const bound = count < min ? `, and must be at least ${min}` : count > max ? `, and may be at most ${max}` : "";
      return { passed: bound === "", reason: `the count of calls to ${callName(grader)} is ${count}${bound}` };
    }
    case "tool_order": {
      const [before, after] = [callPattern(grader.before), callPattern(grader.after)];
      const first = (call: CallPattern): number => inTime(() => transcript.calls.findIndex(isCall(call)));
      const never = [before, after].find((call) => first(call) === -1);
      if (never) return { passed: false, reason: `${callName(never)} was never called` };
      const passed = first(before) < first(after);
      return { passed, reason: `${callName(before)} was ${passed ? "" : "not "}called before ${callName(after)}` };
    }
    case "file_exists": {
      const { path, exists = true } = grader;
      const isMatch = picomatch(path, { dot: true });
      const found = inTime(() => created.find((file) => isMatch(file)));
      return { passed: exists === Boolean(found), reason: found ? `the run made ${found}` : `the run made no ${path}` };
    }
    case "baseline":
      throw new Error("a case with a baseline grader was selected");
  }
}

function textAt(target: Target, { transcript, reply, created, read }: Evidence): string | undefined {
  if (typeof target === "object") return read(target.path);
  return target === "trace" ? transcript.text : target === "files" ? created.join("\n") : reply;
}

/** Even `not_contains` fails, or a run would pass by doing nothing. */
function absent(target: Target): Verdict {
  const reason =
    typeof target === "object" ? `there is no file ${target.path}` : "the run used up `max_turns` before it replied";
  return { passed: false, reason };
}

function nameOf(target: Target): string {
  if (typeof target === "object") return target.path;
  if (target === "trace") return "the transcript";
  return target === "files" ? "the list of new files" : "the reply";
}

function searched({ pattern, flags = "", match = "contains", target }: GraderOf<"regex">, text: string): Verdict {
  const where = nameOf(target);
  const shown = `/${pattern}/${flags}`;
  if (match.startsWith("count:")) {
    const wanted = Number(match.slice("count:".length));
    const count = text.match(new RegExp(pattern, `${flags.replace("g", "")}g`))?.length ?? 0;
    const passed = count === wanted;
    return { passed, reason: `${where} matches ${shown} ${plural(count, "time")}${passed ? "" : `, not ${wanted}`}` };
  }
  const found = new RegExp(pattern, flags).exec(text)?.[0];
  const reason =
    found === undefined
      ? `${where} does not match ${shown}`
      : `${where} matches ${shown} with ${JSON.stringify(found.slice(0, 80))}`;
  return { passed: (found !== undefined) === (match === "contains"), reason };
}

function isCall({ tool, input_match = "" }: CallPattern): (call: Transcript["calls"][number]) => boolean {
  const pattern = new RegExp(input_match);
  return (call) => call.tool === tool && pattern.test(call.input);
}

function callName({ tool, input_match }: CallPattern): string {
  return input_match === undefined ? tool : `${tool} with /${input_match}/`;
}

/** A pattern such as `(a+)+$` can take years. V8 can stop a script in mid-match, which no timer can. */
function inTime<T>(work: () => T): T {
  try {
    return runInNewContext("work()", { work }, { timeout: LIMITS.patternSeconds * 1000 });
  } catch (error) {
    const { code, name } = error as NodeJS.ErrnoException;
    if (code !== "ERR_SCRIPT_EXECUTION_TIMEOUT" && name !== "RangeError") throw error;
    const help = "Rewrite the pattern without a repeat inside a repeat, such as (a+)+.";
    throw new RunError(`its pattern did not finish within ${LIMITS.patternSeconds} s`, help);
  }
}
