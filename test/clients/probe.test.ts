import fs from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { DRIVERS } from "../../src/clients/probe/drivers.js";
import { probe } from "../../src/clients/probe/probe.js";
import { CLIENT_NAMES, needsClients, probeClient } from "../support/clients.js";
import { describeWith, which } from "../support/needs.js";
import { project, repository } from "../support/project.js";

const json = JSON.stringify;
const markdown = (fields: string, body: string) => `---\n${fields}\n---\n${body}\n`;
const agent = (name: string, fields = "") =>
  markdown(`name: ${name}\ndescription: ABOUT_${name}${fields}`, `I_AM_${name}`);
const skills = (dir: string) => ({
  [`${dir}/notes/SKILL.md`]: markdown("name: notes\ndescription: ABOUT_notes", "Take notes."),
  [`${dir}/fix/SKILL.md`]: markdown("name: fix\ndescription: Fixes", "FIX <$ARGUMENTS>"),
});
const codexAgent = (name: string) =>
  `name = "${name}"\ndescription = "ABOUT_${name}"\ndeveloper_instructions = "I_AM_${name}"\n`;

const server = { command: "node", args: [path.join(repository, "test/support/mcp-server.mjs")] };
const guard = (event: string, matcher: string) => ({
  [event]: [{ matcher, hooks: [{ type: "command", command: "if grep -q guarded; then echo no >&2; exit 2; fi" }] }],
});

const SETUPS = {
  claude: {
    files: {
      "CLAUDE.md": "PROJECT_TEXT\n",
      ...skills(".claude/skills"),
      ".claude/agents/reader.md": agent("reader", "\ntools: Read"),
      ".claude/agents/writer.md": agent("writer"),
      ".claude/settings.json": json({
        hooks: guard("PreToolUse", "Bash"),
        permissions: { deny: ["Bash(touch denied)"] },
      }),
      ".mcp.json": json({ mcpServers: { echo: server } }),
    },
    home: { ".claude/CLAUDE.md": "USER_TEXT\n" },
    broken: { ".claude/agents/broken.md": markdown("name: broken", "") },
  },
  codex: {
    files: {
      "AGENTS.md": "PROJECT_TEXT\n",
      ...skills(".agents/skills"),
      ".codex/agents/reader.toml": codexAgent("reader"),
      ".codex/agents/writer.toml": codexAgent("writer"),
      ".codex/hooks.json": json({ hooks: guard("PreToolUse", "Bash") }),
      ".codex/rules/project.rules": 'prefix_rule(pattern = ["touch", "denied"], decision = "forbidden")\n',
      ".codex/config.toml": `[features]\nomit_skill_descriptions = false\n[mcp_servers.echo]\ncommand = "node"\nargs = ${json(server.args)}\n`,
    },
    home: { ".codex/AGENTS.md": "USER_TEXT\n" },
    broken: { ".codex/agents/broken.toml": 'name = "broken"\n' },
  },
  copilot: {
    files: {
      "AGENTS.md": "PROJECT_TEXT\n",
      ...skills(".agents/skills"),
      ".github/agents/reader.agent.md": agent("reader", "\ntools: [Read]"),
      ".github/agents/writer.agent.md": agent(
        "writer",
        `\nmcp-servers: ${json({ echo: { ...server, tools: ["*"] } })}`,
      ),
      ".claude/settings.json": json({ hooks: guard("PreToolUse", "Bash"), disableAllHooks: false }),
      ".mcp.json": json({ mcpServers: { echo: server } }),
    },
    home: { ".copilot/copilot-instructions.md": "USER_TEXT\n" },
    broken: {
      ".github/agents/broken.agent.md": markdown("name: broken", ""),
      ".agents/skills/broken/SKILL.md": markdown("name: [", ""),
    },
  },
  gemini: {
    files: {
      "GEMINI.md": "PROJECT_TEXT\n",
      ".agents/skills/notes/SKILL.md": skills(".")["./notes/SKILL.md"],
      ".gemini/commands/fix.toml": 'prompt = "FIX <{{args}}>"\n',
      ".gemini/agents/reader.md": agent("reader", "\ntools: [read_file]"),
      ".gemini/agents/writer.md": agent("writer"),
      ".gemini/settings.json": json({
        hooksConfig: { enabled: true },
        hooks: guard("BeforeTool", "run_shell_command"),
        mcpServers: { echo: server },
      }),
    },
    home: {
      ".gemini/GEMINI.md": "USER_TEXT\n",
      ".gemini/policies/user.toml":
        '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch denied"\ndecision = "deny"\npriority = 100\n',
    },
    broken: { ".gemini/agents/broken.md": markdown("name: broken", "") },
  },
  opencode: {
    files: {
      "AGENTS.md": "PROJECT_TEXT\n",
      ...skills(".agents/skills"),
      ".opencode/agents/reader.md": agent("reader", '\nmode: subagent\npermission: {"*": deny, read: allow}'),
      ".opencode/agents/writer.md": agent("writer", "\nmode: subagent"),
      ".opencode/plugins/guard.js": `export const Guard = async () => ({
        "tool.execute.before": async (_, { args }) => { if (args.command?.includes("guarded")) throw new Error("no"); },
      });`,
      "opencode.json": json({
        permission: { edit: "ask", bash: { "*": "ask", "touch denied": "deny" } },
        mcp: { echo: { type: "local", command: [server.command, ...server.args] } },
      }),
    },
    home: { ".config/opencode/AGENTS.md": "USER_TEXT\n" },
    // It passes over a broken file in silence, or does not start.
    broken: {},
  },
};

