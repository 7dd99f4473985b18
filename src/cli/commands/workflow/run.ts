import { Failure } from "../../../diagnostics/diagnostic.js";
import { InputError } from "../../../workflow/engine/values.js";
import { askMissingInputs } from "../../../workflow/terminal/ask.js";
import { type Call, EXIT, type Outcome } from "../../command.js";
import { compileFirst } from "../../runs/compile-first.js";
import { detach } from "../../runs/detach.js";
import { readInput } from "../../runs/options.js";
import { shapeOf } from "../../runs/shape.js";
import { outcomeOf, showRun } from "../../runs/show-run.js";
import { withExecutor } from "../../runs/with-executor.js";

interface Options {
  input?: string;
  background?: boolean;
  foreground?: boolean;
}

export async function run(call: Call<Options>): Promise<Outcome> {
  const [name = ""] = call.args;
  const given = readInput(call.options.input, call.cwd) ?? {};
  await compileFirst(call, name);
  return withExecutor(call, async (executor) => {
    const workflow = await executor.workflow(name, { queue: await executor.hasWorkers() });
    const input = call.interactive ? await askMissingInputs(workflow.inputSchema, given) : { value: given };
    if (!input) return { exitCode: EXIT.cancelled };
    const background = !call.options.foreground && (call.options.background ?? workflow.background);
    const started = await executor.start(name, input.value, { background, queue: background }).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      const help = `No run was started. Give --input JSON of the type ${shapeOf(workflow.inputSchema)}`;
      throw new Failure(error.diagnostics.map((entry) => ({ ...entry, help })));
    });
    return background
      ? detach(call, executor, started)
      : outcomeOf(call, await showRun(call, executor, started.id, "cancel"));
  });
}
