import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { CONFIG } from "../support/agents.js";
import { type Project, places, project } from "../support/project.js";
import { hook, json } from "./files.js";

const [SETTINGS, SOURCE] = [".claude/settings.json", ".claude-src/settings.json"];
const GUARD = hook('"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh', "Bash");
const SETTINGS_DATA = {
  $schema: "https://json.schemastore.org/claude-code-settings.json",
  permissions: { deny: ["Read(.env)", "Bash(rm *)"], allow: [] },
  hooks: { PreToolUse: [GUARD] },
  statusLine: { type: "command", command: "bash .claude/status.sh" },
  model: "opus",
};
const TOKEN = `ghp_${"a1B2".repeat(9)}`;

function team(more = {}) {
  const p = project({
    [SETTINGS]: json(SETTINGS_DATA, "\t").replaceAll("\n", "\r\n"),
    ".claude/settings.local.json": json({ model: "haiku" }),
    ".claude/hooks/guard.sh": "#!/bin/sh\nexit 2\n",
    ".claude/status.sh": "cat .claude/data/last.json\n",
    ".claude/data/last.json": "{}",
    ".claude/rules/api/style.md": '---\npaths: ["src/**"]\n---\nBe exact.\n',
    ".claude/output-styles/terse.md": "---\ndescription: Short\n---\nBe short.\n",
    ".mcp.json": '{"mcpServers":{"db":{"command":"db-mcp"},"api":{"type":"http","url":"https://example.com"}}}',
    ...more,
  });
  fs.chmodSync(p.path(".claude/hooks/guard.sh"), 0o755);
  return p;
}

function clientFiles(p: Project) {
  const { ".agentcc.json": _, ...files } = p.files(".claude");
  return { ...files, servers: p.exists(".mcp.json") && p.read(".mcp.json") };
}

/** Imports, and proves that a compile changes nothing for the client and that a second import finds nothing. */
function adopt(p: Project) {
  const before = clientFiles(p);
  const result = p.json("import");
  expect(result.status).toBe(0);
  expect(p.json("compile").status).toBe(0);
  expect(clientFiles(p)).toEqual(before);
  expect(p.run("compile", "--check").status).toBe(0);
  const all = [p.files(".claude"), p.files(".claude-src")];
  expect(p.json("import")).toMatchObject({ status: 0, imported: [], adopted: [], shared: [], files: [] });
  expect([p.files(".claude"), p.files(".claude-src")]).toEqual(all);
  return result;
}

function edit(p: Project, file: string, change) {
  const data = JSON.parse(p.read(file));
  change(data);
  p.write({ [file]: json(data) });
}

test("the whole set-up becomes sources, and the client's files keep every byte", () => {
  const p = team();
  const result = adopt(p);
  expect(result).toMatchObject({
    diagnostics: [],
    shared: [SETTINGS, ".mcp.json"],
    entries: ["1 hook", "2 permission rules", "2 settings", "2 MCP servers"],
    left: [
      { file: ".claude/data/", why: "other" },
      { file: ".claude/settings.local.json", why: "personal" },
    ],
  });
  expect(Object.keys(p.files(".claude-src"))).toEqual([
    "config.yaml",
    "hooks/guard.sh",
    "mcp.json",
    "output-styles/terse.md",
    "rules/api/style.md",
    "settings.json",
    "status.sh",
  ]);
  expect(p.read(`${result.backup}/${SETTINGS}`)).toBe(p.read(SETTINGS));
  expect(fs.statSync(p.path(".claude-src/hooks/guard.sh")).mode & 0o777).toBe(0o755);
});

test("a later change or removal in the source applies", () => {
  const p = team();
  p.run("import");
  edit(p, SOURCE, (data) => {
    data.model = "sonnet";
    data.permissions.deny.pop();
    delete data.hooks;
  });
  edit(p, ".claude-src/mcp.json", (data) => delete data.mcpServers.api);
  expect(p.run("compile").status).toBe(0);
  const { hooks: _, ...rest } = SETTINGS_DATA;
  expect(JSON.parse(p.read(SETTINGS))).toEqual({
    ...rest,
    model: "sonnet",
    permissions: { deny: ["Read(.env)"], allow: [] },
  });
  expect(p.read(".mcp.json")).toBe('{"mcpServers":{"db":{"command":"db-mcp"}}}');
});

