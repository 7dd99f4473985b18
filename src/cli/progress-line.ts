import type { Progress } from "../pipeline/build.js";
import type { Call } from "./command.js";

const SILENT_MS = 1000;
/** Below this, a build is slow only on a busy machine, where a counter would be noise. */
const FEWEST_AGENTS = 500;

/** Says how far a build has come, once it has taken a second: in place on a terminal, and otherwise in lines. */
export function progressLine({ options, progress, io }: Call): { update: Progress; clear(): void } {
  let due = Date.now() + SILENT_MS;
  let drawn = false;
  return {
    update(done, total) {
      if (Date.now() < due || total < FEWEST_AGENTS || options.quiet) return;
      const text = `Compiling agents: ${done} of ${total}`;
      drawn = io.stderr.isTTY === true;
      due = Date.now() + (drawn ? 100 : 2000);
      if (drawn) io.stderr.write(`\r${text}`);
      else progress(text);
    },
    clear() {
      if (drawn) io.stderr.write("\r\x1b[K");
    },
  };
}
