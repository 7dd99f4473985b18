import { spawnSync } from "node:child_process";
import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { geminiReader } from "../../src/clients/gemini/read.js";
import { readOnlyWorkspace } from "../../src/fs/workspace.js";
import { parseToml } from "../../src/syntax/toml.js";
import { monorepo, WEB } from "../scopes/support.js";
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
  shell,
} from "./support.js";

const json = JSON.stringify;
const SETTINGS = ".gemini/settings.json";
const read = ({ dir }) => geminiReader.read(readOnlyWorkspace(dir), ".gemini", () => false);
const settingsOf = (made) => JSON.parse(made.read(SETTINGS));
const agent = (name: string, fields: string, body = "Body") => ({
  [`.claude-src/agents/${name}.md`]: markdown(`name: ${name}\ndescription: About\n${fields}`, body),
});
const promptOf = (made, id: string) => parseToml(id, made.read(`.gemini/commands/${id}.toml`)).value?.data.prompt;

describe("Gemini's files", () => {
  test("hold agents that it can load and call", () => {
    const made = compiled(
      ["gemini"],
      agent("Big", "tools: Grep, mcp__echo\nmaxTurns: 4\nmodel: opus", `\`\${HOME} \${name} \${a.b}\``),
    );
    expect(made.read(".gemini/agents/big.md")).toBe(
      `---\nname: big\ndescription: About\ntools:\n  - grep_search\n  - mcp_echo_*\nmax_turns: 4\n---\n\n\`\${HOME:-} \${ name } \${a.b}\`\n`,
    );
    const lost = said(made, "left-out", "gemini");
    expect(lost).toMatch(/word\}` as written in an agent.*capitals.*`model` \(Big\)/);
    expect(said(compile(made), "left-out", "gemini")).toBe(lost);
  });

  test("refuse a native field that would void an agent", () => {
    const made = project({ ...config(["gemini"]), ...agent("a", "clients: { gemini: { color: red } }") });
    expect(places(made.json("compile"))).toEqual(["invalid-value .claude-src/agents/a.md:4"]);
  });

  test("run only the commands that the source runs", () => {
    const body = 'Hi!$ARGUMENTS @$ARGUMENTS $1 !{rm x} !`git log "$ARGUMENTS"` !`echo "a $ARGUMENTS"` !`echo }`';
    const made = compiled(["gemini"], { ".claude-src/commands/git/log.md": body });
    expect(promptOf(made, "git/log")).toBe(
      'Hi! {{args}} @ {{args}} (argument 2 of: {{args}}) ! {rm x} !{git log {{args}}} !`echo "a $ARGUMENTS"` !`echo }`\n',
    );
    expect(said(made, "left-out", "gemini")).toMatch(/plain text.*running this command.*by position \(git:log\)/);
  });

  test("trust only a server that the rules allow in whole", () => {
    const made = compiled(["gemini"], {
      ".claude-src/mcp.json": json({
        mcpServers: Object.fromEntries(["all", "one", "asked"].map((id) => [id, { command: "x" }])),
      }),
      ".claude-src/settings.json": json({
        permissions: { allow: ["mcp__all", "mcp__one__a", "mcp__asked"], ask: ["mcp__asked__b"] },
      }),
    });
    expect(settingsOf(made).mcpServers).toEqual({
      all: { command: "x", trust: true },
      one: { command: "x" },
      asked: { command: "x" },
    });
    expect(said(made, "left-out", "gemini")).toContain("allow rules (mcp__one__a, mcp__asked)");
  });

  test("give hooks Claude Code's input, and Gemini their answer", () => {
    const hook = (command: string, more = {}) => [{ hooks: [{ type: "command", command, ...more }] }];
    const ask = json({ hookSpecificOutput: { permissionDecision: "ask", permissionDecisionReason: "Sure?" } });
    const hooks = {
      PreToolUse: hook(`echo '${ask}'`, { if: "Bash(git *)", timeout: 5 }),
      SessionStart: hook("grep -o SessionStart"),
      PostToolUse: hook("grep -o '\"Edit\"' >&2; exit 2"),
      PermissionRequest: hook("true"),
    };
    const made = compiled(["gemini"], { ".claude-src/settings.json": json({ hooks }) });
    const written = settingsOf(made).hooks;
    const run = (event: string, input: object) => {
      const options = { shell: true, cwd: made.dir, env: made.env, input: json(input), encoding: "utf8" } as const;
      return JSON.parse(spawnSync(written[event][0].hooks[0].command, options).stdout || "null");
    };
    const bash = (command: string) => ({ tool_name: "run_shell_command", tool_input: { command } });
    expect(written.BeforeTool[0].hooks[0].timeout).toBe(5000);
    expect(run("BeforeTool", bash("git push"))).toMatchObject({ decision: "ask", reason: "Sure?" });
    expect(run("BeforeTool", bash("ls"))).toBe(null);
    expect(run("SessionStart", {}).hookSpecificOutput.additionalContext).toBe("SessionStart\n");
    expect(run("AfterTool", { tool_name: "replace" })).toEqual({ hookSpecificOutput: { additionalContext: '"Edit"' } });
    expect(said(made, "not-enforced", "gemini")).toContain("events that it lacks: PermissionRequest");
  });

  test.each([
    [{}, ["GEMINI.md", "AGENTS.md"], false],
    [
      { [SETTINGS]: json({ context: { fileName: ["AGENTS.md", "MINE.md"] } }) },
      ["AGENTS.md", "MINE.md", "GEMINI.md"],
      false,
    ],
    [{ [SETTINGS]: json({ context: { fileName: "MINE.md" } }) }, "MINE.md", true],
    [{ [SETTINGS]: json({ context: { fileName: "AGENTS.md" } }) }, "AGENTS.md", false],
    [{ "GEMINI.md": "@./AGENTS.md\n" }, undefined, true],
  ])("have it load AGENTS.md once beside %o", (files, fileName, imports) => {
    const made = compile(compiled(["gemini"], files));
    expect(settingsOf(made).context?.fileName).toEqual(fileName);
    expect(made.exists("GEMINI.md") ? count(made.read("GEMINI.md"), "@./AGENTS.md") : 0).toBe(Number(imports));
  });

  test("hold a path rule as a skill, under a name that no skill or command has", () => {
    const made = compiled(["gemini"], {
      ".claude-src/skills/typed-rule/SKILL.md": markdown("name: typed-rule\ndescription: Mine", "Mine"),
      ".claude-src/commands/typed-rule-rule.md": "Mine",
    });
    expect(Object.keys(made.files(".gemini/skills"))).toEqual(["typed-rule-rule-rule/SKILL.md"]);
    expect(said(made, "left-out", "gemini")).toContain("which is left to the model (typed)");
    // The copy that the last compile made of a skill does not hold its name.
    made.remove(".claude-src/skills/typed-rule");
    expect(Object.keys(compile(made).files(".gemini/skills"))).toEqual(["typed-rule/SKILL.md"]);
  });

  test("name no second file when GEMINI.md is a link to AGENTS.md", () => {
    const made = project({ ...config(["gemini"]), ...SOURCES });
    fs.symlinkSync("AGENTS.md", made.path("GEMINI.md"));
    expect(settingsOf(compile(made)).context).toBeUndefined();
  });

  test("leave settings that do not parse alone, and give the user's bytes back", () => {
    const made = project({ ...config(["gemini"]), ...SOURCES, [SETTINGS]: "{ oops" });
    expect(made.run("compile").status).toBe(1);
    expect(made.files(".gemini")).toEqual({ "settings.json": "{ oops" });
    const mine = '{\r\n\t// Mine\r\n\t"context": { "fileName": ["GEMINI.md"] }\r\n}';
    made.write({ [SETTINGS]: mine });
    expect(compile(made).read(SETTINGS)).toContain("AGENTS.md");
    made.write(config(["claude"]));
    expect(compile(made).files(".gemini")).toEqual({ "settings.json": mine });
  });

  test("keep any text", () => {
    const piece = fc.constantFrom('"""', "'''", '"', "\\", "\n", "# ", "[x]", "é😀", "\t", "{", "}");
    const text = fc.array(piece, { maxLength: 8 }).map((pieces) => `a${pieces.join("")}z`);
    const property = fc.property(text, (given) => {
      const file = markdown(`name: a\ndescription: ${json(given)}`, given);
      const made = compile(
        project({ ...config(["gemini"]), ".claude-src/agents/a.md": file, ".claude-src/commands/c.md": file }),
      );
      const { value, diagnostics } = read(made);
      expect(diagnostics).toEqual([]);
      expect(value.prompts.map(({ fields, body }) => [fields.description, body.trim()])).toEqual(
        Array(2).fill([given, given]),
      );
    });
    fc.assert(property, { numRuns: repeats(30), endOnFailure: true });
  });
});

describe("Gemini's reader", () => {
  test("gives sources that compile to the same files", () => {
    const first = compiled(["gemini"], {
      ...agent("tuned", "clients: { gemini: { temperature: 0.2, tools: [read_file] } }"),
      ".claude-src/commands/git/log.md": "Costs \\$1: !`git log $ARGUMENTS`",
    });
    const { prompts, entries } = read(first).value;
    const sources = prompts.map(({ kind, id, fields, body }) => [
      `.claude-src/${kind}s/${id.replace(":", "/")}.md`,
      markdown(json(fields), body),
    ]);
    const data = { mcpServers: {}, hooks: {}, permissions: {} };
    for (const { type, keys, value } of entries.map(({ setting }) => setting))
      data[keys[0]][keys[1]] = type === "key" ? value : [value];
    const { mcpServers, ...settings } = data;
    const second = compile(
      project({
        ...config(["gemini"]),
        ...Object.fromEntries(sources),
        "AGENTS.md": "Own\n",
        ".claude-src/hooks/guard.mjs": "",
        ".claude-src/settings.json": json(settings),
        ".claude-src/mcp.json": json({ mcpServers }),
      }),
    );
    for (const folder of ["agents", "commands", "agentcc-hooks", "agentcc-rules"])
      expect(second.files(`.gemini/${folder}`)).toEqual(first.files(`.gemini/${folder}`));
    expect(settingsOf(second)).toEqual(settingsOf(first));
  });

  test("reports what Gemini drops or misreads", () => {
    const group = (matcher: string, timeout: number) => ({
      matcher,
      hooks: [{ type: "command", command: "x", timeout }],
    });
    const result = read(
      project({
        ".gemini/agents/a.md": markdown("name: A\ndescription: x\ncolor: red\ntools: [Read]", `Use \${this}.`),
        ".gemini/agents/deep/b.md": "",
        ".gemini/commands/c.toml": 'description = "x"\nprompt = "!{ls"\n',
        ".gemini/policies/p.toml": "",
        [SETTINGS]: `// Mine\n${json({ hooks: { PreToolUse: [], BeforeTool: [group("Bash", 30), group("replace|write_file", 5000)] } })}`,
      }),
    );
    expect(places(result)).toEqual([
      ...[2, 5, 4].map((line) => `invalid-value .gemini/agents/a.md:${line}`),
      "template-artifact .gemini/agents/a.md:7",
      "not-loaded .gemini/agents/deep/b.md",
      "invalid-value .gemini/commands/c.toml:2",
      "not-loaded .gemini/policies/p.toml",
      ...["unknown-event", "ignored-value", "unknown-tool"].map((code) => `${code} ${SETTINGS}:2`),
    ]);
    expect(result.value.entries.map(({ setting }) => setting.value)).toEqual([group("Edit|Write", 5)]);
  });
});

