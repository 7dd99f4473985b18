// The script through which Codex runs hooks that were written for Claude Code, and the commands that start it.

import type { FolderScope } from "../client.js";
import { shellWord } from "../portable/hook-commands.js";

/** A package's has a name of its own, so that the root's hooks pass it by on their way up. */
export function runnerFile(scope: FolderScope): string {
  return scope.type === "package" ? `agentcc-hook-${scope.toRoot.split("/").length}.mjs` : "agentcc-hook.mjs";
}

/** Codex starts a hook in the user's own shell and working folder, and does not say where the project is. */
export function runnerCommand(scope: FolderScope, args: string[]): string {
  const file = runnerFile(scope);
  const start =
    scope.type === "user"
      ? `exec node "\${CODEX_HOME:-$HOME/.codex}/${file}" "$@"`
      : `until [ -f .codex/${file} ]; do [ "$PWD" != / ] && cd .. || exit 1; done; exec node .codex/${file} "$@"`;
  return `sh -c ${[start, "agentcc", ...args].map(shellWord).join(" ")}`;
}

/** The `args` of such a command. Undefined for any other. */
export function runnerArgs(command: string): string[] | undefined {
  const quoted = /^sh -c '[^']*agentcc-hook[^']*' agentcc (.*)$/s.exec(command)?.[1];
  const unquote = (word: string): string => word.replace(/'([^']*)'|\\(')/g, "$1$2");
  return quoted?.match(/(?:'[^']*'|[^\s'\\]|\\')+/g)?.map(unquote);
}

export function runnerScript({ type }: FolderScope): string {
  return String.raw`// Written by agentcc. Runs a hook that was written for Claude Code, with the input and the output that it is used to.
//   run COMMAND [MATCHER]   runs the hook; for a patch, once for each file
//   read-only               refuses a patch by an agent whose file says that it is read-only
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const [mode, command, matcher] = process.argv.slice(2);
const input = JSON.parse(readFileSync(0, "utf8"));
const here = fileURLToPath(new URL(".", import.meta.url));
const project = ${type === "user" ? "input.cwd" : 'resolve(here, "..")'};

function refuse(reason) {
  // Codex blocks only when it is given a reason.
  console.error(reason?.trim() || "A hook refused this.");
  process.exit(2);
}

function isReadOnly(name) {
  const start = "name = " + JSON.stringify(name) + '\nsandbox_mode = "read-only"';
  const files = readdirSync(join(here, "agents")).filter((file) => file.endsWith(".toml"));
  return files.some((file) => readFileSync(join(here, "agents", file), "utf8").replaceAll("\r", "").startsWith(start));
}

function matches(tool) {
  if (!matcher) return true;
  return /^[\w|]+$/.test(matcher) ? matcher.split("|").includes(tool) : new RegExp(matcher).test(tool);
}

/** A patch, as the calls of Write and Edit that would do the same. */
function callsIn(patch) {
  const files = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, verb, path] = /^\s*\*\*\* (Add|Update|Delete) File: (.*)$/s.exec(line) ?? [];
    const moved = /^\s*\*\*\* Move to: (.*)$/s.exec(line)?.[1];
    if (verb) files.push({ verb, paths: [path], lines: [] });
    else if (moved) files.at(-1)?.paths.push(moved);
    else files.at(-1)?.lines.push(line);
  }
  return files.flatMap(({ verb, paths, lines }) => {
    const side = (signs) => lines.flatMap((line) => (line && signs.includes(line[0]) ? line.slice(1) + "\n" : [])).join("");
    const change = verb === "Add" ? { content: side("+") } : { old_string: side(" -"), new_string: side(" +") };
    return paths.map((path) => ({
      ...input,
      tool_name: verb === "Add" ? "Write" : "Edit",
      tool_input: { file_path: resolve(input.cwd, path.trim()), ...change },
    }));
  });
}

function run(call) {
  const { status, stdout, stderr } = spawnSync(command, {
    shell: existsSync("/bin/bash") ? "/bin/bash" : true,
    cwd: project,
    env: { ...process.env, CLAUDE_PROJECT_DIR: project },
    input: JSON.stringify(call),
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (status === 2) refuse(stderr);
  process.stderr.write(stderr ?? "");
  if (status !== 0) process.exitCode = 1;
  return stdout ?? "";
}

function parsed(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

/** Codex would take "ask" and "continue: false" for faults, and let the call through. */
function checkAnswer({ hookSpecificOutput: own = {}, decision, reason, stopReason, continue: goesOn }) {
  if (input.hook_event_name === "PreToolUse") {
    const isRefused = ["deny", "ask"].includes(own.permissionDecision) || decision === "block" || goesOn === false;
    if (isRefused) refuse(own.permissionDecisionReason ?? reason ?? stopReason);
  }
  if (input.tool_name !== "apply_patch") return;
  if (decision === "block" || own.decision?.behavior === "deny") refuse(reason ?? own.decision?.message);
}

if (mode === "read-only") {
  if (input.agent_type && isReadOnly(input.agent_type)) refuse("The agent " + input.agent_type + " is read-only.");
} else if (input.tool_name === "apply_patch") {
  const calls = callsIn(input.tool_input.command).filter((call) => matches(call.tool_name));
  const answers = calls.map((call) => parsed(run(call)));
  answers.forEach(checkAnswer);
  // What is said of one file can neither approve nor rewrite the whole patch.
  const additionalContext = answers.flatMap((answer) => answer.hookSpecificOutput?.additionalContext ?? []).join("\n");
  const hookSpecificOutput = { hookEventName: input.hook_event_name, additionalContext };
  if (additionalContext) console.log(JSON.stringify({ hookSpecificOutput }));
} else if (input.tool_name === undefined || matches(input.tool_name)) {
  const output = run(input);
  checkAnswer(parsed(output));
  process.stdout.write(output);
}
`;
}
