import type { Client } from "../client.js";
import { checkInstalled } from "./check/installed.js";
import { checkPlanned } from "./check/planned.js";
import { projectEmitters } from "./emit.js";
import { CLAUDE_FOLDER } from "./facts.js";
import { pluginEmitters } from "./plugin/emit.js";
import { readClaudeFolder } from "./read.js";

export const claudeClient: Client = {
  name: "Claude Code",
  folder: CLAUDE_FOLDER,
  emitters: (context) =>
    context.scope.type === "plugin" ? pluginEmitters(context, context.scope.name) : projectEmitters(context),
  checkPlanned,
  read: readClaudeFolder,
  checkInstalled,
};
