import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import matter from "gray-matter";
import { describe, expect, test } from "vitest";
import { opencodeReader } from "../../src/clients/opencode/read.js";
import { readOnlyWorkspace } from "../../src/fs/workspace.js";
import { dataOf } from "../../src/output/entries/entry.js";
import { formatFrontmatter } from "../../src/syntax/format-frontmatter.js";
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
  ping,
  SOURCES,
  said,
  shell,
} from "./support.js";

const json = JSON.stringify;
const CONFIG = ".opencode/opencode.json";
const ONLY = config(["opencode"]);
const agent = (name, fields) => ({
  [`.claude-src/agents/${name}.md`]: markdown(`name: ${name}\ndescription: ABOUT_${name}\n${fields}`, `I_AM_${name}`),
});
const settings = (value) => ({ ".claude-src/settings.json": json(value) });
const hook = (command, matcher?, more = {}) => ({ matcher, hooks: [{ type: "command", command, ...more }] });
const read = (path) => ({ type: "read", path }) as const;
const built = (files) => compile(project({ ...ONLY, ...files }));
const fieldsOf = (made, name) => matter(made.read(`.opencode/agents/${name}.md`), {}).data;
const readBack = (made) => opencodeReader.read(readOnlyWorkspace(made.dir), ".opencode", () => false);

describe("agents for OpenCode", () => {
  test("a tool list only denies, and what it must allow keeps the project's rules", () => {
    const made = built({
      ...agent("reader", "tools: Read, mcp__db\nmodel: sonnet\nmaxTurns: 5\ncolor: blue"),
      ...agent(
        "native",
        "disallowedTools: Write\nclients: { opencode: { temperature: 0, permission: { bash: allow } } }",
      ),
      ...settings({ permissions: { deny: ["mcp__db__drop", "Bash(rm:*)"] } }),
      ...agent("careful", "permissionMode: plan"),
      ".opencode/tools/deploy.ts": "",
    });
    const { permission, ...rest } = fieldsOf(made, "reader");
    expect(rest).toEqual({ description: "ABOUT_reader", mode: "subagent", steps: 5, color: "#2563eb" });
    expect(permission).toMatchObject({ edit: "deny", bash: "deny", deploy: "deny" });
    expect(permission).not.toHaveProperty("read");
    expect(json(permission)).toContain('"*_*":"deny","db_*":"allow","db_drop":"deny"}');
    expect(json(fieldsOf(made, "native").permission)).toBe('{"bash":"allow","bash *":{"rm *":"deny"}}');
    expect(said(made, "left-out", "opencode")).toContain("`model` (reader)");
    expect(said(made, "not-enforced", "opencode")).toContain("only one of Edit and Write: native");
    expect(fieldsOf(made, "careful").permission).toEqual({ edit: "deny" });
    expect(said(made, "not-enforced", "opencode")).toContain("`permissionMode`: careful");
  });

  test.each([
    [agent("a", "clients: { opencode: { color: blue } }"), "invalid-value .claude-src/agents/a.md:4"],
    [agent("build", ""), "invalid-id .claude-src/agents/build.md:2"],
    [settings({ permissions: { deny: ["Bash(echo {env:X})"] } }), "invalid-value .claude-src/settings.json:1"],
    [
      { ".claude-src/mcp.json": json({ s: { command: "x", args: ["{file:y}"] } }) },
      "invalid-value .claude-src/mcp.json:1",
    ],
  ])("what it would misread is an error at the source: %#", (files, place) => {
    const made = project({ ...ONLY, ...files });
    expect(places(made.json("compile"))).toContain(place);
    expect(made.exists(".opencode")).toBe(false);
  });
});

