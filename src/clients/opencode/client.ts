import type { OtherClient } from "../other-client.js";
import { ruleAsSkill } from "../portable/as-skill.js";
import { emitAgent } from "./agents.js";
import { emitCommand } from "./commands.js";
import { emitHooks } from "./hooks.js";
import { emitInstructions } from "./instructions.js";
import { emitPermissions } from "./permissions.js";
import { emitServer } from "./servers.js";
import { emitSkill } from "./skills.js";

export const opencodeClient: OtherClient = {
  readsClaudes: ["skill"],
  userInstructions: "AGENTS.md",
  emitAgent,
  emitCommand,
  emitPathRule: ruleAsSkill,
  emitSkill,
  emitInstructions,
  emitServer,
  emitHooks,
  emitPermissions,
  table: {
    agents: {
      becomes: "`.opencode/agents/ID.md`, a subagent that is denied the tools it does not list",
      loses: "`model`, `hooks`, `mcpServers`, `memory`; Edit and Write are one tool",
    },
    skills: { becomes: "`.agents/skills/ID/`", loses: "`allowed-tools`, `model`, `context`, arguments by position" },
    commands: {
      becomes: "`.opencode/commands/GROUP/ID.md`, called as `/GROUP/ID`",
      loses: "`allowed-tools`, `argument-hint`, `model`",
    },
    instructions: { becomes: "A block of `AGENTS.md`", loses: "`@file` imports" },
    pathRules: {
      becomes: "The skill `ID-rule` in `.opencode/skills/`, whose description names the patterns",
      loses: "Loading by itself: the model must choose it",
    },
    servers: {
      becomes: "`mcp` in `.opencode/opencode.json`",
      loses: "WebSocket servers, `headersHelper`; a variable with a default is always its default",
    },
    hooks: {
      becomes: "`.opencode/plugins/agentcc-hooks.js`: PreToolUse, PostToolUse, UserPromptSubmit, SessionStart, Stop",
      loses: "Other events and types, hooks with `if`, blocking in Stop; a decision to ask refuses",
    },
    permissions: {
      becomes: "`permission` in `.opencode/opencode.json`; a path matches in any folder",
      loses: "Allow rules, domains, most paths outside the project, Read rules for grep and the shell",
    },
  },
};
