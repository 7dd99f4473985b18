// What Cursor asks of its files. All of it is from Cursor's documentation, and none was checked against the client.

import * as z from "zod";
import { keys } from "../../syntax/schema.js";

export const HOOKS_FILE = "hooks.json";
export const SERVERS_FILE = "mcp.json";
/** Only its command-line client reads these. */
export const PERMISSIONS_FILES = { project: "cli.json", user: "cli-config.json" };

/** The events that it runs from `.claude/settings.json`, with its own names for them. */
export const CLAUDES_EVENTS = new Map([
  ["PreToolUse", "preToolUse"],
  ["PostToolUse", "postToolUse"],
  ["UserPromptSubmit", "beforeSubmitPrompt"],
  ["Stop", "stop"],
  ["SubagentStop", "subagentStop"],
  ["SessionStart", "sessionStart"],
  ["SessionEnd", "sessionEnd"],
  ["PreCompact", "preCompact"],
]);

/** The tools that a hook can match, with its own names for them. */
export const HOOK_TOOLS = new Map([
  ["Bash", "Shell"],
  ["Read", "Read"],
  ["Edit", "Write"],
  ["Write", "Write"],
  ["Grep", "Grep"],
  ["Agent", "Task"],
  ["Task", "Task"],
]);

export const agentSchema = keys({
  name: z.string(),
  description: z.string(),
  model: z.string(),
  readonly: z.boolean(),
  is_background: z.boolean(),
}).partial();