describe("OpenCode's config", () => {
  test("deny follows ask, an exception follows its rule, and the rest is reported", () => {
    const made = built(
      settings({
        permissions: {
          allow: ["Bash(git *)"],
          deny: [
            "Bash(git push:*)",
            "Edit(*.lock)",
            "Edit(!a.lock)",
            "Edit(!b.lock)",
            "Edit(b.*)",
            "WebFetch(domain:a.test)",
          ],
          ask: ["Bash"],
        },
      }),
    );
    const { permission } = JSON.parse(made.read(CONFIG));
    expect(json(permission["bash *"])).toBe('{"*":"ask","git push *":"deny"}');
    expect(json(permission["edit *"])).toBe(
      '{"*.lock":"deny","*.lock/*":"deny","a.lock":"allow","*/a.lock":"allow","b.*":"deny","*/b.*":"deny"}',
    );
    expect(said(made, "left-out", "opencode")).toContain("Bash(git *)");
    expect(said(made, "not-enforced", "opencode")).toContain("WebFetch(domain:a.test)");
  });

  test("never weakens the user's rules or servers, and says when theirs weaken the sources'", () => {
    const made = built({
      "opencode.jsonc":
        '// mine\n{"permission": {"bash": {"git push *": "deny"}}, "mcp": {"s": {"type": "local", "command": ["a"]}},}',
      ".opencode/opencode.jsonc": json({ permission: { bash: { "rm -i *": "allow" } } }),
      ".claude-src/mcp.json": json({ s: { command: "b" } }),
      ...settings({ permissions: { ask: ["Bash(git *)", "Bash(npm *)"], deny: ["Bash(rm *)"] } }),
    });
    expect(JSON.parse(made.read(CONFIG))).toEqual({
      $schema: "https://opencode.ai/config.json",
      permission: { "bash *": { "npm *": "ask", "rm *": "deny" } },
    });
    expect(said(made, "not-enforced", "opencode")).toMatch(/Bash\(git \*\)/);
    expect(said(made, "not-enforced", "opencode")).toMatch(/lifts: Bash\(rm \*\)/);
    expect(said(made, "left-out", "opencode")).toContain("defines too (s)");
  });

  test("servers get its variable syntax", () => {
    const servers = { web: { type: "http", url: "${BASE:-https://a.test}/mcp", headers: { Key: "Bearer ${KEY}" } } };
    const made = built({ ".claude-src/mcp.json": json(servers) });
    expect(JSON.parse(made.read(CONFIG)).mcp).toEqual({
      web: { type: "remote", url: "https://a.test/mcp", headers: { Key: "Bearer {env:KEY}" } },
    });
    expect(said(made, "left-out", "opencode")).toContain("the variable BASE");
  });

  test("one that does not parse is left alone, and taking the client out gives the user's bytes back", () => {
    const made = project({ ...ONLY, ...SOURCES, [CONFIG]: "{ broken" });
    expect(places(made.json("compile"))).toContain(`invalid-json ${CONFIG}:1`);
    expect(made.files(".opencode")).toEqual({ "opencode.json": "{ broken" });

    const own =
      '{\r\n\t// mine\r\n\t"$schema": "https://opencode.ai/config.json",\r\n\t"permission": {"bash": "ask"}\r\n}';
    made.write({ [CONFIG]: own });
    expect(places(compile(made)).join()).not.toContain("entry-not-owned");
    expect(made.read(CONFIG)).toContain("touch denied *");
    expect(made.json("compile", "--check").status).toBe(0);
    made.write(config(["claude"]));
    compile(made);
    expect(made.files(".opencode")).toEqual({ "opencode.json": own });
    expect(made.read("AGENTS.md")).toBe(SOURCES["AGENTS.md"]);
  });

  test("loads only the user's part of a CLAUDE.md that holds agentcc's block", () => {
    const made = built({
      ...config(["claude", "opencode"], "instructions: root\n"),
      "CLAUDE.md": "OWN_TEXT\n",
      ".claude-src/CLAUDE.md": "INSTRUCTIONS_TEXT\n",
    });
    expect(JSON.parse(made.read(CONFIG)).instructions).toEqual([".opencode/own-instructions.md"]);
    expect(made.read(".opencode/own-instructions.md")).toBe("OWN_TEXT\n");
    expect(made.json("compile", "--check").status).toBe(0);
  });
});

