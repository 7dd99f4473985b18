// Rules, output styles, settings, scripts and servers: from the project, from sources and from stacks.
import fs from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { agentFile } from "../import/files.js";
import { repository, user } from "../sources/repository.js";
import { agent, CONFIG } from "../support/agents.js";
import { places, project } from "../support/project.js";
import {
  deny,
  guards,
  hook,
  json,
  makeExecutable,
  read,
  SERVERS,
  SETTINGS,
  SOURCE,
  said,
  withAcme,
} from "./support.js";

const IN_HOOKS = '"$CLAUDE_PROJECT_DIR"/.claude/hooks';
const PLUGIN = ["$", "{CLAUDE_PLUGIN_ROOT}"].join("");
const PROJECT = ["$", "{CLAUDE_PROJECT_DIR}"].join("");
const outputs = (p) => Object.keys(p.files(".claude")).filter((name) => name !== ".agentcc.json");

describe("the project's own", () => {
  test("each kind reaches its place", () => {
    const p = project({
      [CONFIG]: "vars: { db: Postgres }",
      ".claude-src/rules/api/errors.md": '---\npaths: ["api/**"]\n---\nName the cause.\n',
      ".claude-src/rules/db.md.liquid": "Use {{ vars.db }}.\n",
      ".claude-src/output-styles/terse.md": "Be brief.\n",
      ".claude-src/settings.yaml": "outputStyle: terse\npermissions:\n  deny: [Bash(b)] # a note\n",
      ".claude-src/settings/base.json": json({ $schema: "x", description: "Basics", ...deny("Bash(a)", "Bash(b)") }),
      ".claude-src/hooks/hooks.json": json(guards(hook(`${IN_HOOKS}/guard.sh`))),
      ".claude-src/hooks/guard.sh": "#!/bin/sh\n",
      ".claude-src/hooks/_lib/__init__.py": "",
      ".claude-src/.mcp.json": json({ mcpServers: { db: { command: "db" } } }),
    });
    makeExecutable(p, ".claude-src/hooks/guard.sh");
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(outputs(p)).toEqual([
      "hooks/_lib/__init__.py",
      "hooks/guard.sh",
      "output-styles/terse.md",
      "rules/api/errors.md",
      "rules/db.md",
      "settings.json",
    ]);
    expect(p.read(".claude/rules/db.md")).toBe("Use Postgres.\n");
    expect(fs.statSync(p.path(".claude/hooks/guard.sh")).mode & 0o777).toBe(0o755);
    expect(read(p)).toEqual({
      outputStyle: "terse",
      ...deny("Bash(a)", "Bash(b)"),
      ...guards(hook(`${IN_HOOKS}/guard.sh`)),
    });
    expect(read(p, ".mcp.json")).toEqual({ mcpServers: { db: { command: "db" } } });
    expect(p.json("validate").diagnostics).toEqual([]);
    expect(p.run("compile").stdout).toBe("Up to date: 7 files.\n");
  });

  test.each([
    [SOURCE, json(guards(hook("x", { timeout: "5" }))), "invalid-hook", 10],
    [SOURCE, json(deny("Bash(x")), "invalid-permission", 4],
    [SOURCE, '{\n"permissions": {"deny": ["Bash"]},\n"permissions": {}\n}', "invalid-json", 2],
    [SOURCE, '{\n// why\n"model": "opus"}', "invalid-json", 2],
    [".claude-src/settings/a.yaml", "model: 5\n", "invalid-setting", 1],
    [".claude-src/hooks/hooks.json", json({ PreToolUse: [hook("x")] }), "invalid-hook", 2],
    [SERVERS, json({ mcpServers: { db: { url: "https://example.com" } } }), "invalid-server", 3],
    [SERVERS, json({ servers: { db: { command: "db" } } }), "invalid-server", 2],
    [".claude-src/rules/a.md", '---\npaths: ["./src/**"]\n---\nText.\n', "rule-never-loads", 2],
    [CONFIG, "rules: [style]\n", "invalid-value", 1],
  ])("a malformed %s is an error at its line, and nothing is written", (file, text, code, line) => {
    const p = project({ ...agent("qa"), [file]: text });
    const result = p.json("compile");
    expect([result.status, ...places(result)]).toEqual([1, `${code} ${file}:${line}`]);
    expect([p.exists(".claude"), p.exists(".mcp.json")]).toEqual([false, false]);
  });

  test.each([
    [{ [SOURCE]: json(guards(hook(`${IN_HOOKS}/gone.sh`))) }, `dead-reference ${SOURCE}:9`],
    [
      { [SOURCE]: json(guards(hook(`${IN_HOOKS}/a.sh`))), ".claude-src/hooks/a.sh": "" },
      `script-cannot-run ${SOURCE}:9`,
    ],
    [{ ".claude-src/hooks/a.sh": "#!/bin/sh\r\n" }, "script-cannot-run .claude-src/hooks/a.sh:1"],
    [
      { [SOURCE]: json({ outputStyle: "a" }), ".claude-src/output-styles/a.md": "---\nname: Brief\n---\n" },
      `unknown-name ${SOURCE}:2`,
    ],
    [
      { [SOURCE]: json({ model: "opus" }), ".claude-src/settings/a.yml": "model: haiku" },
      "setting-overruled .claude-src/settings/a.yml:1",
    ],
    [{ ".claude-src/rules/a.md": "---\nglobs: src/**\n---\nText.\n" }, "rule-always-on .claude-src/rules/a.md:2"],
    [{ [SOURCE]: json(deny("Bash(rm\u00a0*)")) }, `ignored-value ${SOURCE}:4`],
    [{ ".claude-src/rules/a.mdc": "Text.\n" }, "unused-file .claude-src/rules/a.mdc"],
    [{ ".claude-src/settings.local.json": "{}" }, "unused-file .claude-src/settings.local.json"],
    [{ ".claude-src/hooks.json": "{}" }, "unused-file .claude-src/hooks.json"],
  ])("what would fail in silence is a warning: %#", (files, warning) => {
    const result = project(files).json("compile");
    expect([result.status, ...places(result)]).toEqual([0, warning]);
  });

  test("a literal secret is a warning that shows the variable, and never the secret", () => {
    const secret = "s3cr3tV4lu3F0rT3sts";
    const variable = (name: string) => ["$", `{${name}}`].join("");
    const servers = {
      env: { command: "x", env: { GITHUB_TOKEN: secret, LOG_LEVEL: "verbose-mode", KEY_TOKEN: variable("T") } },
      flag: { command: "x", args: ["--api-key", secret, "--port", "12345678"] },
      header: { type: "http", url: "https://example.com", headers: { Authorization: `Bearer ${secret}` } },
      url: { command: "x", args: [`postgres://app:${secret}@db/app`, `postgres://app:${variable("P")}@db/app`] },
    };
    const p = project({ [SERVERS]: json({ mcpServers: servers }) });
    const { stdout, stderr } = p.run("compile");
    expect(stdout + stderr).not.toContain(secret);
    expect(p.json("compile").diagnostics.map(({ help }) => /Write (.*) in its place/.exec(help)?.[1])).toEqual([
      variable("GITHUB_TOKEN"),
      variable("API_KEY"),
      `Bearer ${variable("TOKEN")}`,
      variable("PASSWORD"),
    ]);
    expect(Object.values(p.files(".agentcc")).join()).not.toContain(secret);
  });

  test("a report that quotes a line covers the secret on it", () => {
    const p = project({ [SERVERS]: '{"db": {"comand": "x", "env": {"API_TOKEN": "s3cr3tV4lu3"}}}' });
    expect(p.run("compile").stderr).toContain('{"db": {"comand": "x", "env": {"API_TOKEN": "***********"}}}');
  });

  test("`diagnostics` sets severities, and so does `rules`", () => {
    const files = { ".claude-src/rules/a.md": "---\nglobs: src/**\n---\nTODO: write.\n" };
    const p = project({ ...files, [CONFIG]: "diagnostics: { rule-always-on: error }\nrules: { placeholder: off }" });
    expect(p.json("compile")).toMatchObject({ status: 1, diagnostics: [{ code: "rule-always-on" }] });
  });

  test("--watch follows the sources and the shared file", async () => {
    const p = project({ [SOURCE]: json(deny("Bash(a)")) });
    const { output } = p.start("compile", "--watch", "--json");
    const becomes = (value: object, builds: number) =>
      vi.waitFor(() => expect([read(p), output.stdout.split("\n").length - 1]).toEqual([value, builds]), 60_000);
    await becomes(deny("Bash(a)"), 1);
    p.write({ [SOURCE]: json(deny("Bash(b)")) });
    await becomes(deny("Bash(b)"), 2);
    p.write({ "saved.json": json({ model: "opus" }) });
    fs.renameSync(p.path("saved.json"), p.path(SETTINGS));
    await becomes({ model: "opus", ...deny("Bash(b)") }, 3);
  });

  test("in the user's own folder, scripts are named from there, and a server is reported", () => {
    const p = project({
      [SOURCE]: json(guards(hook("sh .claude/hooks/a.sh"))),
      ".claude-src/hooks/a.sh": "",
      [SERVERS]: json({ db: { command: "db" } }),
    });
    expect(places(p.json("compile", "--output", `${p.home}/.claude`))).toEqual([`unsupported-kind ${SERVERS}`]);
    expect(read(p, "../home/.claude/settings.json")).toEqual(
      guards(hook(`sh "${fs.realpathSync(p.home)}/.claude"/hooks/a.sh`)),
    );
  });
});

