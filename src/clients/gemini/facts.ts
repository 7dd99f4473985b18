// What Gemini CLI accepts, as of client 0.72.0.

import * as z from "zod";
import { keys } from "../../syntax/schema.js";
import type { Dialect } from "../portable/bridge/emit.js";
import type { ToolNames } from "../portable/tool-list.js";

export const SETTINGS_FILE = "settings.json";

export const TOOL_NAMES: ToolNames = {
  builtIn: new Map([
    ["Read", ["read_file", "read_many_files"]],
    ["Grep", ["grep_search"]],
    ["Glob", ["glob", "list_directory"]],
    ["Edit", ["replace"]],
    ["Write", ["write_file"]],
    ["Bash", ["run_shell_command"]],
    ["WebFetch", ["web_fetch"]],
    ["WebSearch", ["google_web_search"]],
    ["Agent", ["invoke_agent"]],
    ["Skill", ["activate_skill"]],
    ["TodoWrite", ["write_todos"]],
    ["AskUserQuestion", ["ask_user"]],
  ]),
  mcp: (server, tool) => `mcp_${server}_${tool}`.replace(/[^\w.:*-]/g, "_"),
};

/** Claude Code's name for each of those tools. */
export const CLAUDES_TOOLS = new Map(
  [...TOOL_NAMES.builtIn].flatMap(([claudes, own]) => own.map((name) => [name, claudes] as const)),
);

export const DIALECT: Dialect = {
  tools: {
    ...Object.fromEntries([...CLAUDES_TOOLS].map(([own, claudes]) => [own, [claudes]])),
    invoke_agent: ["Agent", "Task"],
  },
  fields: {
    // Their fields are Claude Code's, but a path may be relative.
    Read: {},
    Write: {},
    Edit: { allow_multiple: "replace_all" },
    Grep: { dir_path: "path" },
    Glob: { dir_path: "path" },
    Agent: { agent_name: "subagent_type" },
    Skill: { name: "skill" },
  },
};

/** Its events, by Claude Code's names. */
export const EVENTS = new Map([
  ["PreToolUse", "BeforeTool"],
  ["PostToolUse", "AfterTool"],
  ["UserPromptSubmit", "BeforeAgent"],
  ["Stop", "AfterAgent"],
  ["SessionStart", "SessionStart"],
  ["SessionEnd", "SessionEnd"],
  ["PreCompact", "PreCompress"],
  ["Notification", "Notification"],
]);

export const OWN_EVENTS = ["BeforeModel", "AfterModel", "BeforeToolSelection"];

const OTHER_TOOLS =
  /^(?:\*|mcp_\*|mcp_[A-Za-z\d.:-]+_(?:\*|_*[A-Za-z\d.:-][\w.:-]*)|discovered_tool_.*|tracker_\w+|search_file_content|get_internal_docs|(?:enter|exit)_plan_mode|update_topic|complete_task|read_mcp_resource|list_mcp_resources)$/;

export function isTool(name: string): boolean {
  return CLAUDES_TOOLS.has(name) || OTHER_TOOLS.test(name);
}

/** Any other key voids the file. */
export const agentSchema = keys({
  kind: z.literal("local"),
  name: z.string().regex(/^[a-z0-9_-]+$/, "lower-case letters, digits, hyphens and underscores"),
  description: z.string().min(1),
  display_name: z.string(),
  tools: z.array(z.string().refine(isTool, "one of Gemini's tools, such as read_file or mcp_SERVER_TOOL")),
  mcp_servers: z.record(z.string(), z.record(z.string(), z.unknown())),
  model: z.string(),
  temperature: z.number(),
  max_turns: z.int().positive(),
  timeout_mins: z.int().positive(),
}).partial();