test("any text survives an agent's frontmatter, the config and the plugin", () => {
  const pieces = ['"', "'", "`", "\\", "\n", "---", ": ", "#", "$&", "*/", "\u2028", "é😀", "a"];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((all) => `a${all.join("")}z`);
  const property = fc.property(texts, (text) => {
    const made = built({
      ".claude-src/agents/a.md": markdown(formatFrontmatter({ name: "a", description: text }), "Text."),
      ".claude-src/mcp.json": json({ s: { command: "x", args: [text] } }),
      ...settings({
        hooks: {
          PreToolUse: [hook("node", "Bash", { args: ["-e", "console.error(process.argv[1]); process.exit(2)", text] })],
        },
      }),
    });
    expect(fieldsOf(made, "a").description).toBe(text);
    expect(JSON.parse(made.read(CONFIG)).mcp.s.command).toEqual(["x", text]);
    expect(refusalOf(made, "bash", { command: "ls" })).toBe(text);
  });
  fc.assert(property, { numRuns: repeats(15), endOnFailure: true });
});

/** What the plugin throws at a call. OpenCode offers `apply_patch` only to some providers' models. */
function refusalOf(made, tool, args) {
  made.write({ ".opencode/package.json": '{"type": "module"}' });
  const script = `const { AgentccHooks } = await import(${json(pathToFileURL(made.path(".opencode/plugins/agentcc-hooks.js")))});
    const hooks = await AgentccHooks({ directory: process.cwd() });
    await hooks["tool.execute.before"](${json({ tool })}, ${json({ args })}).catch((error) => process.stdout.write(error.message));`;
  return execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: made.dir, encoding: "utf8" });
}

test("a guard sees each file of a patch, and hooks that cannot run are reported", () => {
  const made = compiled(["opencode"], {
    ".claude-src/settings/more.json": json({
      hooks: { PreToolUse: [hook("exit 2", "Edit", { if: "Edit(*.x)" })], Notification: [hook("true")] },
    }),
  });
  const patch = (file) => ({
    patchText: `*** Begin Patch\n*** Add File: a\n+a\n*** Update File: b\n*** Move to: ${file}\n*** End Patch`,
  });
  expect(refusalOf(made, "apply_patch", patch("guarded"))).toBe("GUARD_SAYS_NO");
  expect(refusalOf(made, "apply_patch", patch("free"))).toBe("");
  expect(said(made, "not-enforced", "opencode")).toContain("hooks with `if`: PreToolUse Edit");
  expect(said(made, "left-out", "opencode")).toContain("(Notification)");
});

const COMMAND =
  "FIX <$1> <$0> <$ARGUMENTS[0]5> <$ARGUMENTS> \\$5 $10 now!`touch ran` !`printf SHELL_$0` {env:HOME} END";

