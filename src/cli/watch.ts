import { realpathSync } from "node:fs";
import { diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { isSystemError } from "../diagnostics/system-error.js";
import type { JobResult, WriteOptions } from "../pipeline/job.js";
import { rebuildOnChange } from "../pipeline/watch/rebuild-loop.js";
import { outcomeOfJob } from "./changes.js";
import { type Call, EXIT, type Outcome } from "./command.js";

/** Reports each build until Ctrl-C. Under `--json` that is one object a line. */
export async function watch(call: Call<WriteOptions>, build: () => Promise<JobResult>): Promise<Outcome> {
  const stop = new AbortController();
  process.once("SIGINT", () => stop.abort());
  const onResult = (result: JobResult): void => {
    call.report(outcomeOfJob(result, call));
    const time = new Date().toTimeString().slice(0, 8);
    call.progress(`[${time}] ${result.ok ? "Watching for changes." : "Watching for a fix."} Ctrl-C stops.\n`);
  };
  try {
    await rebuildOnChange({ root: realpathSync.native(call.root()), build, onResult, signal: stop.signal });
  } catch (error) {
    if (!isSystemError(error) || error.syscall !== "watch") throw error;
    const help = "On Linux, raise fs.inotify.max_user_watches. Otherwise close other programs that watch files.";
    throw new Failure(diagnostic("io-error", `the system will not watch ${error.path} (${error.code})`, {}, help));
  }
  return { exitCode: EXIT.cancelled, printed: true };
}
