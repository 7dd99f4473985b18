import type { McpServer, OtherClient, Setup, Translated } from "../other-client.js";
import { lostFields } from "../portable/losses.js";
import { lostPlaceholders } from "../portable/placeholder-losses.js";
import { plainServer } from "../portable/plain-server.js";
import { emitAgent } from "./agents.js";
import { emitCommand, SKILL_FIELDS } from "./commands.js";
import { emitHooks, emitPermissions } from "./hooks.js";
import { checkOverlap, emitInstructions, emitPathRule, INSTRUCTIONS_FILE } from "./instructions.js";

export const copilotClient: OtherClient = {
  readsClaudes: ["agent", "skill", "command", "rule"],
  readsMcpJson: true,
  userInstructions: INSTRUCTIONS_FILE,
  emitAgent,
  emitCommand,
  emitPathRule,
  emitSkill: (skill) => [...lostFields(skill, SKILL_FIELDS), ...lostPlaceholders(skill, ["name", "shell", "variable"])],
  emitInstructions,
  emitServer,
  emitHooks,
  emitPermissions,
  checkOverlap,
  table: {
    agents: {
      becomes: "`.github/agents/ID.agent.md`, with an enforced tool list",
      loses: "`model`, `effort`, `maxTurns`, `memory`, `permissionMode` and tool patterns",
    },
    skills: {
      becomes: "`.agents/skills/ID/`",
      loses: "Named arguments, inline commands, `hooks`, `paths` and `context`",
    },
    commands: {
      becomes: "A skill in `.github/skills/`, called as `/ID`",
      loses: "Inline commands, `@file` and `allowed-tools`",
    },
    instructions: { becomes: "A block of `AGENTS.md`" },
    pathRules: {
      becomes:
        "Claude Code's `.claude/rules/`, or else `.github/instructions/ID.instructions.md`. In a package, the skill `ID-rule`",
      loses: "In a package, loading by itself: the model must choose it",
    },
    servers: { becomes: "`.mcp.json`", loses: "WebSocket servers, `headersHelper` and `oauth`" },
    hooks: {
      becomes: "Claude Code's `.claude/settings.json`, or else `.github/hooks/`, with Claude Code's field names",
      loses: "Hooks that are not commands, rarer events, a package's hooks; beside Claude Code, `if` and `args`",
    },
    permissions: {
      becomes: "A hook that enforces deny and ask rules",
      loses: "Allow rules, a package's rules, and Read rules when a folder is searched",
    },
  },
};

/** In a project, it reads Claude Code's .mcp.json. */
function emitServer(server: McpServer, { scope }: Setup): Translated[] {
  const { id, origin, place } = server;
  const { config, losses } = plainServer(server);
  if (!config || scope.type !== "user") return losses;
  const value = { ...config, tools: ["*"] };
  return [{ file: "mcp-config.json", type: "key", keys: ["mcpServers", id], value, origin, place }, ...losses];
}
