import { renameSync } from "node:fs";
import { isSystemError } from "../diagnostics/system-error.js";

const HELD = new Set(["EPERM", "EBUSY", "EACCES"]);
const PAUSES_MS = [10, 20, 40, 80, 150, 300, 400];

/** Renames, and tries again for a second: on Windows an editor, an indexer or a virus scanner may hold the file. */
export function renameWithRetry(from: string, to: string): void {
  for (const pause of PAUSES_MS) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (!isSystemError(error) || !HELD.has(error.code ?? "")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  renameSync(from, to);
}
