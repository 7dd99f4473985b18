import { error, fatal, warning } from "./entry.js";

export const authoringCodes = {
  "config-exists": fatal("`init` was run in a project that is set up already."),
  "agents-md-ignored": warning("`init` wrote a CLAUDE.md, which switches off an AGENTS.md in a sub-folder."),
  "edit-conflict": fatal("A file changed on disk while agentcc was editing it, so nothing was saved."),
  "edit-unsupported": fatal("The config is written in a way that this change cannot be made in. Make it by hand."),
  "unresolved-merge": error("A source holds the conflict markers of a git merge, outside code."),
};
