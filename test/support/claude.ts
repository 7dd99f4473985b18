import { spawnSync } from "node:child_process";
import { inject } from "vitest";
import { hasNamespaces, ISOLATE, PATH } from "./namespace.js";
import { which } from "./needs.js";
import { scratch } from "./project.js";

export { ISOLATE };

export const claudeBin = process.env.AGENTCC_TEST_CLAUDE ?? which("claude");

/** What tests of the real client need, for `describeWith`. */
export const client = {
  "the Claude Code client": claudeBin,
  "network namespaces": hasNamespaces,
};

/** Runs a program with loopback as its only network and `home` as its only settings. */
function offline(command: string[], home: string, cwd: string) {
  const env = { PATH, HOME: home, TMPDIR: home, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  return spawnSync("unshare", [...ISOLATE, ...command], { cwd, env, encoding: "utf8", maxBuffer: 2 ** 28 });
}

/** Runs a client command that needs no model, such as `plugin install`. */
export function claude(args: string[], { home, dir }: { home: string; dir: string }) {
  const { status, stdout, stderr } = offline([claudeBin as string, ...args], home, dir);
  return { status, stdout, stderr };
}

export interface ProbeOptions {
  /** A home with plugins installed. Default: an empty one. */
  home?: string;
  agent?: string;
  /** `main` runs the agent under `--agent`. */
  mode?: "subagent" | "main";
  prompt?: string;
  pluginDirs?: string[];
  /** Lets hooks run. Only for hooks that the test itself made. */
  hooks?: boolean;
  /** Lets MCP servers start. Only for servers that the test itself made. */
  servers?: boolean;
  /** Has the client believe that someone can answer it, so that it offers the tools that ask. */
  attended?: boolean;
  /** Tool calls for the scripted model to make, one a turn. */
  calls?: { name: string; input: object }[];
}

/** Asks the real client what it loads in `dir`, and what it sends to the model. */
export function probe(dir: string, options: ProbeOptions = {}) {
  const { home = scratch(), agent, mode = "subagent", prompt = "PROBE", pluginDirs = [], calls = [] } = options;
  const args = [
    ...["-p", "--output-format", "stream-json", "--verbose", "--allowedTools", "Skill"],
    ...(options.servers ? [] : ["--strict-mcp-config"]),
    ...["--settings", JSON.stringify({ disableAllHooks: !options.hooks, disableSkillShellExecution: true })],
    ...(options.attended ? ["--permission-prompt-tool", "stdio"] : []),
    ...pluginDirs.flatMap((plugin) => ["--plugin-dir", plugin]),
    ...(agent && mode === "main" ? ["--agent", agent] : []),
    ...["--", prompt],
  ];
  const job = { claude: claudeBin, dir, home, args, calls, delegate: mode === "subagent" ? agent : undefined };
  const script = `${inject("probeFolder")}/run-claude.mjs`;
  const run = offline([process.execPath, script, JSON.stringify(job)], home, dir);
  if (run.status !== 0) throw new Error(run.stderr);
  const { init, sent, warnings, failure } = JSON.parse(run.stdout);
  const request = sent.at(-1);
  if (!request) throw new Error(`the client sent nothing: ${failure}`);
  return {
    /** These three include the client's own. */
    agents: init.agents as string[],
    skills: init.skills as string[],
    commands: init.slash_commands as string[],
    warnings: [...warnings, ...(init.plugin_errors ?? [])] as string[],
    /** The rest describe the last request of the agent under test. */
    model: request.model as string,
    tools: (request.tools ?? []).map((tool) => tool.name).filter((name) => name !== "DeferredToolPlaceholder"),
    system: request.system.map((block) => block.text) as string[],
    messages: request.messages,
    text: strings([request.system, request.messages]).join("\n"),
  };
}

function strings(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(strings) : [];
}
