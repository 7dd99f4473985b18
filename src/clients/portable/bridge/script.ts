// The script that stands between a client and hooks that were written for Claude Code. It is the same in every
// project: what it runs and refuses is data, in the file beside it.

export const BRIDGE_SCRIPT = String.raw`// Written by agentcc. Gives hooks the input that Claude Code would, and enforces deny and ask rules.
import { spawnSync } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

const { client, userWide, tools, fields, hooks, rules } = JSON.parse(readFileSync(new URL("hooks.json", import.meta.url), "utf8"));
const given = JSON.parse(readFileSync(0, "utf8"));
const cwd = given.cwd ?? process.cwd();
const project = userWide ? (process.env.CLAUDE_PROJECT_DIR ?? cwd) : resolve(fileURLToPath(new URL("../..", import.meta.url)));
const tool = given.tool_name ?? "";
const input = typeof given.tool_input === "string" ? { input: given.tool_input } : { ...given.tool_input };
const print = (value) => console.log(JSON.stringify(value));

/** Claude Code's names for the tool. Copilot's "a-b-c" may be of the server "a" or of "a-b". */
function toolNames() {
  if (given.mcp_context) return ["mcp__" + given.mcp_context.server_name + "__" + given.mcp_context.tool_name];
  if (Object.hasOwn(tools, tool)) return tools[tool];
  const splits = [...tool.matchAll(/-/g)].map(({ index }) => "mcp__" + tool.slice(0, index) + "__" + tool.slice(index + 1));
  return splits.length > 0 ? splits : [tool];
}

const names = toolNames();
for (const [theirs, claudes] of Object.entries(fields[names[0]] ?? {})) if (theirs in input) input[claudes] = input[theirs];
if (Object.hasOwn(fields, names[0]) && typeof input.file_path === "string") input.file_path = resolve(cwd, input.file_path);

/** One patch may change several files. */
const patched = names.includes("Edit") && !input.file_path
  ? [...Object.values(input).join("\n").matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map((found) => resolve(cwd, found[1].trim()))
  : [];
const urls = names.includes("WebFetch") ? (String(input.url ?? input.prompt).match(/https?:\/\/[^\s"'<>]+/gi) ?? []) : [];
const included = names.includes("Read") ? [input.include ?? []].flat().map((path) => resolve(cwd, path)) : [];
const calls = [...[...patched, ...included].map((file_path) => ({ ...input, file_path })), ...urls.map((url) => ({ ...input, url }))];
if (calls.length === 0) calls.push(input);

function real(path) {
  try {
    return realpathSync(path);
  } catch {
    return dirname(path) === path ? path : join(real(dirname(path)), basename(path));
  }
}

/** The whole line, and each command in it with and without the variables and wrappers before it. */
function commandsIn(line) {
  const parts = line.split(/[;&|\n()\x60]/).map((part) => part.trim().replace(/\s+/g, " "));
  const bare = parts.map((part) => part.replace(/^(?:(?:\w+=(?:"[^"]*"|'[^']*'|[^\s"'])*|[{!]|if|then|else|do|time|nohup|nice|env|command|exec|xargs|timeout \S+) )+/, ""));
  return [line.trim(), ...parts, ...bare];
}

/** A command is not parsed: each word counts as a file that is read, and as one that is written after a ">" or "tee". */
function filesIn(call) {
  if (names.includes("Bash")) {
    const words = String(call.command).matchAll(/(>\s*|\btee\s+(?:-a\s+)?)?((?:"[^"]*"|'[^']*'|[^\s"';&|<>()=\x60])+)/g);
    const inHome = (word) => word.replace(/["']/g, "").replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, () => homedir());
    return [...words].map(([, writes, word]) => ({ path: resolve(cwd, call.dir_path ?? ".", inHome(word)), writes }));
  }
  const writes = names.includes("Edit") || names.includes("Write");
  if (!writes && !["Read", "Grep", "Glob"].includes(names[0])) return [];
  const paths = [call.file_path, call.path, call.paths].flat().filter((path) => typeof path === "string");
  return paths.map((path) => ({ path: resolve(cwd, path), writes }));
}

/** Whether a rule matches the file, where a link leads, or a folder above either. */
function coversFile({ from, path }, file) {
  const base = from === "~" ? homedir() : from === "/" ? resolve("/") : resolve(project, from);
  return [relative(base, file), relative(real(base), real(file))].some((way) => {
    const steps = way.split(sep);
    return steps[0] !== ".." && steps.some((_, at) => new RegExp(path, "i").test(steps.slice(0, at + 1).join("/")));
  });
}

function coversCall(rule, call) {
  if (rule.path !== undefined) return filesIn(call).some(({ path }) => coversFile(rule, path));
  if (!names.some((name) => new RegExp(rule.tool).test(name))) return false;
  if (rule.value === undefined) return true;
  const values = names.includes("Bash")
    ? commandsIn(String(call.command))
    : [URL.canParse(call.url) ? new URL(call.url).hostname.replace(/\.$/, "") : (call.subagent_type ?? call.skill ?? "")];
  return values.some((value) => new RegExp(rule.value, "s").test(value));
}

/** Of the rules for paths, the last that matches decides. A file that may not be read may not be changed. */
function ruleFor(list, call) {
  const own = rules.filter((rule) => rule.list === list);
  const forFiles = filesIn(call).flatMap(({ path, writes }) =>
    (writes ? ["Read", "Edit"] : ["Read"]).map((name) => own.findLast((rule) => rule.path !== undefined && rule.tool === name && coversFile(rule, path))),
  );
  return own.find((rule) => rule.path === undefined && coversCall(rule, call)) ?? forFiles.find((rule) => rule && !rule.isException);
}

/** Prints what a hook would print for Claude Code, in the client's own form. */
function answer(event, output) {
  const { permissionDecision, permissionDecisionReason: reason, updatedInput, ...rest } = output.hookSpecificOutput ?? {};
  const changed = updatedInput && { ...updatedInput };
  for (const [theirs, claudes] of Object.entries((changed && fields[names[0]]) ?? {})) if (claudes in changed) changed[theirs] = changed[claudes];
  if (client === "copilot") return print(changed ? { ...output, hookSpecificOutput: { ...output.hookSpecificOutput, updatedInput: changed } } : output);
  // After a call, Gemini's "block" would hide the tool's result, to which Claude Code only adds.
  if (event === "PostToolUse" && output.decision === "block") return print({ hookSpecificOutput: { additionalContext: output.reason } });
  const decided = ["deny", "ask"].includes(permissionDecision) && { decision: permissionDecision, reason, systemMessage: reason };
  print({ ...output, ...decided, hookSpecificOutput: { ...rest, tool_input: changed } });
}

function decide(event, permissionDecision, reason) {
  const specific = { hookSpecificOutput: { hookEventName: event, permissionDecision, permissionDecisionReason: reason } };
  answer(event, event === "PreToolUse" ? specific : { decision: "block", reason });
}

function enforceRules() {
  const [rule] = ["deny", "ask"].flatMap((list) => calls.flatMap((call) => ruleFor(list, call) ?? []));
  if (rule) decide("PreToolUse", rule.list, "The settings have the " + rule.list + " rule " + rule.text + ".");
}

function parsed(text) {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" ? value : undefined;
  } catch {
    return undefined;
  }
}

function run({ event, matcher, subject, condition, action }) {
  const matches = (name) => matcher === undefined || new RegExp(/^[\w|]+$/.test(matcher) ? "^(?:" + matcher + ")$" : matcher).test(name);
  const source = given.source === "new" ? "startup" : given.source;
  const name = (tool ? names : [{ ...given, source }[subject] ?? ""]).find(matches);
  if (name === undefined) return;
  const env = { ...process.env, CLAUDE_PROJECT_DIR: project };
  const filled = (text) => text.replace(/\$\{CLAUDE_PROJECT_DIR\}/g, () => project);
  const [program, ...args] = action.args
    ? [action.command, ...action.args].map(filled)
    : action.shell === "powershell" ? [process.platform === "win32" ? "powershell" : "pwsh", "-Command", action.command] : ["bash", "-c", action.command];
  let last;
  for (const call of calls.filter((one) => !condition || coversCall(condition, one))) {
    const ofTool = tool && { tool_name: name, tool_input: call, tool_response: given.tool_response ?? given.tool_result };
    const stdin = JSON.stringify({ last_assistant_message: given.prompt_response, ...given, source, ...ofTool, hook_event_name: event });
    const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: project, env, input: stdin, encoding: "utf8", maxBuffer: 2 ** 26 });
    if (status === 2) return decide(event, "deny", stderr.trim() || "A hook blocked this.");
    // Claude Code goes on after any other failure, where these clients would refuse the call.
    if (status !== 0) last = { systemMessage: "A " + event + " hook failed: " + (stderr?.trim() || error?.message || status) };
    else if (parsed(stdout)) last = parsed(stdout);
    else if (stdout.trim() && ["SessionStart", "UserPromptSubmit"].includes(event))
      last = { additionalContext: stdout, hookSpecificOutput: { hookEventName: event, additionalContext: stdout } };
    if (["deny", "ask"].includes(last?.hookSpecificOutput?.permissionDecision) || last?.decision === "block") break;
  }
  if (last) answer(event, last);
}

const [, , job] = process.argv;
if (job === "rules") enforceRules();
else if (job !== "fields") run(hooks[job]);
else if (patched.length === 0) print({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: input } });
`;
