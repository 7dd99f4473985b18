// What Copilot CLI accepts, as of client 1.0.102.

import * as z from "zod";
import { keys } from "../../syntax/schema.js";
import type { Dialect } from "../portable/bridge/emit.js";
import type { ToolNames } from "../portable/tool-list.js";

/** `edit` brings `create` with it. */
export const TOOL_NAMES: ToolNames = {
  builtIn: new Map([
    ["Read", ["view"]],
    ["Grep", ["grep"]],
    ["Glob", ["glob"]],
    ["Edit", ["edit"]],
    ["Write", ["create"]],
    ["Bash", ["bash"]],
    ["PowerShell", ["powershell"]],
    ["WebFetch", ["web_fetch"]],
    ["WebSearch", ["web_search"]],
    ["Agent", ["task"]],
    ["Skill", ["skill"]],
    ["TodoWrite", ["update_todo"]],
  ]),
  mcp: (server, tool) => `${server}/${tool}`,
};

/** A hook in Claude Code's form gets most of its names for tools, and none of its names for their fields. */
export const DIALECT: Dialect = {
  tools: {
    ...Object.fromEntries(
      "Read Grep Glob Edit Write Bash WebFetch WebSearch TodoWrite".split(" ").map((name) => [name, [name]]),
    ),
    Agent: ["Agent", "Task"],
    skill: ["Skill"],
    apply_patch: ["Edit", "Write"],
  },
  fields: {
    Read: { path: "file_path" },
    Write: { path: "file_path", file_text: "content" },
    Edit: { path: "file_path", old_str: "old_string", new_str: "new_string" },
    Agent: { agent_type: "subagent_type" },
  },
};

/** The events whose input is close to Claude Code's. */
export const EVENTS =
  "SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop SubagentStop PreCompact Notification".split(
    " ",
  );

/** It runs hooks on these too, with input of its own form. */
export const FOREIGN_EVENTS = ["PermissionRequest", "SubagentStart"];

const texts = z.array(z.string());

export const agentSchema = keys({
  name: z.string(),
  description: z.string(),
  tools: z.union([z.string(), texts]),
  model: z.union([z.string(), texts]),
  skills: z.union([z.string(), texts]),
  hooks: z.record(z.string(), z.unknown()),
  "mcp-servers": z.record(z.string(), z.looseObject({ tools: texts })),
  "reasoning-effort": z.string(),
  "include-custom-instructions": z.boolean(),
  "disable-model-invocation": z.boolean(),
  "user-invocable": z.boolean(),
  infer: z.boolean(),
}).partial();