test.each(["json", "yaml"])("entries that the user added later join a settings.%s, in their order", (format) => {
  const source = `.claude-src/settings.${format}`;
  const text = {
    json: '{\n    "permissions": {"deny": ["Read(a)", "Read(c)"]}\n}\n',
    yaml: "# Ours\npermissions:\n  deny:\n    - Read(a)\n    - Read(c)\n",
  }[format];
  const p = project({ [source]: text, ".claude-src/.mcp.json": json({ mcpServers: { db: { command: "db" } } }) });
  p.run("compile");
  const deny = ["Read(first)", "Read(a)", "Read(b)", "Read(c)", "Read(last)"];
  edit(p, SETTINGS, (data) => Object.assign(data, { permissions: { deny }, model: "opus" }));
  edit(p, ".mcp.json", (data) => Object.assign(data.mcpServers, { api: { command: "api" } }));
  expect(adopt(p).entries).toEqual(["3 permission rules", "1 setting", "1 MCP server"]);
  expect(p.read(source)).toContain(format === "json" ? '\n    "permissions": {"deny": [' : "# Ours\n");
  p.remove(source);
  p.remove(".claude-src/.mcp.json");
  p.run("compile");
  expect([p.exists(SETTINGS), p.exists(".mcp.json")]).toEqual([false, false]);
});

test("entries of another layer do not become the project's, even when the manifest is lost", () => {
  const p = project({
    [CONFIG]: "sources: [./company]\ninclude: { settings: [base] }\n",
    "company/settings/base.json": json({ permissions: { deny: ["Read(.env)"] } }),
  });
  expect(p.run("compile").status).toBe(0);
  expect(p.json("import").imported).toEqual([]);
  p.remove(".claude/.agentcc.json");
  edit(p, SETTINGS, (data) => data.permissions.deny.push("Read(mine)"));
  adopt(p);
  expect(JSON.parse(p.read(SOURCE))).toEqual({ permissions: { deny: ["Read(mine)"] } });
});

test("an edited entry of agentcc's, or a key with another value in the source, is not imported", () => {
  const p = team();
  p.run("import");
  edit(p, SOURCE, (data) => Object.assign(data, { language: "Welsh" }));
  const source = p.read(SOURCE);
  edit(p, SETTINGS, (data) => {
    data.hooks.PreToolUse[0].hooks[0].timeout = 5;
    data.language = "Irish";
  });
  const result = p.json("import");
  expect(result.diagnostics.map(({ code, message }) => `${code}: ${message}`)).toEqual([
    "output-conflict: this entry of `hooks.PreToolUse` was edited after it was generated",
    `not-imported: not imported: \`language\` has another value in ${SOURCE}`,
  ]);
  expect(p.read(SOURCE)).toBe(source);
});

test.each([
  ['{\n  "model": "opus",\n}\n', 2],
  ['{\n  // Ours\n  "model": "opus"\n}\n', 2],
  ['{\n  "model": "opus",\n  "model": "haiku"\n}\n', 2],
  [json({ model: "opus", hooks: { PreToolUse: [{ hooks: [{ type: "command" }] }] } }), 7],
])("nothing is taken from the malformed %j", (text, line) => {
  const p = team({ [SETTINGS]: text });
  expect(places(adopt(p))).toEqual([`not-imported ${SETTINGS}:${line}`]);
  expect(p.exists(SOURCE)).toBe(false);
  expect(p.read(CONFIG)).toBe("version: 1\n");
});

test("an event that only a newer client may have is imported, whatever it holds", () => {
  adopt(team({ [SETTINGS]: json({ hooks: { Someday: [null, { hooks: 3 }] } }) }));
});

test("a malformed or repeated entry stays the user's, and the rest is imported", () => {
  const p = team({
    [SETTINGS]: json({ permissions: { deny: ["Read(a)", "Bash(x", "Read(b)", "Read(a)"] } }),
    ".mcp.json": json({ mcpServers: { bad: { url: "https://example.com" }, db: { command: "db" } } }),
  });
  expect(places(adopt(p))).toEqual([
    `not-imported ${SETTINGS}:4`,
    `not-imported ${SETTINGS}:5`,
    "not-imported .mcp.json:3",
  ]);
  p.run("clean");
  expect(JSON.parse(p.read(SETTINGS))).toEqual({ permissions: { deny: ["Read(a)", "Bash(x"] } });
  expect(Object.keys(JSON.parse(p.read(".mcp.json")).mcpServers)).toEqual(["bad"]);
});