describeWith(needsClients("gemini"), "the real Gemini", () => {
  test.each([
    [["gemini"], { [SETTINGS]: json({ context: { fileName: "MINE.md" } }), "MINE.md": "MINE_TEXT\n" }],
    [ALL_CLIENTS, { "GEMINI.md": "MINE_TEXT\n" }],
  ])("loads and enforces a set-up for %s", async (clients, files) => {
    const made = compiled(clients, { ...files, ...agent("writer", "", `Use \`\${name}\`.`) });
    const run = await expectLoaded("gemini", made, {
      prompt: { name: "fix", arguments: "one two" },
      agents: [{ name: "writer", actions: [shell("touch denied"), shell("touch guarded"), shell("touch inner")] }],
    });
    expect(Object.keys(run.written).sort()).toEqual(["free", "inner", "writer.txt"]);
    for (const text of ["MINE_TEXT", "FIX <one two>", "matches src/**/*.ts"])
      expect(count(run.main.text, text), text).toBe(1);
  });

  test("has the root's text, hooks and rules in a package, and the user's own set-up", async () => {
    const root = Object.entries(SOURCES).flatMap(([file, text]) =>
      file === "AGENTS.md" ? [] : [[file.slice(".claude-src/".length), text]],
    );
    const clients = { "config.yaml": "clients: [gemini]" };
    const made = compile(
      monorepo({ ...Object.fromEntries(root), ...clients }, { ...clients, "CLAUDE.md": "WEB_TEXT\n" }),
    );
    writeFiles(made.home, {
      ...config(["gemini"]),
      ".claude-src/CLAUDE.md": "USER_TEXT\n",
      ".claude-src/settings.json": json({ permissions: { allow: ["Bash(touch *)"], deny: ["Bash(touch mine)"] } }),
    });
    expect(said(made, "left-out", "gemini")).toMatch(/only the root has[^;]*typed/);
    expect(made.run("compile", "--global").status).toBe(0);
    expect(readFiles(made.home)[".gemini/policies/agentcc.toml"]).toContain('commandPrefix = "touch"');
    const actions = [
      ...["free", "guarded", "denied", "mine"].map((file) => shell(`touch ${file}`)),
      shell("mkdir -p x; echo > x/unasked"),
    ];
    const run = await probeClient("gemini", made, { startIn: WEB, hooks: true, actions });
    expect(run.complaints).toEqual([]);
    for (const text of ["INSTRUCTIONS_TEXT", "WEB_TEXT", "USER_TEXT"]) expect(count(run.main.text, text), text).toBe(1);
    expect(Object.keys(run.written)).toEqual([`${WEB}/free`]);
  });

  test("loads everything built in", async () => {
    const made = everythingBuiltIn(["gemini"]);
    const { complaints, main } = await probeClient("gemini", made);
    expect(complaints).toEqual([]);
    const { value, diagnostics } = read(made);
    expect(diagnostics).toEqual([]);
    expect(value.prompts.length).toBeGreaterThan(5);
    for (const { id } of value.prompts.filter(({ kind }) => kind === "agent"))
      expect(main.text).toContain(`- ${id} -> `);
  });
});
