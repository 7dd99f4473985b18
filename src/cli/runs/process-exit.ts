import { diagnostic, type Place } from "../../diagnostics/diagnostic.js";
import { messageOf } from "../../diagnostics/thrown.js";
import { placeOf } from "../../workflow/engine/thrown.js";
import { type Call, EXIT, type Outcome } from "../command.js";

const RESUME = "Finished steps are kept: `agentcc workflow runs --status interrupted` lists what to resume.";

/**
 * Reports a node that ends the process, which would otherwise leave a stack trace, or status 0 and no message. The
 * process still ends, since the run that caused it is unknown. Returns a function that removes the listeners.
 */
export function reportProcessExit(call: Call, report: (outcome: Outcome) => void): () => void {
  const fail = (message: string, place: Place, fix: string): void => {
    stop();
    report({ diagnostics: [diagnostic("run-failed", message, place, `${fix} ${RESUME}`)] });
    process.exitCode = EXIT.failed;
  };
  const onError = (error: unknown): void => {
    const cause = (call.options.verbose && error instanceof Error && error.stack) || messageOf(error);
    const fix = "Await each promise in a node, and catch errors in its callbacks.";
    fail(`an error that nothing caught ended the process: ${cause}`, placeOf(error, call.root()), fix);
    process.exit();
  };
  const onExit = (): void => {
    // The listener runs inside `process.exit`, so its caller is on the stack.
    const place = placeOf(new Error(), call.root());
    if (place.file) fail("process.exit() ended the process in mid-step", place, "Return or throw instead.");
  };
  const stop = (): void => void process.off("uncaughtException", onError).off("exit", onExit);
  process.on("uncaughtException", onError).on("exit", onExit);
  return stop;
}
