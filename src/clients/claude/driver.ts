import path from "node:path";
import { type Driver, DUMMY_KEY, typedLine } from "../probe/driver.js";
import { findMessages } from "../probe/messages.js";
import { addSettings, readText } from "../probe/scratch.js";
import { anthropicWire } from "../probe/wires/anthropic.js";

const LOG = "claude.log";
const NOT_ABOUT_FILES = /\[Stall\]|--strict-mcp-config|Hook \S+ \(\w+\) error/;

export const claudeDriver: Driver = {
  program: "claude",
  wire: anthropicWire,

  prepare({ base, home, project, url, prompt, hooks, servers, approve, calls }) {
    addSettings(path.join(home, ".claude.json"), { projects: { [project]: { hasTrustDialogAccepted: true } } });
    const env = {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: DUMMY_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_USE_BEDROCK: "0",
      CLAUDE_CODE_USE_VERTEX: "0",
      CLAUDE_CODE_USE_FOUNDRY: "0",
      CLAUDE_CODE_ENABLE_TELEMETRY: "0",
    };
    // These outrank the project's settings, which may name another endpoint, or a command that prints a real key.
    const settings = {
      env,
      apiKeyHelper: "",
      ...(!hooks && { disableAllHooks: true, disableSkillShellExecution: true }),
      // Allow rules, since `bypassPermissions` is refused to root.
      ...(approve && { permissions: { allow: [...new Set(calls.map(({ name }) => name))] } }),
    };
    const args = ["-p", "--debug-file", path.join(base, LOG), "--settings", JSON.stringify(settings)];
    return { args: servers ? args : [...args, "--strict-mcp-config"], env, input: typedLine(prompt) };
  },

  read: (file) => ({ name: "Read", input: { file_path: file } }),
  write: (file, content) => ({ name: "Write", input: { file_path: file, content } }),
  editTool: "Edit",
  shell: (command) => ({ name: "Bash", input: { command } }),
  mcp: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
  delegate: (agent, task) => [
    {
      call: {
        name: "Agent",
        input: { subagent_type: agent, description: "probe", prompt: task, run_in_background: false },
      },
    },
  ],
  isSubagent: ({ headers }) => "x-claude-code-agent-id" in headers,

  complaints: ({ stderr }, { base }) => [
    ...findMessages(stderr, /./),
    ...findMessages(readText(path.join(base, LOG)), /^\[(WARN|ERROR)\]|Duplicate agent/, NOT_ABOUT_FILES),
  ],
};
