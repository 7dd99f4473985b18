// One run of one case: its scratch folder, the client, and the graders.
import { join, relative, sep } from "node:path";
import fs from "fs-extra";
import { toolName } from "../../clients/claude/facts.js";
import { filesIn, type Scratch, withScratch, writeText } from "../../clients/probe/scratch.js";
import { LIMITS } from "../../fs/limits.js";
import { isWithin } from "../../fs/paths.js";
import { decode } from "../../fs/text.js";
import { allowedTools, type Case } from "../../kinds/eval/case.js";
import { textField } from "../../syntax/fields.js";
import { callClient, costLimitError, type InstalledClient, ranOutOfTurns } from "./client.js";
import { allowedServers, mainAgent } from "./dependencies.js";
import { type Evidence, grade } from "./graders.js";
import { type Ask, judgeWith } from "./judge.js";
import { type Grade, RunError } from "./results.js";
import { preloadedSkills, type ScratchFile, type Setup, setupFiles } from "./setup.js";
import { type Transcript, totalUsage, type Usage } from "./transcript.js";

/** A case with its files read. */
export interface LoadedCase extends Case {
  files: ScratchFile[];
}

/** What all the runs of one command share. */
export interface Session {
  client: InstalledClient;
  judgeModel: string;
  signal: AbortSignal;
  /** Dollars. `left` is infinite when there is no limit. */
  budget: { left: number };
}

export type Attempt = { usage: Usage; transcript?: Transcript } & (
  | { error: RunError }
  | { error?: undefined; transcript: Transcript; graders: Grade[]; reply: string }
);

/** The client's own defaults for a case. */
const DEFAULTS = { max_turns: 10, timeout_seconds: 300 };

export async function runCase(one: LoadedCase, setup: Setup, session: Session): Promise<Attempt> {
  const { client, budget, signal } = session;
  const transcripts: Transcript[] = [];
  const usage = (): Usage => totalUsage(transcripts.map((transcript) => transcript.usage));
  const askIn =
    (scratch: Scratch): Ask =>
    async (call) => {
      if (budget.left <= 0) throw costLimitError();
      const left = Number.isFinite(budget.left) ? budget.left : undefined;
      const { transcript, error } = await callClient(client, scratch, { ...call, signal, budget: left });
      transcripts.push(transcript);
      budget.left -= transcript.usage.costUsd;
      if (error) throw error;
      return transcript;
    };
  // In a folder of its own, since the run may have written settings into the first.
  const askJudge: Ask = (call) => withScratch({}, (scratch) => askIn(scratch)(call));

  try {
    return await withScratch({}, async (scratch) => {
      const { project } = scratch;
      const { prompt, env, timeout_seconds: seconds = DEFAULTS.timeout_seconds } = one.execution;
      const given = [...setupFiles(setup), ...one.files];
      for (const { path, bytes, executable } of given)
        fs.outputFileSync(join(project, path), bytes, { mode: executable ? 0o755 : 0o644 });
      const transcript = await askIn(scratch)({ args: flagsFor(one, setup, scratch), prompt, env, seconds });
      const evidence: Evidence = {
        transcript,
        reply: ranOutOfTurns(transcript) ? undefined : textField(transcript.result?.result),
        created: createdIn(project, given),
        read: (path) => readWithin(project, path),
      };
      const judge = judgeWith(askJudge, session.judgeModel, prompt);
      const graders: Grade[] = [];
      for (const grader of one.graders) graders.push(await grade(grader, evidence, judge));
      return { transcript, graders, reply: evidence.reply ?? "", usage: usage() };
    });
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    return { error, transcript: transcripts[0], usage: usage() };
  }
}

/** Long or secret values go in files beside the project's folder, since anyone can read a command line. */
function flagsFor(one: Case, setup: Setup, { base }: Scratch): string[] {
  const { model, max_turns = DEFAULTS.max_turns, disallowed_tools = [], append_system_prompt } = one.execution;
  const inFile = (name: string, text: string): string => {
    writeText(join(base, name), text);
    return join(base, name);
  };
  const agent = one.agent && mainAgent(one, setup);
  // Under --agent the client sends none of the skills that it would send to a subagent.
  const skills = agent ? preloadedSkills(setup, agent) : [];
  const appended = [
    ...skills.map(({ id, body }) => `<skill name="${id}">\n${body.trim()}\n</skill>`),
    ...(append_system_prompt ? [append_system_prompt] : []),
  ].join("\n\n");
  const rules = allowedTools(one.execution);
  const builtIn = new Set(rules.map(toolName).filter((name) => !name.startsWith("mcp__")));
  return [
    `--max-turns=${max_turns}`,
    `--tools=${[...builtIn].join(",")}`,
    ...rules.flatMap(confined).map((rule) => `--allowedTools=${rule}`),
    ...disallowed_tools.map((rule) => `--disallowedTools=${rule}`),
    `--mcp-config=${inFile("mcp.json", JSON.stringify({ mcpServers: allowedServers(one, setup) }))}`,
    ...(agent ? [`--agent=${agent.name}`] : []),
    ...(appended ? [`--append-system-prompt-file=${inFile("system.md", appended)}`] : []),
    ...(model ? [`--model=${model}`] : []),
  ];
}

/** A file tool's bare name would allow it on the whole machine. Reading the scratch folder needs no rule. */
function confined(rule: string): string[] {
  if (["Read", "Glob", "Grep"].includes(rule)) return [];
  return [["Write", "Edit", "NotebookEdit"].includes(rule) ? "Edit(./**)" : rule];
}

function createdIn(project: string, given: ScratchFile[]): string[] {
  const old = new Set(given.map(({ path }) => path));
  return filesIn(project)
    .map((file) => relative(project, file).replaceAll(sep, "/"))
    .filter((path) => !old.has(path) && !path.startsWith(".git/"))
    .sort();
}

/** A link that the run made must not show a judge some other file. */
function readWithin(project: string, path: string): string | undefined {
  const file = join(project, path);
  if (!fs.existsSync(file) || !isWithin(project, fs.realpathSync(file))) return undefined;
  const stats = fs.statSync(file);
  if (!stats.isFile()) return undefined;
  const text = stats.size > LIMITS.textBytes ? undefined : decode(fs.readFileSync(file));
  if (text !== undefined) return text;
  throw new RunError(`${path} is not text of at most ${LIMITS.textBytes / 2 ** 20} MB`, "Grade another file.");
}
