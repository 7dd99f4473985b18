import { fatal, warning } from "./entry.js";

export const outputCodes = {
  "bad-output": fatal("The output folder is among the sources, or a link in it leads out of the project."),
  "output-conflict": fatal("A file or an entry that was edited, or that agentcc did not write, is in the way."),
  "output-unreadable": fatal("The markers of a block in a shared file do not pair up."),
  "output-stale": fatal("Under `--check`, an output is not what the sources give."),
  "output-taken": fatal("The output folder holds another project's output."),
  "entry-not-owned": warning(
    "An entry of a shared file equals its source, and no manifest says that agentcc wrote it.",
  ),
  "output-kept": warning("An output that is no longer wanted was edited, and is left in place."),
  "output-backed-up": warning("`--force` replaced a file, and kept a copy."),
  "manifest-damaged": warning("`.agentcc.json` holds an unresolved merge, or cannot be read."),
  "copy-not-ignored": warning(
    "Git ignores a file, but not the copy that agentcc makes of it. `--strict` lets this pass.",
  ),
  "link-flattened": warning("A script in a skill is a link, and its copy will not find the files beside its target."),
  busy: fatal("Another agentcc has been writing in this project for too long."),
};