const write = (file: string) => ({ type: "write", path: file, text: `"it's" \${here}\n` }) as const;
const shell = (command: string) => ({ type: "shell", command }) as const;
const ping = { type: "mcp", server: "echo", tool: "ping" } as const;

function setUp(name: string, more = {}) {
  const files = { ...SETUPS[name].files, "it's.txt": "FILE_TEXT\n", ...more };
  return { ...project(files), home: project(SETUPS[name].home).dir };
}

for (const name of CLIENT_NAMES) {
  describeWith(needsClients(name), `a probe of ${name}`, () => {
    test("shows what is loaded, what is broken and which actions are refused", async () => {
      const { broken } = SETUPS[name];
      const setup = setUp(name, broken);
      const before = setup.files();
      const { main, agents, requests, written, ...run } = await probeClient(name, setup, {
        hooks: true,
        servers: true,
        approve: true,
        actions: [
          { type: "read", path: "it's.txt" },
          ping,
          write("main.txt"),
          ...["free", "guarded", "denied"].map((file) => shell(`touch ${file}`)),
        ],
        agents: [
          { name: "reader", actions: [write("reader.txt")] },
          { name: "nobody", actions: [write("nobody.txt")] },
          { name: "writer", actions: [write("writer.txt")] },
        ],
      });
      expect(run, run.stderr).toMatchObject({ exitCode: 0, timedOut: false, refusedHosts: [] });
      expect(run.complaints).toEqual(Object.keys(broken).map((file) => expect.stringContaining(file)));

      for (const text of ["PROJECT_TEXT", "USER_TEXT", "ABOUT_notes"])
        expect(main.text.split(text), text).toHaveLength(2);
      expect([main.text, ...main.tools.map((tool) => tool.description)].join()).toContain("ABOUT_reader");
      expect(main.results[0]).toContain("FILE_TEXT");
      expect(main.results[1]).toContain("PONG");
      expect(main.results).toEqual(Array(6).fill(expect.any(String)));

      expect(agents.map(({ text }) => text.match(/I_AM_\w+/g))).toEqual([["I_AM_reader"], null, ["I_AM_writer"]]);
      expect(agents[1]).toMatchObject({ started: false, report: expect.stringContaining("nobody") });
      expect([...new Set(requests.filter(({ subagent }) => subagent).map(({ agent }) => agent))]).toEqual([
        "reader",
        "writer",
      ]);
      const writes = agents.map(({ tools }) =>
        tools.some((tool) => /^(write|write_file|create|apply_patch)$/i.test(tool.name)),
      );
      expect(writes).toEqual([name === "codex", false, true]);

      const { text } = write("");
      expect(written).toEqual({
        "main.txt": text,
        "writer.txt": text,
        free: "",
        // Codex has no tool lists, and Copilot no deny rules in a project.
        ...(name === "codex" && { "reader.txt": text }),
        ...(name === "copilot" && { denied: "" }),
      });
      expect(setup.files()).toEqual(before);
    });

    test("runs a command with hooks and servers off", async () => {
      const { main, agents, written, complaints, exitCode, stderr } = await probeClient(name, setUp(name), {
        prompt: { name: "fix", arguments: "one two" },
        approve: true,
        actions: [ping, shell("touch guarded")],
        agents: [{ name: "writer", actions: [ping] }],
      });
      expect(exitCode, stderr).toBe(0);
      // Codex has no placeholders, and sends the skill beside the typed line.
      for (const text of name === "codex" ? ["FIX <$ARGUMENTS>", "$fix one two"] : ["FIX <one two>"]) {
        expect(main.text).toContain(text);
      }
      for (const { results } of [main, ...agents])
        expect(results[0]).toMatch(/no such tool|not a function|not exist|not found|not available|unavailable/i);
      expect(written).toEqual({ guarded: "" });
      expect(complaints).toEqual([]);
    });
  });
}