describe("OpenCode's reader", () => {
  test("what it reads compiles to the same files", () => {
    const first = compiled(["opencode"], {
      ...agent("limited", "tools: Read, TodoWrite, mcp__echo__ping\nmaxTurns: 3\ncolor: red"),
      ...agent("calm", "disallowedTools: Bash\nclients: { opencode: { mode: all, temperature: 0.1 } }"),
      ".claude-src/commands/git/fix.md": markdown("description: Fixes\ncontext: fork\nagent: calm", COMMAND),
      ".claude-src/settings/more.json": json({
        permissions: { deny: ["Read(.env)", "Edit(dist/**)"], ask: ["WebSearch"] },
      }),
    });
    const { value, diagnostics } = readBack(first);
    expect(diagnostics).toEqual([]);
    expect(value.left).toEqual([{ file: ".opencode/plugins/agentcc-hooks.js", what: "a plugin" }]);
    const { mcpServers, ...rest } = dataOf(value.entries.map(({ setting }) => ({ ...setting, file: "" })));
    const prompts = value.prompts.map(({ kind, id, fields, body }) => [
      `.claude-src/${kind}s/${id.replace(":", "/")}.md`,
      markdown(formatFrontmatter(fields), body),
    ]);
    const second = built({
      ...Object.fromEntries(prompts),
      ...settings(rest),
      ".claude-src/mcp.json": json({ mcpServers }),
    });
    for (const folder of [".opencode/agents", ".opencode/commands"])
      expect(second.files(folder)).toEqual(first.files(folder));
    expect(JSON.parse(second.read(CONFIG))).toEqual(JSON.parse(first.read(CONFIG)));
  });

  test("says what stops OpenCode, and grants Claude Code nothing more", () => {
    const { value, diagnostics } = readBack(
      project({
        "opencode.jsonc":
          '{\n// mine\n"mcp": {"s": {"type": "local", "command": "x"}},\n"permission": {"bash": {"*": "deny", "ls": "allow"}},\n}',
        ".opencode/agent/bad.md": markdown("tools: Read, Grep\ncolor: blue", "Text."),
        ".opencode/agents/git.md": markdown('permission: {"*": deny, read: allow, bash: {"git *": allow}}', "Text."),
        ".opencode/commands/c.md": "Use $0.\n",
      }),
    );
    expect(places({ diagnostics }).sort()).toEqual([
      "argument-replaced .opencode/commands/c.md:1",
      "invalid-value .opencode/agent/bad.md:2",
      "invalid-value .opencode/agent/bad.md:3",
      "invalid-value opencode.jsonc:3",
    ]);
    expect(value.prompts.find(({ id }) => id === "git")?.fields).toMatchObject({
      tools: ["Read"],
      clients: { opencode: { permission: { bash: { "*": "deny", "git *": "allow" } } } },
    });
    expect(value.left.map(({ what }) => what)).toEqual(['the server "s"', "the rule `permission.bash.*`"]);
  });
});

