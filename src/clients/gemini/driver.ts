import path from "node:path";
import { sha256 } from "../../fs/hash.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";
import { type Driver, DUMMY_KEY, typedLine } from "../probe/driver.js";
import { findMessages } from "../probe/messages.js";
import { addSettings, filesIn, readBytes, readText } from "../probe/scratch.js";
import { googleWire } from "../probe/wires/google.js";

const SETTINGS = ".gemini/settings.json";
const FINISH = "complete_task";
const NOT_ABOUT_FILES =
  /^(Warning: \S+ support|YOLO mode|Ripgrep is not|Error executing tool|\[LocalAgentExecutor\]|WARNING: The following project-level hooks|(\[WARNING\] )?Hook[ (])/;

export const geminiDriver: Driver = {
  program: "gemini",
  wire: googleWire,

  prepare({ home, project, cwd, url, prompt, hooks, servers, approve }) {
    addSettings(path.join(home, ".gemini/trustedFolders.json"), { [project]: "TRUST_FOLDER" });
    addSettings(path.join(home, ".gemini/acknowledgments/agents.json"), { [cwd]: agentHashes(cwd) });
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      advanced: { ignoreLocalEnv: true },
      // Each of these would ask the model a question of its own.
      model: { disableLoopDetection: true, skipNextSpeakerCheck: true },
      ...(!hooks && { hooksConfig: { enabled: false } }),
    };
    addSettings(path.join(home, SETTINGS), settings);
    // The project's file outranks the user's.
    if (readText(path.join(cwd, SETTINGS))) addSettings(path.join(cwd, SETTINGS), settings);
    return {
      args: [
        // With no model named, it first asks one to choose.
        "--model=gemini-2.5-pro",
        `--prompt=${typedLine(prompt)}`,
        ...(servers ? [] : ["--allowed-mcp-server-names=agentcc-allows-none"]),
        ...(approve ? ["--approval-mode=yolo"] : []),
      ],
      env: {
        GEMINI_API_KEY: DUMMY_KEY,
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_FORCE_FILE_STORAGE: "true",
        GEMINI_SANDBOX: "false",
        // It would start a second time, to get a larger heap.
        GEMINI_CLI_NO_RELAUNCH: "true",
      },
    };
  },

  read: (file) => ({ name: "read_file", input: { file_path: file } }),
  write: (file, content) => ({ name: "write_file", input: { file_path: file, content } }),
  editTool: "replace",
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  mcp: (server, tool, input) => ({ name: `mcp_${server}_${tool}`, input }),
  delegate: (agent, task) => [{ call: { name: "invoke_agent", input: { agent_name: agent, prompt: task } } }],
  finish: { name: FINISH, input: { result: "done" } },
  isSubagent: ({ tools }) => tools.some(({ name }) => name === FINISH),

  complaints: ({ stderr }) => findMessages(stderr, /./, NOT_ABOUT_FILES, /^(\s|\(|These hooks|please review)/),
};

/** A project's agent is absent until the user accepts it, which is recorded as the hash of its file. */
function agentHashes(cwd: string): Record<string, string> {
  const files = filesIn(path.join(cwd, ".gemini/agents")).filter((file) => file.endsWith(".md"));
  return Object.fromEntries(
    files.map((file) => [String(parseMarkdown(file, readText(file)).fields?.name), sha256(readBytes(file))]),
  );
}
