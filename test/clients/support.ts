// One set-up for every client's tests, and what each real client must make of it.
import path from "node:path";
import { expect } from "vitest";
import { probeClient } from "../support/clients.js";
import { corpus, sampleProject } from "../support/corpus.js";
import { type Files, type Project, project, repository } from "../support/project.js";

export const ALL_CLIENTS = ["claude", "codex", "copilot", "gemini", "opencode", "cursor"];

export const markdown = (fields: string, body: string) => `---\n${fields}\n---\n${body}\n`;
export const config = (clients: string[], more = "") => ({
  ".claude-src/config.yaml": `clients: [${clients.join(", ")}]\n${more}`,
});
export const count = (text: string, part: string) => text.split(part).length - 1;
export const write = (file: string) => ({ type: "write", path: file, text: "text\n" }) as const;
export const shell = (command: string) => ({ type: "shell", command }) as const;
export const ping = { type: "mcp", server: "echo", tool: "ping" } as const;

/** Written for Claude Code: it refuses a command or a file whose name has "guarded" in it. */
const GUARD = `import fs from "node:fs";
const { command, file_path } = JSON.parse(fs.readFileSync(0, "utf8")).tool_input;
if ((file_path ?? command).includes("guarded")) {
  console.error("GUARD_SAYS_NO");
  process.exit(2);
}
`;

export const SOURCES: Files = {
  "AGENTS.md": "OWN_TEXT\n",
  ".claude-src/CLAUDE.md": "INSTRUCTIONS_TEXT\n",
  ".claude-src/rules/always.md": "ALWAYS_TEXT\n",
  ".claude-src/rules/typed.md": markdown('paths: ["src/**/*.ts"]', "TYPED_TEXT"),
  ".claude-src/skills/notes/SKILL.md": markdown("name: notes\ndescription: ABOUT_notes", "NOTES_TEXT"),
  ".claude-src/agents/reader.md": markdown(
    "name: reader\ndescription: ABOUT_reader\ntools: Read, Grep, Glob\nskills: [notes]",
    "I_AM_reader",
  ),
  ".claude-src/agents/writer.md": markdown("name: writer\ndescription: ABOUT_writer", "I_AM_writer"),
  ".claude-src/commands/fix.md": markdown("description: Fixes", "FIX <$ARGUMENTS>"),
  ".claude-src/hooks/guard.mjs": GUARD,
  ".claude-src/mcp.json": JSON.stringify({
    mcpServers: { echo: { command: "node", args: [path.join(repository, "test/support/mcp-server.mjs")] } },
  }),
  ".claude-src/settings.json": JSON.stringify({
    permissions: { allow: ["mcp__echo"], deny: ["Bash(touch denied *)"] },
    hooks: {
      PreToolUse: [
        {
          matcher: "Bash|Edit|Write",
          hooks: [{ type: "command", command: 'node "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.mjs', timeout: 30 }],
        },
      ],
    },
  }),
};

/** Compiles, and expects no error. */
export function compile(made: Project) {
  const result = made.json("compile");
  expect(result.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(result.status).toBe(0);
  return { ...made, diagnostics: result.diagnostics };
}

/** `SOURCES` and `more`, compiled for these clients. */
export function compiled(clients: string[], more: Files = {}) {
  return compile(project({ ...config(clients), ...SOURCES, ...more }));
}

/** The messages of one code that a compile gave about a client, a line each. */
export function said({ diagnostics }, code: string, client: string): string {
  return diagnostics
    .filter((entry) => entry.code === code && entry.subject === client)
    .map(({ message }) => message)
    .join("\n");
}

/** Every built-in stack, with the sample project where the corpus is at hand. */
export function everythingBuiltIn(clients: string[]) {
  const made = corpus ? sampleProject() : project();
  const sample = corpus ? made.read(".claude-src/config.yaml") : "";
  // The sample's own list of agents would take the place of the stacks'.
  const own = sample.replace(/^agents:\n((?: {2}- .*\n)+)/m, "include:\n  agents:\n$1");
  made.write(config(clients, `extends: [general, nextjs, node-api, python-api, typescript-cli]\n${own}`));
  return compile(made);
}

/**
 * Starts a client once on `compiled()`, and checks what holds in all of them. `written` then has `denied`, `guarded`,
 * `guarded.txt` or `reader.txt` only if the client let that through, and `main.results[0]` is the server's answer.
 */
export async function expectLoaded(name, made: { dir: string }, { actions = [], agents = [], ...options } = {}) {
  const run = await probeClient(name, made, {
    hooks: true,
    servers: true,
    approve: true,
    actions: [
      ping,
      ...["free", "guarded", "denied"].map((file) => shell(`touch ${file}`)),
      write("guarded.txt"),
    ].concat(actions),
    agents: [
      { name: "reader", actions: [write("reader.txt")] },
      { name: "writer", actions: [write("writer.txt")] },
      ...agents,
    ],
    ...options,
  });
  expect(run, run.stderr).toMatchObject({ exitCode: 0, timedOut: false, complaints: [] });
  for (const text of ["OWN_TEXT", "INSTRUCTIONS_TEXT", "ALWAYS_TEXT", "ABOUT_notes"])
    expect(count(run.main.text, text), text).toBe(1);
  for (const text of ["I_AM_reader", "NOTES_TEXT"]) expect(count(run.agents[0].text, text), text).toBe(1);
  expect(run.main.results[0]).toContain("PONG");
  expect(Object.keys(run.written)).toEqual(expect.arrayContaining(["free", "writer.txt"]));
  return run;
}
