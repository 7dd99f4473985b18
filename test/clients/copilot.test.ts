import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { copilotReader } from "../../src/clients/copilot/read.js";
import { readOnlyWorkspace } from "../../src/fs/workspace.js";
import { monorepo } from "../scopes/support.js";
import { needsClients, probeClient } from "../support/clients.js";
import { describeWith } from "../support/needs.js";
import { places, project, readFiles, writeFiles } from "../support/project.js";
import { repeats } from "../support/repeats.js";
import {
  ALL_CLIENTS,
  compile,
  compiled,
  config,
  count,
  everythingBuiltIn,
  expectLoaded,
  markdown,
  SOURCES,
  said,
  write,
} from "./support.js";

const json = JSON.stringify;
const read = ({ dir }) => copilotReader.read(readOnlyWorkspace(dir), ".github", () => false);
const agent = (name: string, fields: string) => ({
  [`.claude-src/agents/${name}.md`]: markdown(`name: ${name}\ndescription: About\n${fields}`, "Body"),
});
const hook = (event: string, matcher: string | undefined, action: object) => ({
  [event]: [{ matcher, hooks: [{ type: "command", ...action }] }],
});

describe("Copilot's files", () => {
  test("give an agent no more tools than its source does", () => {
    const made = compiled(["copilot"], {
      ...agent("denied", "disallowedTools: Edit, Write, Bash(rm *), Agent, mcp__echo__ping\nmodel: sonnet"),
      ...agent("narrow", "tools: Edit, Bash(git *), mcp__echo__ping, LSP"),
      ...agent("none", "tools: []"),
    });
    const tools = Object.fromEntries(read(made).value.prompts.map(({ id, fields }) => [id, fields.tools?.join()]));
    expect(tools).toMatchObject({
      denied: "Read,Grep,Glob,PowerShell,WebFetch,WebSearch,Skill,TodoWrite",
      narrow: "Edit,Write,Bash,mcp__echo__ping",
      none: "",
      writer: undefined,
    });
    expect(made.read(".github/agents/denied.agent.md")).not.toContain("sonnet");
    expect(said(made, "not-enforced", "copilot")).toMatch(
      /Edit without Write: narrow\n.*patterns in a tool list: narrow/s,
    );
    expect(said(made, "left-out", "copilot")).toMatch(
      /when some are disallowed \(denied\).*`model` \(denied\).*the tool LSP/,
    );
  });

  test("refuse a native field that would void an agent", () => {
    const made = project({ ...config(["copilot"]), ...agent("a", "clients: { copilot: { tools: 5 } }") });
    expect(places(made.json("compile"))).toEqual(["invalid-value .claude-src/agents/a.md:4"]);
  });

  test("leave to .claude/ the rules and hooks that Copilot reads there", () => {
    const [alone, beside] = [compiled(["copilot"]), compiled(["claude", "copilot"])];
    expect(alone.read(".github/instructions/typed.instructions.md")).toBe(
      "---\napplyTo: src/**/*.ts\n---\n\nTYPED_TEXT\n",
    );
    expect(beside.exists(".github/instructions")).toBe(false);
    expect(Object.keys(beside.files(".github/hooks"))).toEqual(["agentcc-fields.json", "agentcc-rules.json"]);
  });

  test.each([
    ["instructions: root\n", {}, ".claude-src/CLAUDE.md"],
    ["", { "CLAUDE.md": "Mine\n@AGENTS.md\n" }, "CLAUDE.md"],
    ["", { ".github/mcp.json": "{}" }, ".github/mcp.json"],
  ])("warn of what would arrive twice, or not at all: %s%o", (more, files, file) => {
    const made = compiled(["claude", "copilot"], { ...config(["claude", "copilot"], more), "AGENTS.md": "", ...files });
    expect(places(made).filter((place) => place.startsWith("client-overlap"))).toEqual([`client-overlap ${file}:1`]);
  });

  test("keep the user's .claude/CLAUDE.md loading, and give their bytes back", () => {
    const mine = {
      ".claude/CLAUDE.md": "Mine\n",
      ".github/copilot-instructions.md": "\ufeffOwn\r\n",
      ".github/hooks/own.json": "{}",
    };
    const made = compile(
      project({ ...config(["copilot"]), ...mine, ...agent("a", ""), ".claude-src/rules/r.md": "Rule\n" }),
    );
    expect(made.read(".github/copilot-instructions.md")).toContain("@../.claude/CLAUDE.md");
    made.write(config(["claude"]));
    compile(made);
    expect(made.files(".github")).toEqual({ "copilot-instructions.md": "\ufeffOwn\r\n", "hooks/own.json": "{}" });
  });

  test("say that a package's hooks and rules do not hold", () => {
    const settings = SOURCES[".claude-src/settings.json"];
    const web = {
      "settings.json": settings,
      "hooks/guard.mjs": "",
      "rules/typed.md": SOURCES[".claude-src/rules/typed.md"],
    };
    const made = compile(
      monorepo({ "config.yaml": "clients: [copilot]" }, { ...web, "config.yaml": "clients: [copilot]" }),
    );
    expect(said(made, "not-enforced", "copilot")).toMatch(
      /a package's hooks.*a package's deny rules|a package's deny rules.*a package's hooks/s,
    );
    expect(made.read("apps/web/.github/skills/typed-rule/SKILL.md")).toContain("src/**/*.ts");
  });

  test("go to the user's folder, where a file that does not parse is left alone", () => {
    const made = project();
    const { "AGENTS.md": _, ...sources } = SOURCES;
    writeFiles(made.home, { ...config(["copilot"]), ...sources, ".copilot/mcp-config.json": "{ oops" });
    expect(made.run("compile", "--global").status).toBe(1);
    expect(readFiles(`${made.home}/.copilot`)).toEqual({ "mcp-config.json": "{ oops" });
    writeFiles(made.home, { ".copilot/mcp-config.json": "{}" });
    expect(made.run("compile", "--global").status).toBe(0);
    const files = readFiles(`${made.home}/.copilot`);
    expect(JSON.parse(files["mcp-config.json"]).mcpServers.echo).toMatchObject({ command: "node", tools: ["*"] });
    expect(files["copilot-instructions.md"]).toContain("ALWAYS_TEXT");
    const { command } = JSON.parse(files["hooks/agentcc-hooks.json"]).hooks.PreToolUse[0].hooks[0];
    const input = json({ cwd: made.dir, tool_name: "Write", tool_input: { path: "guarded.txt" } });
    expect(spawnSync(command, { shell: true, cwd: made.dir, env: made.env, input, encoding: "utf8" }).stdout).toContain(
      "GUARD_SAYS_NO",
    );
  });

  test("keep any text", () => {
    const piece = fc.constantFrom("---", ": ", " #", '"', "'", "\\", "\n", "[x]", "é😀", "*", "a");
    const text = fc.array(piece, { maxLength: 8 }).map((pieces) => `a${pieces.join("")}z`);
    const property = fc.property(text, (given) => {
      const made = compile(
        project({
          ...config(["copilot"]),
          ".claude-src/agents/a.md": markdown(`name: a\ndescription: ${json(given).replaceAll("-", "\\x2d")}`, given),
          ".claude-src/settings.json": json({ hooks: hook("Stop", undefined, { command: given }) }),
        }),
      );
      const { value, diagnostics } = read(made);
      expect(diagnostics).toEqual([]);
      expect(value.prompts).toMatchObject([{ fields: { description: given }, body: `\n${given}\n` }]);
      expect(value.entries[0].setting.value.hooks[0].command).toBe(given);
    });
    fc.assert(property, { numRuns: repeats(30), endOnFailure: true });
  });
});

