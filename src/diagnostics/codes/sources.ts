import { error, fatal, warning } from "./entry.js";

export const sourceCodes = {
  "invalid-source": fatal("A source is not a path, `github:owner/repo` or a git URL that agentcc accepts."),
  "source-unreachable": fatal("A source's folder does not exist, or git cannot fetch it."),
  "unknown-ref": fatal("A source has no such branch, tag or commit."),
  "unsafe-source": fatal("A git source holds a path that cannot be written safely, or is past the size limit."),
  "empty-source": warning("A source holds nothing that agentcc reads."),
  "source-incomplete": warning("A part of a source is left out, such as a plugin that its marketplace only points to."),
  "unmatched-glob": error("A glob in the config matches no id."),
  "pin-behind": fatal("Under `update --check`, the lock does not pin the newest commit of a source."),
  "unknown-source": fatal("`update` or `remove source` names no source or plugin of the project."),
  "lock-damaged": fatal("`lock.yaml` cannot be read."),
  "lock-stale": fatal("Under `--check`, `lock.yaml` does not pin what the project uses."),
  "update-hook": warning("A source brings a new or changed hook."),
  "update-mcp-server": warning("A source brings a new or changed MCP server."),
  "update-script": warning("A source brings a new or changed script, or a shell command that the client runs."),
  "update-permission": warning("A source lets the client, an agent, a skill or a command do more than it could."),
};