test.each([2, 0])("no secret is copied or shown, with an indent of %i", (indent) => {
  const servers = {
    gh: { command: "gh-mcp", env: { GITHUB_TOKEN: TOKEN } },
    odd: { command: "odd-mcp", env: { LOGIN: "q7Zr81LmPw0x" } },
    bad: {},
    db: { command: "db-mcp", env: { MODE: "production" } },
  };
  const p = team({
    ".gitignore": ".mcp.json\n",
    ".mcp.json": json({ mcpServers: servers }, indent),
    [SETTINGS]: json({ env: { API_TOKEN: TOKEN, CI: "1" } }, indent),
  });
  execFileSync("git", ["init", "-q"], { cwd: p.dir });
  expect(places(adopt(p))).toContain("copy-not-ignored .mcp.json");
  expect(JSON.parse(p.read(SOURCE))).toEqual({ env: { CI: "1" } });
  expect(JSON.parse(p.read(".claude-src/mcp.json"))).toEqual({ mcpServers: { db: servers.db } });
  const { stderr } = p.run("import");
  expect(stderr).toContain('the server "gh" holds what looks like a secret');
  expect(stderr).not.toMatch(/a1B2|q7Zr/);
});

test.each(["", ".claude/\n"])("what belongs to one machine stays beside the scripts, with %j ignored", (all) => {
  const local = {
    ".claude/hooks/.env": "may hold secrets",
    ".claude/hooks/mine.tmp": "ignored by git",
    ".claude/hooks/node_modules/x/index.js": "installed packages",
    ".claude/hooks/run.log": "written by scripts",
  };
  const p = team({
    ".gitignore": `${all}*.tmp\n`,
    ...Object.fromEntries(Object.keys(local).map((file) => [file, "x"])),
  });
  execFileSync("git", ["init", "-q"], { cwd: p.dir });
  const { left } = adopt(p);
  expect(left.filter(({ file }) => file.includes("hooks/"))).toEqual(
    Object.entries(local).map(([file, why]) => ({ file: file.replace("x/index.js", ""), why })),
  );
  expect(Object.keys(p.files(".claude-src/hooks"))).toEqual(["guard.sh"]);
  p.write({ ".claude/hooks/run.log": "more" });
  expect(p.run("compile", "--check").status).toBe(0);
});

test("a script that only a file left in place names is not taken, and so not deleted", () => {
  const p = team({
    ".claude/status.sh": "sh .claude/lib/colours.sh\nxargs < .claude/steps.txt\n",
    ".claude/lib/colours.sh": "",
    ".claude/steps.txt": ".claude/tools/step.sh\n",
    ".claude/tools/step.sh": "",
    ".claude/hooks/hooks.json": json({ hooks: { Stop: [hook("say done")] } }),
  });
  const { adopted, left } = adopt(p);
  expect(adopted).toContain(".claude/lib/colours.sh");
  expect(left.map(({ file }) => file)).toEqual(
    expect.arrayContaining([".claude/hooks/hooks.json", ".claude/steps.txt", ".claude/tools/"]),
  );
});

test("a rule whose name a source cannot have stays, and is named", () => {
  const names = ["README.md", "_draft.md", "agentcc-instructions.md"].map((name) => `.claude/rules/${name}`);
  const p = team(Object.fromEntries(names.map((file) => [file, "Be kind.\n"])));
  expect(places(adopt(p))).toEqual(names.map((file) => `not-imported ${file}`));
});

test("a rule that git ignores is not copied without a warning", () => {
  const p = team({ ".gitignore": ".claude/rules/mine.md\n", ".claude/rules/mine.md": "Call me Sam.\n" });
  execFileSync("git", ["init", "-q"], { cwd: p.dir });
  expect(places(p.json("import"))).toEqual(["copy-not-ignored .claude/rules/mine.md"]);
});

test("what the config excludes is not imported, since a compile would remove it", () => {
  const p = project({
    [CONFIG]: "exclude: { settings: [settings] }\n",
    [SOURCE]: "{}",
    [SETTINGS]: json({ model: "opus" }),
  });
  expect(places(adopt(p))).toEqual([`not-imported ${SETTINGS}`]);
});

test.each([
  [SETTINGS, json({ model: "opus" }), "1 setting"],
  [".mcp.json", json({ mcpServers: { db: { command: "db" } } }), "1 MCP server"],
  [".claude/rules/a.md", "Be kind.\n", "1 rule"],
])("%s alone can be imported, here or from elsewhere, and init offers it", (file, text, what) => {
  const p = project({ [file]: text });
  expect(project().run("import", p.dir).stdout).toContain(`Imported ${what} into`);
  expect(project({ [file]: text }).run("init", "--yes").stdout).toContain(`Left ${what} `);
  expect(p.run("import").stdout).toContain(`Imported ${what} into`);
  expect(p.run("compile", "--check").status).toBe(0);
});
