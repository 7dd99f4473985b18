import { fatal, warning } from "./entry.js";

export const outputCodes = {
  "bad-output": fatal("The output folder is among the sources, or a link leads out of it."),
  "output-conflict": fatal("A file that was edited, or that agentcc did not write, is in the way."),
  "output-stale": fatal("Under `--check`, an output is not what the sources give."),
  "output-kept": warning("An output that is no longer wanted was edited, and is left in place."),
  "output-backed-up": warning("`--force` replaced a file, and kept a copy."),
  "manifest-damaged": warning("`.agentcc.json` cannot be read, so nothing is deleted on its word."),
  busy: fatal("Another agentcc has been writing in this project for too long."),
};
