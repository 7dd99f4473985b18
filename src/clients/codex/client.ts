import type { OtherClient } from "../other-client.js";
import { emitAgent } from "./agents.js";
import { emitHooks } from "./hooks.js";
import { emitInstructions } from "./instructions.js";
import { emitPermissions } from "./permissions.js";
import { emitServer } from "./servers.js";
import { emitCommand, emitPathRule, emitSkill } from "./skills.js";

export const codexClient: OtherClient = {
  readsClaudes: [],
  userInstructions: "AGENTS.md",
  emitAgent,
  emitCommand,
  emitPathRule,
  emitSkill,
  emitInstructions,
  emitServer,
  emitHooks,
  emitPermissions,
  table: {
    agents: {
      becomes: "`.codex/agents/ID.toml`, and a hook that refuses a read-only agent's patches",
      loses: "Tool lists: a read-only agent's shell can write. Every other field but `effort`",
    },
    skills: {
      becomes: "`.agents/skills/ID/`, with `agents/openai.yaml` for `disable-model-invocation`",
      loses: "Placeholders, and Claude Code's other fields",
    },
    commands: {
      becomes: "A skill in `.codex/skills/`, called as `$ID`, which explains its placeholders to the model",
      loses: "Shell output, which the model is asked to get. `allowed-tools` and Claude Code's other fields",
    },
    instructions: {
      becomes: "A block of `AGENTS.md`, with `project_doc_max_bytes` raised to fit",
      loses: "`@file` imports",
    },
    pathRules: {
      becomes: "The skill `ID-rule` in `.codex/skills/`, whose description names the patterns",
      loses: "Loading by itself: the model must choose it",
    },
    servers: {
      becomes: "A table of `.codex/config.toml`. `sh` fills in the variables that Codex cannot",
      loses: "SSE and WebSocket servers, variables in a URL, `oauth`",
    },
    hooks: {
      becomes: "Entries of `.codex/hooks.json`, run through a script that turns a patch into Edit and Write calls",
      loses: "Tools other than Bash, Edit, Write and a server's; `if`; types other than `command`. An `ask` refuses",
    },
    permissions: {
      becomes: "`.codex/rules/agentcc.rules` for the first words of a command, and approvals in a server's table",
      loses: "Rules about files and domains, and wildcards within a command",
    },
  },
};
