import { resolve } from "node:path";
import { outputFolderOf } from "../../clients/claude/user-folder.js";
import { mergeResults } from "../../features/compile/compile-project.js";
import { cleanOutput } from "../../pipeline/clean.js";
import type { WriteOptions } from "../../pipeline/job.js";
import { hasWorkflows } from "../../workflow/build/compile-workflows.js";
import { GENERATED } from "../../workflow/build/paths.js";
import { outcomeOfJob } from "../changes.js";
import type { Call, Outcome } from "../command.js";

export async function run(call: Call<WriteOptions & { output?: string }>): Promise<Outcome> {
  const { output, dryRun, force } = call.options;
  const results = [
    await cleanOutput(call.root(), "prompts", output ? resolve(call.cwd, output) : outputFolderOf(call.root()), {
      dryRun,
      force,
    }),
  ];
  if (!output && hasWorkflows(call.root()))
    results.push(await cleanOutput(call.root(), "workflows", GENERATED, { dryRun, force }));
  return outcomeOfJob(mergeResults(results), call);
}