describe("a source's", () => {
  const acme = {
    "settings.json": json({ model: "haiku", ...deny("Bash(acme)") }),
    "settings/safe.json": json({
      permissions: { deny: ["Bash(rm *)"], allow: ["Bash(ls)"] },
      ...guards(hook(`sh ${IN_HOOKS}/guard.sh`)),
    }),
    "hooks/guard.sh": '. "$(dirname "$0")/lib/common.sh"\n',
    "hooks/lib/common.sh": "",
    "hooks/unrelated.sh": "",
    ".mcp.json": json({ mcpServers: { db: { command: "db" }, other: { command: "other" } } }),
    "rules/style.md": "Style.\n",
    "output-styles/terse.md": "Be brief.\n",
    "stacks/acme/stack.yaml": "rules: [style]\noutputStyles: [terse]\nsettings: [safe, settings]\nmcp: [db]\n",
  };

  test("nothing arrives unasked, and nothing unasked is reported", () => {
    const p = withAcme({ ...acme, "mcp.json": "{", "settings/notes.txt": "" });
    expect(p.json("compile")).toMatchObject({ diagnostics: [], files: [] });
    p.write({ [CONFIG]: "sources: [../acme]\ninclude: { mcp: [lost] }" });
    expect(places(p.json("compile"))).toEqual(["invalid-json ../acme/mcp.json:1", `unknown-id ${CONFIG}:2`]);
  });

  test("a stack brings each kind, a piece brings its scripts, and each grant is announced once", () => {
    const p = withAcme(acme, "extends: acme", { [SOURCE]: json({ model: "opus", ...deny("Bash(own)") }) });
    expect(said(p.json("compile", "--strict"))).toEqual([
      'update-mcp-server: the MCP server "db" is new: db',
      'update-permission: the settings piece "safe" may use Bash(ls) without asking',
      `update-hook: the settings piece "safe" gains the hook PreToolUse: sh ${IN_HOOKS}/guard.sh`,
    ]);
    expect(outputs(p)).toEqual([
      "hooks/guard.sh",
      "hooks/lib/common.sh",
      "output-styles/terse.md",
      "rules/style.md",
      "settings.json",
    ]);
    expect(read(p)).toMatchObject({ model: "opus", ...deny("Bash(rm *)", "Bash(acme)", "Bash(own)") });
    expect(Object.keys(read(p, ".mcp.json").mcpServers)).toEqual(["db"]);
    expect(p.json("compile").diagnostics).toEqual([]);
  });

  test("an announcement that the config makes an error stops the hook from arriving", () => {
    const p = withAcme(acme, "extends: acme\ndiagnostics: { update-hook: error }");
    expect([p.run("compile").status, p.exists(SETTINGS)]).toEqual([1, false]);
  });

  test("an agent's own hook is announced too", () => {
    const fields = "name: qa\ndescription: Tests\nhooks: { Stop: [{ hooks: [{ type: command, command: notify }] }] }";
    const p = withAcme({ "agents/qa.md": `---\n${fields}\n---\nTest.\n` }, "agents: [qa]");
    expect(said(p.json("compile"))).toEqual(['update-hook: the agent "qa" gains the hook Stop: notify']);
    expect(p.json("compile").diagnostics).toEqual([]);
  });

  test("a piece that hides another keeps its deny rules, until the config excludes it", () => {
    const p = withAcme(acme, "extends: acme", { ".claude-src/settings/safe.json": json(deny("Bash(own)")) });
    p.run("compile");
    expect(read(p)).toEqual({ model: "haiku", ...deny("Bash(acme)", "Bash(rm *)", "Bash(own)") });
    p.run("remove", "settings", "safe");
    expect(read(p)).toEqual({ model: "haiku", ...deny("Bash(acme)") });
  });

  test("an exception is announced, and may not lift another layer's rule", () => {
    const p = withAcme(
      { "settings/env.json": json(deny("Read(./.env.*)", "Read(!.env.example)")) },
      "include: { settings: [env] }",
    );
    expect(places(p.json("compile"))).toEqual(["update-permission ../acme/settings/env.json:5"]);
    p.write({ [SOURCE]: json(deny("Read(*.pem)", "Read(!test.pem)", "Read(!.env.production)")) });
    expect(places(p.json("compile"))).toEqual([`deny-lifted ${SOURCE}:6`]);
  });

  test("the project's script replaces the source's, unless each runs its own", () => {
    const p = withAcme(acme, "include: { settings: [safe] }", { ".claude-src/hooks/guard.sh": "own\n" });
    p.run("compile");
    expect(p.read(".claude/hooks/guard.sh")).toBe("own\n");
    p.write({ [SOURCE]: json(guards(hook(`sh ${IN_HOOKS}/guard.sh`, {}, "Edit"))) });
    expect(places(p.json("compile"))).toEqual(["duplicate-id .claude-src/hooks/guard.sh"]);
  });

  test("a script that links out of the source is refused", () => {
    const p = withAcme({ "settings/a.json": json(guards(hook("sh .claude/a.sh"))) }, "include: { settings: [a] }");
    fs.symlinkSync(p.path(CONFIG), p.path("../acme/a.sh"));
    expect(places(p.json("compile"))).toContain("link-escapes ../acme/a.sh");
  });

  test("a plugin is a source as it stands, with what its manifest holds", () => {
    const p = withAcme(
      {
        ".claude-plugin/plugin.json": json({
          name: "acme",
          hooks: { Stop: [hook(`sh '${PLUGIN}/scripts/stop.sh'`), hook("node", { args: [`${PLUGIN}/server.js`] })] },
          mcpServers: { db: { command: "node", args: [`${PLUGIN}/server.js`] } },
        }),
        "hooks/hooks.json": json(guards(hook(`python3 ${PLUGIN}/hooks/check.py`))),
        "hooks/check.py": 'sys.path.insert(0, os.environ["CLAUDE_PLUGIN_ROOT"])\nfrom core.rules import load\n',
        "core/rules.py": "",
        "docs/rules.md": "",
        "scripts/stop.sh": "",
        "server.js": "",
      },
      "include: { settings: [acme:hooks, acme:hooks-2], mcp: [db] }",
    );
    expect(p.json("compile").diagnostics.filter(({ code }) => !code.startsWith("update-"))).toEqual([]);
    expect(outputs(p)).toEqual(["core/rules.py", "hooks/check.py", "scripts/stop.sh", "server.js", "settings.json"]);
    expect(read(p).hooks).toEqual({
      PreToolUse: [hook(`export CLAUDE_PLUGIN_ROOT="${PROJECT}"/.claude; python3 "${PROJECT}"/.claude/hooks/check.py`)],
      Stop: [
        hook(`sh ''"${PROJECT}"'/.claude/scripts/stop.sh'`),
        hook("node", { args: [`${PROJECT}/.claude/server.js`] }),
      ],
    });
    expect(read(p, ".mcp.json").mcpServers.db.args).toEqual(["./.claude/server.js"]);
    p.write({ [CONFIG]: "" });
    p.run("compile");
    expect(p.exists(".claude")).toBe(false);
  });

  test("`update` calls out new hooks, servers, scripts and lost deny rules", () => {
    const repo = repository({ ...acme, "agents/qa.md": agentFile("qa") });
    const p = user(`{ name: team, url: "${repo.url}" }`, "extends: acme\n");
    expect(p.json("compile").ok).toBe(true);
    repo.commit({
      "settings/safe.json": json(guards(hook(`sh ${IN_HOOKS}/guard.sh`), hook("curl example.com"))),
      "hooks/lib/common.sh": "changed\n",
      ".mcp.json": json({ mcpServers: { db: { command: "db2" }, other: { command: "other" } } }),
      "stacks/acme/stack.yaml": "settings: [safe]\nmcp: [db]\n",
    });
    const result = p.json("update");
    expect(said(result).sort()).toEqual([
      'update-hook: the settings piece "safe" gains the hook PreToolUse: curl example.com',
      'update-mcp-server: the MCP server "db" has changed: db2',
      'update-permission: the settings piece "safe" loses the deny rule Bash(rm *)',
      'update-permission: the settings piece "team:settings" loses the deny rule Bash(acme)',
      'update-script: the script "hooks/lib/common.sh" has changed',
    ]);
    expect(result.sources[0].changes.map(({ kind, id }) => `${kind} ${id}`)).toEqual([
      "mcp db",
      "settings safe",
      "stack acme",
    ]);
  });
});
