import type { McpServer, OtherClient, Setup, Translated } from "../other-client.js";
import { ruleAsSkill } from "../portable/as-skill.js";
import { lostFields } from "../portable/losses.js";
import { lostPlaceholders } from "../portable/placeholder-losses.js";
import { plainServer } from "../portable/plain-server.js";
import { emitAgent } from "./agents.js";
import { emitCommand } from "./commands.js";
import { SETTINGS_FILE } from "./facts.js";
import { emitHooks } from "./hooks.js";
import { emitInstructions } from "./instructions.js";
import { emitPermissions, isTrusted } from "./permissions.js";

export const geminiClient: OtherClient = {
  readsClaudes: [],
  missesRoot: true,
  userInstructions: "GEMINI.md",
  emitAgent,
  emitCommand,
  emitPathRule: ruleAsSkill,
  emitSkill: (skill) => [...lostFields(skill, ["when_to_use"]), ...lostPlaceholders(skill)],
  emitInstructions,
  emitServer,
  emitHooks,
  emitPermissions,
  table: {
    agents: {
      becomes: "`.gemini/agents/ID.md`, with an enforced tool list",
      loses: `\`model\`, \`effort\`, \`hooks\`, \`memory\`, \`permissionMode\` and tool patterns; \`\${word}\` is respelt`,
    },
    skills: { becomes: "`.agents/skills/ID/`", loses: "Placeholders, and every field but `name` and `description`" },
    commands: {
      becomes: "`.gemini/commands/ID.toml`, with `{{args}}` and `!{…}`",
      loses: "Arguments by position or name, `@file`, and every field but `description`",
    },
    instructions: { becomes: "A block of `AGENTS.md`, which `context.fileName` names" },
    pathRules: {
      becomes: "The skill `ID-rule` in `.gemini/skills/`, whose description names the patterns",
      loses: "Loading by itself: the model must choose it",
    },
    servers: {
      becomes: "`mcpServers` in `.gemini/settings.json`, trusted if an allow rule names the server",
      loses: "WebSocket servers, `headersHelper` and `oauth`",
    },
    hooks: {
      becomes: "`hooks` in `.gemini/settings.json`, with Claude Code's input and output",
      loses: "Hooks that are not commands, and events for subagents, permissions and failures",
    },
    permissions: {
      becomes: "A hook that enforces deny and ask rules; user-wide allow rules are policies",
      loses: "A project's allow rules, and Read rules when a folder is searched",
    },
  },
};

function emitServer(server: McpServer, { permissions }: Setup): Translated[] {
  const { id, origin, place } = server;
  const { config, losses } = plainServer(server);
  if (!config) return losses;
  const value = { ...config, ...(isTrusted(id, permissions) && { trust: true }) };
  return [{ file: SETTINGS_FILE, type: "key", keys: ["mcpServers", id], value, origin, place }, ...losses];
}
