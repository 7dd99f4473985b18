import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isMapping } from "../syntax/fields.js";
import type { JsonSchema, Message, ModelRequest, Provider } from "./provider.js";

export interface ClaudeProgram {
  program: string;
  env: Record<string, string | undefined>;
  root: string;
  model?: string;
  /** One of the project's agents, to run with its own tools and permissions. */
  agent?: { name: string; permissionMode?: string };
}

interface Result {
  is_error?: boolean;
  subtype?: string;
  result?: string;
  errors?: string[];
  structured_output?: unknown;
  usage?: Record<string, number | undefined>;
}

/** No CLAUDE.md, hook, skill, server or tool of the user's reaches a plain agent. */
const CLEAN = ["--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands"];

/**
 * Each turn is one run of the client. It cannot call a workflow's tools, so its structured answer names the call, and
 * the next run is told the result. That makes every call a recorded step, as with the other providers.
 */
export function claudeCodeProvider(client: ClaudeProgram): Provider {
  return async (request) => {
    const { tools, submit, messages } = request;
    const result = await runClient(client, request);
    const { structured_output: output, usage = {} } = result;
    const named = tools.length > 0 && isMapping(output);
    const call = named ? { name: String(output.tool), input: output.input } : { name: submit.name, input: output };
    const answered = output !== undefined && output !== null;
    const cached = (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
    return {
      reply: {
        text: answered ? "" : (result.result ?? ""),
        calls: answered ? [{ id: `call_${messages.length}`, ...call }] : [],
      },
      usage: { inputTokens: (usage.input_tokens ?? 0) + cached, outputTokens: usage.output_tokens ?? 0 },
    };
  };
}

async function runClient({ program, env, root, model, agent }: ClaudeProgram, request: ModelRequest): Promise<Result> {
  const { instructions, schema } = protocol(request);
  const folder = await mkdtemp(join(tmpdir(), "agentcc-client-"));
  try {
    // A prompt can be longer than an argument may be.
    const system = join(folder, "system.md");
    await writeFile(system, `${request.system}\n\n${instructions}`);
    const args = [
      ...["-p", "--no-session-persistence", "--output-format", "json", "--json-schema", JSON.stringify(schema)],
      ...(agent
        ? [...agentFlags(agent), "--append-system-prompt-file", system]
        : [...CLEAN, "--system-prompt-file", system]),
      ...(model ? [`--model=${model}`] : []),
    ];
    // Without the variable, an `@file` in a web page's text would make the client read that file.
    const options = { cwd: root, env: { ...env, CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" }, signal: request.signal };
    return await new Promise((resolve, reject) => {
      const child = execFile(program, args, { ...options, maxBuffer: 2 ** 28 }, (error, stdout, stderr) => {
        const result = resultIn(stdout);
        if (result && !result.is_error) return resolve(result);
        const exit = typeof error?.code === "string" ? error.code : `exit code ${error?.code ?? error?.signal ?? 0}`;
        const cause = result?.result || result?.errors?.join("; ") || result?.subtype || stderr.trim() || exit;
        reject(new Error(`claude-code: ${cause}`));
      });
      // The first message starts with "Input:", so it is never taken for a slash command.
      child.stdin?.on("error", () => {}).end(request.messages.map(transcribe).join("\n\n"));
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/**
 * Under --agent the client ignores the agent's permission mode, so it is passed on. `bypassPermissions` is not: an
 * agent may come from someone else's repository, and nobody watches a run.
 */
function agentFlags({ name, permissionMode = "" }: NonNullable<ClaudeProgram["agent"]>): string[] {
  const passed = ["acceptEdits", "auto", "dontAsk", "plan"].includes(permissionMode);
  return [`--agent=${name}`, ...(passed ? [`--permission-mode=${permissionMode}`] : [])];
}

function protocol({ tools, submit }: ModelRequest): { instructions: string; schema: JsonSchema } {
  if (tools.length === 0)
    return { instructions: `Your structured output is the call of ${submit.name}.`, schema: submit.schema };
  const all = [...tools, submit];
  const instructions = [
    "Your structured output calls one of the tools below: give its name as `tool` and its arguments as `input`.",
    "You will then be shown your calls so far and their results.",
    ...all.map(({ name, description, schema }) => `\n${name}: ${description}\nInput schema: ${JSON.stringify(schema)}`),
  ].join("\n");
  const properties = { tool: { type: "string", enum: all.map(({ name }) => name) }, input: { type: "object" } };
  return { instructions, schema: { type: "object", properties, required: ["tool", "input"] } };
}

function transcribe(message: Message): string {
  if (message.role === "user") return message.text;
  if (message.role === "tool") {
    return message.results
      .map(({ name, text, failed }) => `${name} ${failed ? "failed" : "returned"}:\n${text}`)
      .join("\n\n");
  }
  const calls = message.reply.calls.map(({ name, input }) => `You called ${name} with:\n${JSON.stringify(input)}`);
  return calls.join("\n\n") || `You wrote:\n${JSON.stringify(message.reply.text)}`;
}

/** With the user's `verbose` setting on, the client prints a list of messages that ends in the result. */
function resultIn(stdout: string): Result | undefined {
  try {
    return [JSON.parse(stdout)].flat().findLast((message) => message?.type === "result");
  } catch {
    return undefined;
  }
}