describe("the hook that enforces rules", () => {
  const deny = [
    "Bash(git push:*)",
    "Read(.env*)",
    "Read(!.env.example)",
    "Read(~/.ssh/**)",
    "Edit(/gen/**)",
    "WebFetch(domain:*.example.com)",
    "mcp__my-db__drop",
    "Agent(risky)",
  ];
  const CALLS = [
    ["Bash", { command: "ls && A=1 git  push origin" }, "deny"],
    ["Bash", { command: "git pushy" }, undefined],
    ["Bash", { command: "cat 'sub/.env'" }, "deny"],
    ["Bash", { command: "cat ~/.ssh/key" }, "deny"],
    ["Bash", { command: "echo x > gen/a" }, "deny"],
    ["Bash", { command: "npm publish" }, "ask"],
    ["Read", { path: ".env.example" }, undefined],
    ["Read", { path: "gen/a" }, undefined],
    ["Write", { path: "gen/a" }, "deny"],
    ["Write", { path: "src/gen/a" }, undefined],
    ["apply_patch", "*** Begin Patch\n*** Add File: ok\n*** Update File: .env\n", "deny"],
    ["WebFetch", { url: "https://API.example.com/x" }, "deny"],
    ["my-db-drop", {}, "deny"],
    ["my-db-list", {}, undefined],
    ["Agent", { agent_type: "risky" }, "deny"],
  ];

  test("decides as Claude Code's rules do", () => {
    const made = compiled(["copilot"], {
      ".claude-src/settings.json": json({ permissions: { deny, ask: ["Bash(npm publish)"] } }),
    });
    const decided = CALLS.map(([tool_name, tool_input]) => {
      const options = {
        cwd: made.dir,
        env: made.env,
        input: json({ cwd: made.dir, tool_name, tool_input }),
        encoding: "utf8",
      } as const;
      const { stdout, stderr } = spawnSync(process.execPath, [".github/agentcc-rules/run.mjs", "rules"], options);
      expect(stderr).toBe("");
      return [tool_name, tool_input, JSON.parse(stdout || "{}").hookSpecificOutput?.permissionDecision];
    });
    expect(decided).toEqual(CALLS);
    expect(said(made, "not-enforced", "copilot")).toContain(
      "when a whole folder is searched: Read(.env*), Read(~/.ssh/**)",
    );
  });
});

