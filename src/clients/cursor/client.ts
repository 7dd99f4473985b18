import type { OtherClient } from "../other-client.js";
import { lostImports } from "../portable/standing-text.js";
import { emitHooks } from "./hooks.js";
import { emitPermissions } from "./permissions.js";
import { emitAgent, emitCommand, emitSkill } from "./prompts.js";
import { emitPathRule } from "./rules.js";
import { emitServer } from "./servers.js";

export const cursorClient: OtherClient = {
  readsClaudes: ["agent", "skill"],
  emitAgent,
  emitCommand,
  emitPathRule,
  emitSkill,
  emitInstructions: (standing, { scope }) => (standing && scope.type !== "user" ? lostImports(standing) : []),
  emitServer,
  emitHooks,
  emitPermissions,
  table: {
    agents: {
      becomes: "`.cursor/agents/ID.md`, with `readonly` if it cannot edit",
      loses: "The rest of a tool list. Every other field but `background`",
    },
    skills: {
      becomes: "`.agents/skills/ID/`",
      loses: "Placeholders, and every field but `disable-model-invocation`",
    },
    commands: {
      becomes: "A skill in `.cursor/skills/`, or Codex's copy, which explains its placeholders to the model",
      loses: "Shell output, which the model is asked to get. `allowed-tools` and Claude Code's other fields",
    },
    instructions: { becomes: "A block of `AGENTS.md`", loses: "`@file` imports. All of it in user scope" },
    pathRules: {
      becomes: "`.cursor/rules/ID.mdc`. In user scope, the skill `ID-rule`",
      loses: "In user scope, loading by itself: the model must choose it",
    },
    servers: {
      becomes: "An entry of `.cursor/mcp.json`",
      loses: "WebSocket servers, a variable's default, `oauth`, `timeout`",
    },
    hooks: {
      becomes: "Claude Code's own, which it runs. Without Claude Code, entries of `.cursor/hooks.json`",
      loses: "All but eight events; Glob and the web tools; `if`. In the input, Bash is Shell and Edit is Write",
    },
    permissions: {
      becomes: "Entries of `.cursor/cli.json`, for the command line",
      loses: "All rules in the editor. Ask rules, exceptions, paths from `~`, and wildcards within a command",
    },
  },
};
