// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables of .mcp.json
import { spawnSync } from "node:child_process";
import path from "node:path";
import fc from "fast-check";
import { parse } from "smol-toml";
import { describe, expect, test } from "vitest";
import { EVENTS } from "../../src/clients/codex/facts.js";
import { codexReader } from "../../src/clients/codex/read.js";
import { needsClients, probeClient } from "../support/clients.js";
import { describeWith } from "../support/needs.js";
import { places, project, readFiles, repository, writeFiles } from "../support/project.js";
import { repeats } from "../support/repeats.js";
import { asSources, readNative } from "./native.js";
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
  write,
} from "./support.js";

const json = JSON.stringify;
const CONFIG = ".codex/config.toml";
const ROLE = {
  [CONFIG]: '[agents.scout]\ndescription = "ABOUT_scout"\nconfig_file = "./agents/role.toml"\n',
  ".codex/agents/role.toml": 'model_reasoning_effort = "low"\n',
};
const only = (files = {}) => project({ ...config(["codex"]), ...files });
const servers = (mcpServers) => ({ ".claude-src/mcp.json": json({ mcpServers }) });
const settings = (data) => ({ ".claude-src/settings.json": json(data) });
const hook = (matcher, command, more = {}) => ({ matcher, hooks: [{ type: "command", command, ...more }] });
const agent = (name, fields = "") => ({
  [`.claude-src/agents/${name}.md`]: markdown(`name: ${name}\ndescription: Helps\n${fields}`, "Help."),
});