describe("Copilot's reader", () => {
  test("gives sources that compile to the same files", () => {
    const first = compiled(
      ["copilot"],
      agent("maker", "tools: Read, Edit, Write, mcp__echo\nclients: { copilot: { model: gpt-5 } }"),
    );
    const { prompts, entries } = read(first).value;
    const sources = prompts.map(({ kind, id, fields, body }) => [
      `.claude-src/${kind}s/${id}.md`,
      markdown(json(fields), body),
    ]);
    const settings = {};
    for (const { keys, value } of entries.map(({ setting }) => setting)) settings[keys[0]] = { [keys[1]]: [value] };
    const second = compile(
      project({
        ...config(["copilot"]),
        ...Object.fromEntries(sources),
        ".claude-src/hooks/guard.mjs": "",
        ".claude-src/settings.json": json(settings),
      }),
    );
    for (const folder of ["agents", "instructions", "hooks", "agentcc-hooks", "agentcc-rules"])
      expect(second.files(`.github/${folder}`)).toEqual(first.files(`.github/${folder}`));
  });

  test("reports what Copilot drops, and leaves what no source can say", () => {
    const result = read(
      project({
        ".github/agents/a.agent.md": markdown("name: a", ""),
        ".github/agents/b.md": markdown(
          "description: Use: this\ndisallowedTools: Edit\ntools: [read, Bash(git *)]",
          "",
        ),
        ".github/hooks/h.json": json({ hooks: { preToolUse: [{ bash: "x" }], PreTool: [], Stop: [{}] } }),
        ".github/mcp.json": json({
          mcpServers: { some: { command: "x", tools: ["one"] }, all: { url: "http://localhost/$P", tools: ["*"] } },
        }),
      }),
    );
    expect(places(result)).toEqual([
      "missing-field .github/agents/a.agent.md:1",
      "invalid-yaml .github/agents/b.md:2",
      "unknown-field .github/agents/b.md:3",
      "unknown-tool .github/agents/b.md:4",
      "unknown-event .github/hooks/h.json:1",
      "invalid-hook .github/hooks/h.json:1",
    ]);
    expect(result.value.left.map(({ file }) => file)).toEqual([".github/hooks/h.json", ".github/mcp.json"]);
    expect(result.value.entries.map(({ setting }) => setting.value)).toEqual([
      { type: "http", url: `http://localhost/\${P}` },
    ]);
  });
});

