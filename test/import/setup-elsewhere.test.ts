import fs from "node:fs";
import { expect, test } from "vitest";
import { client, probe } from "../support/claude.js";
import { describeWith } from "../support/needs.js";
import { project, scratch, writeFiles } from "../support/project.js";
import { agentFile, hook, json, PLUGIN_ROOT, pluginJson } from "./files.js";

function folder(files) {
  const dir = scratch();
  writeFiles(dir, files);
  return dir;
}

const said = ({ diagnostics }) => diagnostics.map(({ code, message }) => `${code}: ${message}`).sort();

function guardPlugin(name: string, script: string, matcher = "Bash") {
  return folder({
    ".claude-plugin/plugin.json": pluginJson({ name }),
    "hooks/hooks.json": json({ hooks: { PreToolUse: [hook(`sh ${PLUGIN_ROOT}/scripts/guard.sh`, matcher)] } }),
    "scripts/guard.sh": script,
  });
}

test("another project's hooks, servers and wider permissions are announced", () => {
  const dir = folder({
    ".claude/settings.json": json({
      model: "opus",
      permissions: { allow: ["Bash(npm *)"], deny: ["Read(.env)"] },
      hooks: { Stop: [hook("sh .claude/hooks/done.sh")] },
    }),
    ".claude/settings.local.json": json({ language: "Welsh" }),
    ".claude/agents/qa.md": agentFile("qa", `hooks: ${JSON.stringify({ Stop: [hook("say done")] })}`),
    ".claude/hooks/done.sh": "true\n",
    ".claude/hooks/.env": "KEY=1\n",
    ".mcp.json": json({ mcpServers: { db: { command: "db-mcp" } } }),
  });
  const p = project({ ".claude/settings.json": json({ model: "haiku" }) });
  const result = p.json("import", dir);
  expect(said(result)).toEqual([
    "not-imported: not imported: `model` has another value in .claude/settings.json",
    "not-imported: not imported: this may hold secrets",
    'update-hook: the agent "qa" gains the hook Stop: say done',
    "update-hook: the project gains the hook Stop: sh .claude/hooks/done.sh",
    'update-mcp-server: the MCP server "db" is new: db-mcp',
    "update-permission: the project may use Bash(npm *) without asking",
  ]);
  expect(p.json("compile")).toMatchObject({ status: 0, diagnostics: [] });
  expect(JSON.parse(p.read(".claude/settings.json"))).toEqual({
    model: "haiku",
    permissions: { allow: ["Bash(npm *)"], deny: ["Read(.env)"] },
    hooks: { Stop: [hook("sh .claude/hooks/done.sh")] },
  });
  expect(p.files(".claude/hooks")).toEqual({ "done.sh": "true\n" });
  expect(p.json("import", dir).files).toEqual([]);
});

test("a plugin's hooks, servers and styles arrive, and what a project cannot have is named", () => {
  const dir = folder({
    ".claude-plugin/plugin.json": pluginJson({
      hooks: { PreToolUse: [hook("exit 2", "mcp__plugin_kit_db__drop")] },
      mcpServers: { db: { command: "node", args: [`${PLUGIN_ROOT}/server/db.js`] } },
      outputStyles: "./styles/terse.md",
    }),
    ".lsp.json": "{}",
    "agents/qa.md": agentFile("qa", "tools: mcp__plugin_kit_db__query"),
    "rules/old.md": "Never loaded.\n",
    "server/db.js": 'require("./pool.js"); process.env.CLAUDE_PLUGIN_DATA;\n',
    "server/pool.js": "",
    "settings.json": json({ permissions: { allow: ["Bash"] } }),
    "styles/terse.md": "---\ndescription: Short\nforce-for-plugin: true\n---\nBe short.\n",
  });
  const p = project();
  expect(said(p.json("import", dir))).toEqual([
    'import-differs: "mcp__plugin_kit_db" is now named "mcp__db"',
    "import-differs: CLAUDE_PLUGIN_DATA is set only in a plugin",
    "import-differs: `force-for-plugin` switched this style on, and does nothing in a project",
    "import-differs: the tools mcp__plugin_kit_db__* are now named mcp__db__*",
    "not-imported: not imported: Claude Code ignores `permissions` in a plugin's settings",
    "not-imported: not imported: Claude Code loads no rules from a plugin",
    "not-imported: not imported: a plugin's LSP servers have no source form",
    "update-hook: the project gains the hook PreToolUse: exit 2",
    `update-mcp-server: the MCP server "db" is new: node ${PLUGIN_ROOT}/server/db.js`,
  ]);
  expect(p.run("compile").status).toBe(0);
  expect(JSON.parse(p.read(".claude/settings.json"))).toEqual({
    hooks: { PreToolUse: [hook("exit 2", "mcp__db__drop")] },
  });
  expect(JSON.parse(p.read(".mcp.json")).mcpServers.db.args).toEqual(["./.claude/server/db.js"]);
  expect(Object.keys(p.files(".claude/server"))).toEqual(["db.js", "pool.js"]);
  expect(p.exists(".claude/output-styles/terse.md")).toBe(true);
});

test("a hook is not imported to run another's script of the same name", () => {
  const p = project();
  p.run("import", guardPlugin("one", "exit 0\n"));
  const result = p.json("import", guardPlugin("two", "exit 2\n", "Edit"));
  expect(result.imported).toEqual([]);
  expect(said(result).join()).toContain(".claude-src/scripts/guard.sh is a different file");
});

test("a hook that changed since the last import is not added beside the old one", () => {
  const dir = guardPlugin("kit", "exit 0\n");
  const p = project();
  p.run("import", dir);
  const changed = hook(`sh ${PLUGIN_ROOT}/scripts/guard.sh --strict`, "Bash");
  writeFiles(dir, { "hooks/hooks.json": json({ hooks: { PreToolUse: [changed] } }) });
  const { files, diagnostics } = p.json("import", dir);
  expect(files).toEqual([]);
  expect(diagnostics[0]).toMatchObject({ code: "not-imported", line: 4 });
});

test("a script that links out of the plugin keeps its hook out", () => {
  const dir = guardPlugin("kit", "");
  fs.rmSync(`${dir}/scripts/guard.sh`);
  fs.symlinkSync(`${folder({ key: "KEY" })}/key`, `${dir}/scripts/guard.sh`);
  expect(project().json("import", dir)).toMatchObject({ files: [], diagnostics: [{ code: "not-imported" }] });
});

describeWith(client, "the real client", () => {
  test("is stopped by a plugin's hook once that is imported", () => {
    const p = project();
    p.run("import", guardPlugin("kit", 'test -d "$CLAUDE_PLUGIN_ROOT/scripts" && echo NOT-HERE >&2\nexit 2\n'));
    p.run("compile");
    const calls = [{ name: "Bash", input: { command: "true" } }];
    expect(probe(p.dir, { hooks: true, calls }).text).toContain("NOT-HERE");
  });
});
