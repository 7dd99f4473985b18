import type { Call, Outcome } from "../../command.js";
import { compileFirst } from "../../runs/compile-first.js";
import { detach } from "../../runs/detach.js";
import { readInput } from "../../runs/options.js";
import { outcomeOf, showRun } from "../../runs/show-run.js";
import { withExecutor } from "../../runs/with-executor.js";

interface Options {
  input?: string;
  background?: boolean;
  ifQueued?: boolean;
}

export async function run(call: Call<Options>): Promise<Outcome> {
  const { background, ifQueued } = call.options;
  const input = readInput(call.options.input, call.cwd);
  return withExecutor(call, async (executor) => {
    const found = await executor.get(call.args[0] ?? "");
    if (ifQueued && found.status !== "queued") return { data: { run: found } };
    if (!ifQueued && !["running", "completed", "cancelled"].includes(found.status))
      await compileFirst(call, found.workflow);
    // Without an answer, a waiting run's question is asked in the card.
    if (!found.inputRequest || input !== undefined || background) {
      if (background) await executor.workflow(found.workflow, { queue: await executor.hasWorkers() });
      const resumed = await executor.resumeExecution(found.id, input, {
        queue: background,
        step: found.inputRequest?.step,
      });
      if (background) return detach(call, executor, resumed);
    }
    return outcomeOf(call, await showRun(call, executor, found.id, "cancel"));
  });
}
