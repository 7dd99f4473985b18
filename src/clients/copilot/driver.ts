import path from "node:path";
import { isMapping } from "../../syntax/fields.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";
import { acpDialogue } from "../probe/acp.js";
import { type Driver, DUMMY_KEY, type Start, typedLine } from "../probe/driver.js";
import { findMessages } from "../probe/messages.js";
import { addSettings, filesIn, projectLevels, readSettings, readText, remove } from "../probe/scratch.js";
import { chatWire } from "../probe/wires/openai-chat.js";

export const copilotDriver: Driver = {
  program: "copilot",
  wire: chatWire,

  prepare(start) {
    const { base, home, project, cwd, prompt, hooks, servers, approve } = start;
    addSettings(path.join(home, ".copilot/config.json"), { trustedFolders: [project] });
    if (!hooks) turnOffHooks(start);
    // `--prompt` would send a command to the model as it was typed.
    const plain = typeof prompt === "string";
    return {
      args: [
        plain ? `--prompt=${prompt}` : "--acp",
        ...["--disable-builtin-mcps", "--log-level", "warning", "--log-dir", path.join(base, "logs")],
        ...(servers ? [] : serverNames(start).map((name) => `--disable-mcp-server=${name}`)),
        ...(approve ? ["--allow-all-tools"] : []),
      ],
      env: variables(start),
      input: plain ? undefined : acpDialogue(cwd, typedLine(prompt)),
    };
  },

  read: (file) => ({ name: "view", input: { path: file } }),
  write: (file, text) => ({ name: "create", input: { path: file, file_text: text } }),
  editTool: "edit",
  shell: (command) => ({ name: "bash", input: { command, description: "probe" } }),
  mcp: (server, tool, input) => ({ name: `${server}-${tool}`, input }),
  delegate: (agent, task) => [
    {
      call: {
        name: "task",
        input: { agent_type: agent, name: task, description: "probe", prompt: task, mode: "sync" },
      },
    },
  ],
  isSubagent: ({ headers }) => headers["x-interaction-type"] === "conversation-subagent",

  async complaints(_, start) {
    const log = filesIn(path.join(start.base, "logs")).map(readText).join("\n");
    // Skills that failed to load are in no log. Under `--acp`, neither are agents.
    const { stderr } = await start.run({ args: ["skill", "list"], env: variables(start) });
    const skills = [...stderr.matchAll(/^ +• (.*)/gm)].map(([, said = ""]) => said);
    return [...findMessages(log, ABOUT_SET_UP, NOT_ABOUT_FILES).filter((said) => !CLAUDES_FIELD.test(said)), ...skills];
  },
};

/** It reads Claude Code's agents too, whose own fields are no fault of theirs. */
const CLAUDES_FIELD = /^(?=.*\.claude\/agents\/).*unknown fields? ignored/;

/** Its log also has faults of its own, such as a race as it ends. */
const ABOUT_SET_UP = /\.(?:md|json)\b|\b(?:agents?|skills?|hooks?|instructions|MCP)\b/i;

const NOT_ABOUT_FILES =
  /built-in catalog|rust:(rt_network|events_engine)|managed hooks|in prompt mode|SessionClient|no configured processor/;

function variables({ url, cache }: Start): Record<string, string> {
  return {
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
    COPILOT_MODEL: "probe",
    // It unpacks itself there, which takes longer than the rest of a start.
    COPILOT_PKG_CACHE_HOME: path.join(cache, "copilot"),
  };
}

function turnOffHooks(start: Start): void {
  const levels = projectLevels(start);
  addSettings(path.join(start.home, ".copilot/settings.json"), { disableAllHooks: true });
  // Any of these could turn them on again.
  const folders = levels.flatMap((dir) => [path.join(dir, ".github/copilot"), path.join(dir, ".claude")]);
  for (const file of folders.flatMap((dir) => [`${dir}/settings.json`, `${dir}/settings.local.json`])) {
    if ("disableAllHooks" in readSettings(file)) addSettings(file, { disableAllHooks: true });
  }
  for (const dir of levels) remove(path.join(dir, ".github/extensions"));
  remove(path.join(start.home, ".copilot/extensions"));
}

/** Servers can only be turned off by name, and an agent may bring its own. */
function serverNames(start: Start): string[] {
  const inProject = (...names: string[]): string[] =>
    projectLevels(start).flatMap((dir) => names.map((name) => path.join(dir, name)));
  const user = path.join(start.home, ".copilot");
  const lists = [path.join(user, "mcp-config.json"), ...inProject(".mcp.json", ".github/mcp.json")]
    .map(readSettings)
    .map((settings) => settings.mcpServers ?? settings);
  const ofAgents = [path.join(user, "agents"), ...inProject(".github/agents", ".claude/agents")]
    .flatMap(filesIn)
    .map((file) => parseMarkdown(file, readText(file)).fields ?? {})
    .flatMap((fields) => [fields["mcp-servers"], fields.mcpServers].flat());
  return [...lists, ...ofAgents].filter(isMapping).flatMap(Object.keys);
}
