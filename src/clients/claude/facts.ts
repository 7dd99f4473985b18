// What Claude Code accepts, as of client 2.1.358. The client moves fast, so what is not listed is only a warning.

export const CLAUDE_FOLDER = ".claude";

export const MODEL_ALIASES = ["sonnet", "opus", "haiku", "fable", "inherit"];
export const PERMISSION_MODES = ["acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "plan"] as const;
export const MEMORY_SCOPES = ["user", "project", "local"] as const;
export const EFFORTS = ["low", "medium", "high", "xhigh", "max"] as const;
export const ISOLATIONS = ["worktree", "remote"] as const;
export const COLORS = ["red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan"];

export const TOOLS =
  `Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree
  ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool LSP Monitor NotebookEdit PowerShell
  PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup SendMessage Skill Task
  TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch Workflow
  Write`.split(/\s+/);

/** Tools that are gone, and what does their work now. */
export const RETIRED_TOOLS = new Map([
  ["MultiEdit", "Edit"],
  ["LS", "Glob"],
  ["NotebookRead", "Read"],
]);

/** Skills that ship inside the client, which an agent's `skills` field may name. */
export const CLIENT_SKILLS = [
  "batch",
  "claude-api",
  "code-review",
  "debug",
  "deep-research",
  "loop",
  "simplify",
  "verify",
];

export const SKILL_DESCRIPTION_LIMIT = 1536;

/** The characters that the list of all skills may take on the default model. */
export const SKILL_LISTING_LIMIT = 30_000;

/** Text in a skill that the client replaces when it loads the skill, and so cannot be embedded. */
export const EXPANDED_TEXT = /(?:^|\s)!`[^`\n]+`|^```!|\$\{CLAUDE_[A-Z_]+\}/m;

/** An alias, an alias with a context suffix, or the id of a model at some provider. */
export function isKnownModel(model: string): boolean {
  return MODEL_ALIASES.includes(model.replace(/\[1m\]$/, "")) || /claude-|^arn:|^opusplan$/.test(model);
}

/** A list field as the client reads it: items end at commas and spaces outside parentheses. */
export function splitList(value: string | readonly string[]): string[] {
  const items: string[] = [];
  for (const text of typeof value === "string" ? [value] : value) {
    let depth = 0;
    let start = 0;
    for (let at = 0; at <= text.length; at++) {
      const char = text[at];
      if (char === "(") depth++;
      else if (char === ")") depth = Math.max(0, depth - 1);
      else if (char === undefined || (depth === 0 && (char === "," || char <= " "))) {
        if (at > start) items.push(text.slice(start, at));
        start = at + 1;
      }
    }
  }
  return items;
}