describe("a probe of any program", () => {
  /** A shell script stands for the client. */
  function run(script: string, options = {}, { dir } = project()) {
    const program = project({ client: `#!/bin/sh\n${script}\n` }).path("client");
    fs.chmodSync(program, 0o755);
    return probe(DRIVERS.claude, { program, searchPath: "/usr/bin:/bin", project: { dir, paths: ["."] }, ...options });
  }

  test("gets only the paths that were named, and none of our variables", async () => {
    const { dir } = project({ "pkg/wanted": "", "pkg/node_modules/x": "", "pkg/.env": "" });
    const options = { project: { dir, paths: ["pkg/wanted", "absent"] }, startIn: "pkg" };
    const { stdout, stderr, project: copy } = await run("ls -A; env >&2", options);
    expect(stdout).toBe("wanted\n");
    expect(process.env).toHaveProperty("VITEST");
    expect(stderr).not.toContain("VITEST");
    expect(stderr).toContain(`HOME=${path.dirname(copy)}/home\n`);
    expect(fs.existsSync(path.dirname(copy))).toBe(false);
  });

  test("cannot write to the originals through links", async () => {
    const [own, other] = [project({ "AGENTS.md": "own" }), project({ "shared/note": "other" })];
    fs.symlinkSync(own.path("AGENTS.md"), own.path("CLAUDE.md"));
    fs.symlinkSync(other.path("shared"), own.path("shared"));
    fs.symlinkSync(".", other.path("shared/circle"));
    fs.symlinkSync("nowhere", own.path("dangling"));
    const { written } = await run("sleep 0.02; echo 1 >> CLAUDE.md; echo 2 >> shared/circle/note", {}, own);
    expect(written).toEqual({ "AGENTS.md": "own1\n", "shared/note": "other2\n" });
    expect([own.read("AGENTS.md"), other.read("shared/note")]).toEqual(["own", "other"]);
  });

  test("rejects when the program is missing", async () => {
    await expect(run("", { program: "/no/such/client" })).rejects.toThrow("ENOENT");
  });

  describeWith({ setsid: which("setsid") }, "that hangs", () => {
    // One child stays in the process group, and one leaves it.
    const hang = (file: string) => `sleep 600 & a=$!; setsid sleep 600 & echo $$ $a $! > ${file}; wait`;
    const allEnded = (pids: string) =>
      vi.waitFor(() => {
        expect(pids).toMatch(/^\d+ \d+ \d+\n$/);
        // A zombie has no working folder.
        expect(
          pids
            .trim()
            .split(" ")
            .filter((pid) => fs.existsSync(`/proc/${pid}/cwd`)),
        ).toEqual([]);
      }, 30_000);

    test("ends with its children at the time limit", async () => {
      const { written, ...result } = await run(hang("pids"), { timeLimitSeconds: 2 });
      expect(result).toMatchObject({ timedOut: true, exitCode: null, main: { started: false } });
      await allEnded(written.pids);
    });

    test("ends with its children when it is aborted", async () => {
      const [notes, stopping] = [project(), new AbortController()];
      const running = run(hang(notes.path("pids")), { signal: stopping.signal });
      await vi.waitFor(() => expect(notes.read("pids")).toContain("\n"), 30_000);
      stopping.abort(new Error("stopped"));
      await expect(running).rejects.toThrow("stopped");
      await allEnded(notes.read("pids"));
    });
  });
});