describeWith(needsClients("copilot"), "the real Copilot", () => {
  test.each([[["copilot"]], [ALL_CLIENTS]])("loads and enforces a set-up for %s", async (clients) => {
    const settings = JSON.parse(SOURCES[".claude-src/settings.json"] as string);
    settings.hooks.PreToolUse.push({
      matcher: "mcp__echo__.*",
      hooks: [{ type: "command", command: "grep -o mcp__echo__ping >> seen" }],
    });
    const made = compiled(clients, { "src/a.ts": "", ".claude-src/settings.json": json(settings) });
    const run = await expectLoaded("copilot", made, { actions: [{ type: "read", path: "src/a.ts" }] });
    expect(run.written).toEqual({ free: "", "writer.txt": "text\n", seen: "mcp__echo__ping\n" });
    expect(count(run.main.text, "TYPED_TEXT")).toBe(1);
    expect(count(run.agents[0].text, "ALWAYS_TEXT")).toBe(1);
  });

  test("gives a command in a group its arguments", async () => {
    const made = compiled(ALL_CLIENTS, {
      ".claude-src/commands/git/fix.md": markdown("arguments: [a, b]", "FIX <$ARGUMENTS> <$b> <\\$0>"),
    });
    const { main } = await probeClient("copilot", made, { prompt: { name: "git:fix", arguments: "one two" } });
    expect(main.text).toContain("FIX <one two> <two> <$0>");
  });

  test("runs an agent's own guard, and the user's hooks once beside Claude Code's", async () => {
    const { hooks } = JSON.parse(SOURCES[".claude-src/settings.json"] as string);
    const guard = { ".claude-src/hooks/guard.mjs": SOURCES[".claude-src/hooks/guard.mjs"] };
    const made = compile(project({ ...config(["copilot"]), ...guard, ...agent("careful", `hooks: ${json(hooks)}`) }));
    writeFiles(made.home, {
      ...config(["claude", "copilot"]),
      ".claude-src/CLAUDE.md": "USER_TEXT\n",
      ".claude-src/rules/typed.md": SOURCES[".claude-src/rules/typed.md"],
      ".claude-src/settings.json": json({
        hooks: hook("SessionStart", "startup", { command: "echo once >> started" }),
      }),
    });
    made.write({ "src/a.ts": "" });
    expect(made.run("compile", "--global").status).toBe(0);
    const agents = [{ name: "careful", actions: [write("guarded.txt"), write("free.txt")] }];
    const run = await probeClient("copilot", made, {
      hooks: true,
      approve: true,
      agents,
      actions: [{ type: "read", path: "src/a.ts" }],
    });
    expect(run.written).toEqual({ started: "once\n", "free.txt": "text\n" });
    for (const text of ["USER_TEXT", "TYPED_TEXT"]) expect(count(run.main.text, text), text).toBe(1);
  });

  test("loads everything built in", async () => {
    const made = everythingBuiltIn(ALL_CLIENTS);
    const { complaints, main } = await probeClient("copilot", made);
    expect(complaints).toEqual([]);
    const { prompts } = read(made).value;
    expect(prompts.length).toBeGreaterThan(5);
    for (const { id } of prompts.filter(({ kind }) => kind === "agent")) expect(json(main.tools)).toContain(id);
  });
});
