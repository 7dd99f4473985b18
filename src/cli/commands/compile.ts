import { resolve } from "node:path";
import { compileProject } from "../../features/compile/compile-project.js";
import type { JobResult, WriteOptions } from "../../pipeline/job.js";
import type { PromptOptions } from "../../pipeline/prompt-options.js";
import { outcomeOfJob } from "../changes.js";
import type { Call, Outcome } from "../command.js";
import { progressLine } from "../progress-line.js";
import { type SourceCall, sourceFlags } from "../source-flags.js";

interface Options extends WriteOptions, SourceCall {
  output?: string;
  watch?: boolean;
}

export async function run(call: Call<Options>): Promise<Outcome> {
  const { check, dryRun, diff, force, strict, output } = call.options;
  const options: PromptOptions = {
    check,
    dryRun,
    diff,
    force,
    strict,
    output: output === undefined ? undefined : resolve(call.cwd, output),
    agents: call.args.length > 0 ? call.args : undefined,
    ...sourceFlags(call),
  };
  const build = (): Promise<JobResult> => {
    const line = progressLine(call);
    return compileProject(call.root(), { ...options, onProgress: line.update }).finally(line.clear);
  };
  if (call.options.watch) return (await import("../watch.js")).watch(call, build);
  return outcomeOfJob(await build(), call);
}