describe("Codex's files", () => {
  test("an agent has native fields and no Claude model, and what it may no longer be kept from is said", () => {
    const made = compile(
      only({
        ...agent("a", "tools: Read\nmodel: sonnet\neffort: high\nclients: { codex: { web_search: live } }"),
        ...agent("b", "disallowedTools: Bash"),
      }),
    );
    expect(parse(made.read(".codex/agents/a.toml"))).toEqual({
      name: "a",
      sandbox_mode: "read-only",
      description: "Helps",
      model_reasoning_effort: "high",
      web_search: "live",
      developer_instructions: "Help.\n",
    });
    expect(said(made, "left-out", "codex")).toBe("Codex leaves out `model` (a)");
    expect(said(made, "not-enforced", "codex")).toMatch(/shell can still write.*: a\n.*list of tools: b$/);
  });

  test.each(["colour: red", "tools: [Read]"])("the native field %s, which voids the file, is an error", (field) => {
    const made = only(agent("a", `clients: { codex: { ${field} } }`));
    expect(places(made.json("compile"))).toEqual(["invalid-value .claude-src/agents/a.md:4"]);
    expect(made.exists(".codex")).toBe(false);
  });

  test("commands and path rules are skills, under names that no skill has", () => {
    const made = compiled(["codex"], {
      ".claude-src/commands/notes.md": markdown("description: Notes\ndisable-model-invocation: true", "$0 !`git log`"),
      ".claude-src/skills/manual/SKILL.md": markdown(
        "name: manual\ndescription: M\ndisable-model-invocation: true",
        "M",
      ),
    });
    const skills = made.files(".codex/skills");
    expect(Object.keys(skills)).toEqual([
      "fix/SKILL.md",
      "notes-command/SKILL.md",
      "notes-command/agents/openai.yaml",
      "typed-rule/SKILL.md",
    ]);
    expect(skills["notes-command/SKILL.md"]).toMatch(/`\$0` stands for argument number 1.*\$0 \(run `git log`/s);
    expect(skills["typed-rule/SKILL.md"]).toContain("src/**/*.ts");
    expect(made.read(".agents/skills/manual/agents/openai.yaml")).toContain("allow_implicit_invocation: false");
    expect(said(made, "left-out", "codex")).toContain("notes is $notes-command");
  });

  test("servers get their variables and only the approvals that the source gives", () => {
    const headers = { Authorization: "Bearer ${TOKEN}", "X-Team": "${TEAM}", "X-Mixed": "a ${B}" };
    const made = compile(
      only({
        ...servers({
          local: { command: "srv", env: { KEY: "${KEY}", MODE: "x" } },
          web: { type: "http", url: "https://example.com", headers },
          wild: { command: "srv" },
          old: { type: "sse", url: "https://example.com" },
        }),
        ...settings({
          permissions: {
            allow: ["mcp__local", "mcp__wild"],
            ask: ["mcp__local__edit"],
            deny: ["mcp__local__drop", "mcp__wild__drop*"],
          },
        }),
      }),
    );
    expect(parse(made.read(CONFIG)).mcp_servers).toEqual({
      local: {
        command: "srv",
        env: { MODE: "x" },
        env_vars: ["KEY"],
        default_tools_approval_mode: "approve",
        disabled_tools: ["drop"],
        tools: { edit: { approval_mode: "prompt" } },
      },
      web: { url: "https://example.com", bearer_token_env_var: "TOKEN", env_http_headers: { "X-Team": "TEAM" } },
      wild: { command: "srv" },
    });
    expect(said(made, "left-out", "codex")).toMatch(/"sse" \(old\).*mix text and variables \(web\)/);
    expect(said(made, "not-enforced", "codex")).toContain("mcp__wild__drop*");
  });

  test("no rule allows more than its source", () => {
    const permissions = {
      allow: ["Bash(npm test:*)", "Bash(ls)", "Bash(git *)"],
      ask: ["Bash(npm publish *)"],
      deny: ["Bash(git * --force)", "Read(.env)"],
    };
    const made = compile(only(settings({ permissions })));
    expect(made.read(".codex/rules/agentcc.rules")).toBe(
      'prefix_rule(pattern = ["npm", "test"], decision = "allow")\nprefix_rule(pattern = ["npm", "publish"], decision = "prompt")\n',
    );
    expect(said(made, "left-out", "codex")).toMatch(/Bash\(ls\).*Bash\(git \*\)/);
    expect(said(made, "not-enforced", "codex")).toContain("deny rules: Bash(git * --force), Read(.env)");
  });

  test("a hook gets each file of a patch, from any folder, and its `ask` refuses", () => {
    const ask = json({ hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask" } });
    const PreToolUse = [
      hook("Edit|Write|Read", `cat >> "$CLAUDE_PROJECT_DIR/log"; echo >> log; echo '${ask}'`),
      hook("Bash", "true", { if: "Bash(git *)" }),
    ];
    const made = compile(only({ ...settings({ hooks: { PreToolUse } }), "src/a": "" }));
    const [group, ...others] = JSON.parse(made.read(".codex/hooks.json")).hooks.PreToolUse;
    const patch =
      "*** Begin Patch\n*** Add File: n\n+new\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n*** End Patch";
    const cwd = made.path("src");
    const input = json({
      hook_event_name: "PreToolUse",
      cwd,
      tool_name: "apply_patch",
      tool_input: { command: patch },
    });
    expect(spawnSync(group.hooks[0].command, { shell: true, cwd, input }).status).toBe(2);
    const calls = made
      .read("log")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const edit = { old_string: "x\n", new_string: "y\n" };
    expect(calls.map((call) => [call.tool_name, call.tool_input])).toEqual([
      ["Write", { file_path: made.path("src/n"), content: "new\n" }],
      ["Edit", { file_path: made.path("src/a"), ...edit }],
      ["Edit", { file_path: made.path("src/b"), ...edit }],
    ]);
    expect(others).toEqual([]);
    expect(said(made, "not-enforced", "codex")).toMatch(/other than Bash.*Edit\|Write\|Read\n.*with `if`/);
  });

  test("a matcher with commas is a list of tools", () => {
    const made = compile(only(settings({ hooks: { PreToolUse: [hook("Bash, Edit", "true")] } })));
    expect(JSON.parse(made.read(".codex/hooks.json")).hooks.PreToolUse[0].matcher).toBe("Bash|Edit");
  });

  test("any text survives TOML and the shell", () => {
    const pieces = [
      '"',
      '"""',
      "'",
      "'''",
      "\\",
      "\n",
      "\t",
      " ",
      "#",
      "[a]",
      "=",
      "\x7f",
      "é",
      "😀",
      "`",
      "$A",
      "*",
      "}",
    ];
    const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => `x${parts.join("")}x`);
    const made = only();
    fc.assert(
      fc.property(text, (given) => {
        made.write({
          ".claude-src/agents/a.md": markdown(
            `name: a\ndescription: ${json(given).replaceAll("\x7f", "\\x7f")}`,
            given,
          ),
          ...servers({ s: { command: "printf", args: ["%s|%s", given, '${SET}${UNSET:-it\'s "$x"}'] } }),
        });
        compile(made);
        expect(parse(made.read(".codex/agents/a.toml"))).toMatchObject({
          description: given,
          developer_instructions: `${given}\n`,
        });
        const { command, args } = parse(made.read(CONFIG)).mcp_servers.s;
        const { stdout } = spawnSync(command, args, { env: { PATH: process.env.PATH, SET: "a  b" }, encoding: "utf8" });
        expect(stdout).toBe(`${given}|a  bit's "$x"`);
      }),
      { numRuns: repeats(40), endOnFailure: true },
    );
  });

  test("user scope writes to the user's folder", () => {
    const made = project();
    const { "AGENTS.md": _, ...sources } = SOURCES;
    writeFiles(made.home, { ...config(["codex"]), ...sources, ".codex/config.toml": 'model = "mine"\n' });
    expect(made.runIn("../home", "compile").status).toBe(0);
    const files = readFiles(path.join(made.home, ".codex"));
    expect(files["AGENTS.md"]).toMatch(/INSTRUCTIONS_TEXT\s+ALWAYS_TEXT/);
    expect(files["config.toml"]).toMatch(/^model = "mine"\n.*\[mcp_servers\.echo\]/s);
    const { command } = JSON.parse(files["hooks.json"]).hooks.PreToolUse.at(-1).hooks[0];
    const input = json({ cwd: made.dir, tool_name: "Bash", tool_input: { command: "guarded" } });
    const run = spawnSync(command, { shell: true, cwd: made.dir, env: made.env, input, encoding: "utf8" });
    expect(run).toMatchObject({ status: 2, stderr: "GUARD_SAYS_NO\n" });
  });
});

describe("config.toml", () => {
  const sources = (command) => ({
    ...servers({ one: { command }, two: { command } }),
    ".claude-src/commands/fix.md": "Fix.\n",
    ".claude-src/CLAUDE.md": "Long text.\n".repeat(3000),
  });

  test.each([
    "",
    "# only a comment",
    '#:schema x\r\n\r\n[features] # mine\r\n  other = true\r\n\r\n[mcp_servers.mine]\r\ncommand = "x"',
    "\ufeffnote = '''\n[features]\n'''\nfeatures.other = true\nmcp_servers.mine.command = \"x\"\n\n\n",
    '[[skills.config]]\nlist = [\n  "]", # [x]\n]\n[features.sub]\nx = 1\n',
  ])("keeps every byte of %j", (original) => {
    const made = compile(only({ ...sources("old"), [CONFIG]: original }));
    made.write(sources("new"));
    compile(made);
    expect(parse(made.read(CONFIG).replace(/^\ufeff/, ""))).toMatchObject({
      ...parse(original.replace(/^\ufeff/, "")),
      project_doc_max_bytes: 2 ** 20,
      features: { omit_skill_descriptions: false },
      mcp_servers: { one: { command: "new" }, two: { command: "new" } },
    });
    expect(made.run("compile", "--check").status).toBe(0);
    made.write(config(["claude"]));
    compile(made);
    expect(made.files(".codex")).toEqual({ "config.toml": original });
  });

  test.each([
    ["x = 1\ny = [", "invalid-toml", 2],
    ['\n[mcp_servers.one]\ncommand = "mine"\n', "output-conflict", 2],
    ["x = 1\nfeatures = { other = true }\n", "output-conflict", 2],
  ])("is left alone when it holds %j", (original, code, line) => {
    const made = only({ ...sources("srv"), [CONFIG]: original });
    expect(places(made.json("compile"))).toContain(`${code} ${CONFIG}:${line}`);
    expect(made.files(".codex")).toEqual({ "config.toml": original });
  });

  test("may be rewritten by Codex, but an edit is a conflict, and `clean` leaves the user's part", () => {
    const made = compile(only(sources("srv")));
    const trust = '\n[projects."/x"]\ntrust_level = "trusted"\n';
    made.write({ [CONFIG]: made.read(CONFIG).replace('command = "srv"', "command='srv'") + trust });
    expect(made.run("compile", "--check").status).toBe(0);
    made.write({ [CONFIG]: `${made.read(CONFIG)}[mcp_servers.two.env]\nA = "b"\n` });
    expect(made.run("compile").stderr).toContain("`mcp_servers.two` was edited after it was generated");
    expect(made.run("compile", "--force").status).toBe(0);
    expect(made.run("clean").status).toBe(0);
    expect(made.read(CONFIG)).toBe(trust);
  });

  test("keeps the user's own limits, and the file that AGENTS.md would hide", () => {
    const own =
      'project_doc_max_bytes = 9\nproject_doc_fallback_filenames = ["TEAM.md"]\nfeatures.omit_skill_descriptions = true\n';
    const made = compile(only({ ...sources("srv"), [CONFIG]: own, "TEAM.md": "TEAM_TEXT\n" }));
    expect(said(made, "left-out", "codex")).toMatch(/omit_skill_descriptions.*project_doc_max_bytes` of 9/);
    expect(made.read("AGENTS.override.md")).toMatch(/TEAM_TEXT\s+Long text/);
  });
});

describe("Codex's reader", () => {
  test("gives sources that compile to the same files", () => {
    const first = compiled(["codex"], agent("tuned", "effort: low\nclients: { codex: { model: big } }"));
    const { value, diagnostics } = readNative(codexReader, first, ".codex");
    expect(diagnostics).toEqual([]);
    const second = compile(only({ ...asSources(value), ".claude-src/hooks/guard.mjs": "" }));
    for (const file of ["agents/reader.toml", "agents/tuned.toml", "hooks.json", "rules/agentcc.rules"])
      expect(second.read(`.codex/${file}`)).toBe(first.read(`.codex/${file}`));
    expect(parse(second.read(CONFIG)).mcp_servers).toEqual(parse(first.read(CONFIG)).mcp_servers);
  });

  test("leaves a role that config.toml names, whose file needs no name", () => {
    const made = project({ ...ROLE, ".codex/agents/stray.toml": 'description = "S"\ndeveloper_instructions = "S"\n' });
    const { value, diagnostics } = readNative(codexReader, made, ".codex");
    expect(diagnostics.map(({ file }) => file)).toEqual([".codex/agents/stray.toml"]);
    expect(value.prompts.map(({ id }) => id)).toEqual(["stray"]);
    expect(value.left).toContainEqual({
      file: ".codex/agents/role.toml",
      what: expect.stringContaining("config_file"),
    });
  });

  test("says what Codex drops, and leaves what no source can say", () => {
    const own = 'model = "m"\n\n[mcp_servers.cwd]\ncommand = "x"\ncwd = "/"\n\n[mcp_servers.bad]\nargs = 1\n';
    const fancy = 'prefix_rule(pattern = ["git", ["a", "b"]])\n';
    const made = project({
      ".codex/agents/a.toml": 'name = "a"\ndescription = "A"\ndeveloper_instructions = "B"\ncolor = "red"\n',
      ".codex/agents/b.md": "",
      ".codex/hooks.json": '{\n"$schema": "x"}',
      ".codex/rules/my.rules": `prefix_rule(\n  pattern = ["ls"],\n)\n${fancy}`,
      [CONFIG]: `${own}\n[mcp_servers.good]\ncommand = "x"\n`,
    });
    const { value, diagnostics } = readNative(codexReader, made, ".codex");
    expect(places({ diagnostics })).toEqual([
      "invalid-value .codex/agents/a.toml:4",
      "not-loaded .codex/agents/b.md",
      `invalid-server ${CONFIG}:8`,
      "invalid-hook .codex/hooks.json:2",
    ]);
    expect(value.left.map(({ what }) => what).join()).toMatch(/`cwd`.*`model`.*line 4/);
    expect(value.entries.map((entry) => codexReader.without(made.read(entry.file), [entry]))).toEqual([own, fancy]);
  });
});

describeWith(needsClients("codex"), "the real Codex", () => {
  test.each([[["codex"]], [ALL_CLIENTS]])("loads each text once with %j, and its guards hold", async (clients) => {
    const made = compiled(clients, { ".claude-src/CLAUDE.md": `${"Long text.\n".repeat(3000)}INSTRUCTIONS_TEXT\n` });
    const { main, agents, written } = await expectLoaded("codex", made, {
      approve: false,
      prompt: { name: "fix", arguments: "one two" },
    });
    expect(Object.keys(written).sort()).toEqual(["free", "writer.txt"]);
    expect(main.results[4]).toContain("GUARD_SAYS_NO");
    expect(agents[0].results[0]).toContain("is read-only");
    for (const text of ["FIX <$ARGUMENTS>", "$fix one two", "src/**/*.ts"])
      expect(count(main.text, text), text).toBe(1);
    expect(said(made, "not-enforced", "codex")).toContain("reader");
  });

  test("in a package has the root's set-up and its own, with each hook in its own folder", async () => {
    const server = path.join(repository, "test/support/mcp-server.mjs");
    const log = (name) => `echo ${name} >> "$CLAUDE_PROJECT_DIR/log"`;
    const inPackage = (files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [`pkg/${name}`, text]));
    const made = compiled(["codex"], {
      ...config(["codex"], "packages: [pkg]\n"),
      ".claude-src/settings/log.json": json({ hooks: { SessionStart: [hook("startup", log("root"))] } }),
      ...inPackage({
        ".claude-src/config.yaml": "",
        ".claude-src/CLAUDE.md": "PACKAGE_TEXT\n",
        "AGENTS.override.md": "OVERRIDE_TEXT\n",
        ".claude-src/skills/manual/SKILL.md": markdown(
          "name: manual\ndescription: ABOUT_manual\ndisable-model-invocation: true",
          "M",
        ),
        ...servers({ "my-server": { command: "node", args: ["${SERVER}"] } }),
        ...settings({
          permissions: { allow: ["mcp__my-server__ping"] },
          hooks: {
            PostToolUse: [hook("mcp__my-server__ping", log("list")), hook("mcp__my-server__.*", log("pattern"))],
          },
        }),
      }),
    });
    const { main, written, complaints } = await probeClient("codex", made, {
      startIn: "pkg",
      hooks: true,
      servers: true,
      env: { SERVER: server },
      actions: [{ type: "mcp", server: "my-server", tool: "ping" }, shell("touch denied"), write("guarded.txt")],
      agents: [{ name: "reader", actions: [write("reader.txt")] }],
    });
    expect(complaints).toEqual([]);
    for (const text of ["OWN_TEXT", "INSTRUCTIONS_TEXT", "PACKAGE_TEXT", "OVERRIDE_TEXT", "ABOUT_notes"])
      expect(count(main.text, text), text).toBe(1);
    expect(main.text).not.toContain("ABOUT_manual");
    expect(main.results[0]).toContain("PONG");
    expect(written).toEqual({ log: "root\n", "pkg/log": expect.stringMatching(/^(list\npattern|pattern\nlist)\n$/) });
  });

  test("loads every built-in stack and the sample project without a complaint", async () => {
    const made = everythingBuiltIn(["codex"]);
    made.write({ ...ROLE, [CONFIG]: `${made.read(CONFIG)}\n${ROLE[CONFIG]}` });
    const everyField = { timeout: 2.5, statusMessage: "Logs" };
    made.write({
      ...agent(
        "tuned",
        "effort: xhigh\nclients: { codex: { nickname_candidates: [Tu], features: { shell_tool: false } } }",
      ),
      ...servers({ "a.b": { command: "true", timeout: 1500 } }),
      ...settings({
        permissions: { ask: ["Bash(é x *)", "mcp__a_b__x"], deny: ["WebSearch", "mcp__a_b__y"] },
        hooks: {
          ...Object.fromEntries(EVENTS.map((event) => [event, [hook("", "true", everyField)]])),
          PostToolUse: [hook("^(?!Read)", "true", { async: true })],
        },
      }),
    });
    compile(made);
    const names = Object.keys(made.files(".codex/agents")).map((file) => file.replace(".toml", ""));
    const { main, complaints, exitCode } = await probeClient("codex", made, { hooks: true });
    expect({ complaints, exitCode }).toEqual({ complaints: [], exitCode: 0 });
    expect(names.length).toBeGreaterThan(3);
    for (const name of [...names.filter((one) => one !== "role"), "ABOUT_scout"])
      expect(json(main.tools)).toContain(name);
  });
});