describeWith(needsClients("opencode"), "the real OpenCode", () => {
  /** It reads `.claude/skills` too, logs that, and lists one of the two. */

  test("alone, it loads everything and holds every restriction", async () => {
    const decision = json({
      hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: "JSON_SAYS_NO" },
    });
    const made = compiled(["opencode"], {
      "opencode.jsonc": json({ permission: { bash: { "touch theirs": "deny" }, read: { "theirs.txt": "deny" } } }),
      "theirs.txt": "SECRET",
      "lib/a.key": "SECRET",
      "lib/sample.key": "SAMPLE",
      ...agent("pinger", "tools: Read, mcp__echo__ping"),
      ".claude-src/skills/manual/SKILL.md": markdown(
        "name: manual\ndescription: ABOUT_manual\ndisable-model-invocation: true",
        "Text.",
      ),
      ".claude-src/settings/more.json": json({
        permissions: { deny: ["Read(*.key)", "Read(!sample.key)"] },
        hooks: {
          SessionStart: [hook("echo STARTED_TEXT")],
          UserPromptSubmit: [hook("echo PROMPTED_TEXT")],
          PreToolUse: [hook(`if grep -q '"agent_type":"pinger"'; then echo '${decision}'; fi`, "mcp__echo__.*")],
          PostToolUse: [hook("echo AFTER_TEXT >&2; exit 2", "mcp__echo__ping|Read")],
          Stop: [hook("sleep 1; touch stopped")],
        },
      }),
    });
    const reads = ["theirs.txt", "lib/a.key", "lib/sample.key"].map(read);
    const { main, agents, written } = await expectLoaded("opencode", made, {
      actions: [shell("touch theirs")],
      agents: [{ name: "pinger", actions: [ping, ...reads] }],
    });
    expect(Object.keys(written).sort()).toEqual(["free", "stopped", "writer.txt"]);
    expect(main.results[0]).toContain("AFTER_TEXT");
    expect(main.results[2]).toContain("GUARD_SAYS_NO");
    for (const text of ["STARTED_TEXT", "PROMPTED_TEXT", "src/**/*.ts"]) expect(count(main.text, text), text).toBe(1);
    expect(main.text).not.toMatch(/ABOUT_manual|TYPED_TEXT/);
    expect(agents[0].tools.map(({ name }) => name).sort()).toEqual(["glob", "grep", "read"]);
    expect(agents[2].text).not.toContain("PROMPTED_TEXT");
    expect(agents[2].results.map((text) => text?.match(/JSON_SAYS_NO|SECRET|SAMPLE|AFTER_TEXT|prevents/g))).toEqual([
      ["JSON_SAYS_NO"],
      ["prevents"],
      ["prevents"],
      ["SAMPLE", "AFTER_TEXT"],
    ]);
  });

  test("with all six on, each text arrives once, and a command gets its arguments", async () => {
    const made = compiled(ALL_CLIENTS, { ".claude-src/commands/git/fix.md": markdown("description: Fixes", COMMAND) });
    const run = await probeClient("opencode", made, {
      prompt: { name: "git/fix", arguments: "one two three" },
      agents: [{ name: "reader" }],
    });
    expect(run.complaints).toEqual([]);
    for (const text of ["OWN_TEXT", "INSTRUCTIONS_TEXT", "ALWAYS_TEXT", "ABOUT_notes"])
      expect(count(run.main.text, text), text).toBe(1);
    for (const text of ["I_AM_reader", "NOTES_TEXT"]) expect(count(run.agents[0].text, text), text).toBe(1);
    expect(run.main.text).toContain(
      "FIX <two> <one> <one5> <one two three> $5 $10 now!`touch ran` SHELL_one {env:HOME} END",
    );
    expect(run.main.text).not.toContain("$99");
    expect(run.written).toEqual({});
  });

  test("user-wide files and a package's load together, and each own CLAUDE.md still arrives", async () => {
    const made = project({
      ...config(["opencode"], "packages: [web]\n"),
      "CLAUDE.md": "ROOT_OWN\n",
      ".claude-src/CLAUDE.md": "ROOT_TEXT\n",
      "web/.claude-src/CLAUDE.md": "PACKAGE_TEXT\n",
      ...settings({ permissions: { ask: ["Bash(touch l*)"] } }),
      "web/.claude-src/settings.json": json({
        permissions: { deny: ["Bash(touch local)"] },
        hooks: { PreToolUse: [hook('touch "$CLAUDE_PROJECT_DIR"/hooked', "Bash")] },
      }),
    });
    const { "AGENTS.md": _, ...sources } = SOURCES;
    writeFiles(made.home, { ...ONLY, ...sources, ".claude/CLAUDE.md": "OWN_TEXT\n" });
    expect(made.json("compile", "--global").status).toBe(0);
    expect(Object.keys(readFiles(`${made.home}/.config/opencode`))).toContain("agents/reader.md");
    compile(made);
    const run = await probeClient("opencode", made, {
      ...{ startIn: "web", hooks: true, servers: true, approve: true },
      actions: [ping, ...["free", "guarded", "local"].map((file) => shell(`touch ${file}`)), shell("touch denied")],
      agents: [{ name: "reader" }],
    });
    expect(run.complaints).toEqual([]);
    for (const text of ["OWN_TEXT", "INSTRUCTIONS_TEXT", "ALWAYS_TEXT", "ROOT_OWN", "ROOT_TEXT", "PACKAGE_TEXT"])
      expect(count(run.main.text, text), text).toBe(1);
    expect(run.main.results[0]).toContain("PONG");
    expect(run.agents[0].text).toContain("I_AM_reader");
    expect(Object.keys(run.written).sort()).toEqual(["web/free", "web/hooked"]);
  });

  test("the sample project and every built-in stack load", async () => {
    const made = everythingBuiltIn(["opencode"]);
    const names = Object.keys(made.files(".opencode/agents")).map((file) => file.replace(/\.md$/, ""));
    expect(names).toContain("security-reviewer");
    const run = await probeClient("opencode", made, { agents: [{ name: names[0] }] });
    expect(run.exitCode, run.stderr).toBe(0);
    expect(run.complaints).toEqual([]);
    expect(run.agents[0].started).toBe(true);
    const offered = run.main.tools.find(({ name }) => name === "task")?.description;
    for (const name of names) expect(offered).toContain(`- ${name}:`);
  });
});
