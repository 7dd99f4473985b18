import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { commitAll } from "../git-life/support.js";
import { deny, guards, hook, json, read, SETTINGS } from "../setup/support.js";
import { repository as gitSource, LOCK } from "../sources/repository.js";
import { CONFIG } from "../support/agents.js";
import { places, repository, writeFiles } from "../support/project.js";
import { monorepo, prompt, under, WEB } from "./support.js";

const API = "apps/api";
const RECORD = ".claude/.agentcc-scope.json";
const RULE = `${WEB}/.claude/rules/web.md`;
const outputs = (p, dir = WEB) => Object.keys(p.files(`${dir}/.claude`)).filter((name) => !name.startsWith("."));
const changed = (result) =>
  result.files.flatMap(({ path, action }) => (action === "unchanged" ? [] : `${action} ${path}`));

test("a package has the root's variables, templates, definitions and sources, and only what is its own", () => {
  const p = monorepo(
    {
      "config.yaml": "vars: { team: Core, app: none }\nsources: [shared]",
      "templates/sign.liquid": "{{ vars.team }} on {{ vars.app }}",
      "agents/qa.md.liquid": prompt("qa", "{% include 'sign' %}"),
      "agents/dev.md": prompt("dev", "Build."),
      "rules/all.md": "For all.\n",
      "rules/src.md": '---\npaths: ["src/**"]\n---\nFor src.\n',
    },
    { "config.yaml": "vars: { app: web }\nagents: [qa, dev]\nskills: [money]\ninclude: { rules: [all, src] }" },
    { "shared/skills/money/SKILL.md": prompt("money", "Count."), "apps/plain/a.ts": "" },
  );
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(outputs(p)).toEqual(["agents/qa.md", "rules/src.md", "skills/money/SKILL.md"]);
  expect(p.read(`${WEB}/.claude/agents/qa.md`)).toContain("Core on web");
  expect(p.read(RECORD)).toBe(fs.readFileSync(`${repository}/test/fixtures/scope-1.json`, "utf8"));
  expect(p.exists("apps/plain/.claude")).toBe(false);
  expect(p.json("validate").diagnostics).toEqual([]);

  p.write({ ".claude-src/templates/sign.liquid": "Changed" });
  expect(places(p.json("compile", "--check"))).toEqual([
    "output-stale .claude/agents/qa.md",
    `output-stale ${WEB}/.claude/agents/qa.md`,
  ]);
  expect(p.run("compile", "--diff").stdout).toContain(`--- a/${WEB}/.claude/agents/qa.md`);
  expect(p.run("clean").status).toBe(0);
  expect([p.exists(".claude"), p.exists(`${WEB}/.claude`)]).toEqual([false, false]);
});

test("a skill's link to one that the root has leads there", () => {
  const p = monorepo(
    { "skills/money/SKILL.md": prompt("money", "Count.") },
    { "config.yaml": "skills: [money]", "skills/tax/SKILL.md": prompt("tax", "See [money](../money/SKILL.md).") },
  );
  expect(p.json("compile").diagnostics).toEqual([]);
  const link = /\]\((.*)\)/.exec(p.read(`${WEB}/.claude/skills/tax/SKILL.md`))?.[1];
  expect(p.path(`${WEB}/.claude/skills/tax/${link}`)).toBe(p.path(".claude/skills/money/SKILL.md"));
});

test("an unchanged compile is answered by the snapshot, which sees a change in any package", () => {
  const p = monorepo({ "settings.json": json(deny("Read(.env)")) }, { "rules/web.md": "One.\n" });
  const results = () => fs.statSync(p.path(`${WEB}/.agentcc/cache/prompts-_claude.results`)).mtimeMs;
  p.run("compile");
  p.run("compile");
  const built = results();
  expect(changed(p.json("compile"))).toEqual([]);
  expect(results()).toBe(built);
  p.write({ [`${WEB}/.claude-src/rules/web.md`]: "Two.\n" });
  expect(changed(p.json("compile"))).toEqual([`update ${RULE}`]);
  p.write({ [`${API}/.claude-src/rules/api.md`]: "Three.\n" });
  expect(changed(p.json("compile"))).toContain(`create ${API}/.claude/rules/api.md`);
});

test("an error or a conflict in one package writes nothing anywhere, and its path opens from where the user is", () => {
  const p = monorepo({ "rules/all.md": "All.\n" }, { "config.yaml": "agents: [nobody]", "rules/web.md": "Web.\n" });
  p.write({ "docs/a.md": "" });
  expect(places(p.json("compile"))).toEqual([`unknown-agent ${WEB}/${CONFIG}:1`]);
  const { stderr } = p.runIn("docs", "compile");
  expect(stderr).toContain(`Project: ${p.dir}\n`);
  expect(stderr).toContain(` ../${WEB}/${CONFIG}:1:`);
  p.write({ [`${WEB}/${CONFIG}`]: "", [RULE]: "Mine.\n" });
  const conflict = p.json("compile");
  expect(places(conflict)).toEqual([`output-conflict ${RULE}`]);
  expect(conflict.diagnostics[0].message).toMatch(/^apps\/web\/\.claude\/rules/);
  expect(p.exists(".claude")).toBe(false);
});

test("a command in a package knows its root, and leaves the other packages alone", () => {
  const p = monorepo(
    { "agents/qa.md.liquid": prompt("qa", "For {{ project.name }}.") },
    { "config.yaml": "name: web" },
  );
  p.write({ [`${API}/${CONFIG}`]: "agents: [nobody]" });
  expect(p.runIn(WEB, "add", "agent", "qa")).toMatchObject({ status: 0, stderr: "" });
  expect(p.read(`${WEB}/.claude/agents/qa.md`)).toContain("For web.");
  expect(p.read(`${WEB}/${CONFIG}`)).not.toMatch(/vars|diagnostics/);
  expect(p.exists(".claude/agents/qa.md")).toBe(true);
  expect(p.runIn(WEB, "validate")).toMatchObject({ status: 0, stderr: "" });
  expect(p.json("list", "-C", WEB).project).toBe(p.path(WEB));
  p.write({ [CONFIG]: "packages: [apps/*]\nagents: 5" });
  expect(p.runIn(WEB, "compile").stderr).toContain(` ../../${CONFIG}:2:`);
});

test.each([
  ["[apps/*, libs/*]", `no-package ${CONFIG}:1`],
  ["[apps/*, plain]", `no-package ${CONFIG}:1`],
  ["[../outside]", `bad-package ${CONFIG}:1`],
  ["[link]", `bad-package ${CONFIG}:1`],
  ["[vendor/*]", `bad-package ${CONFIG}:1`],
  ["[nested]", `bad-package nested/${CONFIG}:1`],
  ["[locked]", `package-lock locked/${LOCK}`],
])("`packages: %s` is %s", (list, place) => {
  const p = monorepo({}, {}, { "plain/a": "", [`nested/${CONFIG}`]: "packages: []", [`locked/${LOCK}`]: "version: 1" });
  p.write({ [CONFIG]: `packages: ${list}`, [`vendor/x/${CONFIG}`]: "", "vendor/x/.git/config": "" });
  writeFiles(p.path("../outside"), { [CONFIG]: "" });
  fs.symlinkSync(p.path("../outside"), p.path("link"));
  expect(places(p.json("compile"))).toEqual([place]);
});

test("the output of a folder that is no longer a package is stale, and is removed unless it was compiled alone", () => {
  const p = monorepo({ "settings.json": json(deny("Bash(rm *)")) }, { "rules/web.md": "Web.\n" });
  p.write({ [`${API}/.claude-src/rules/api.md`]: "Api.\n" });
  p.run("compile");
  p.write({ [CONFIG]: "" });
  p.runIn(API, "compile");
  expect(places(p.json("compile", "--check"))).toContain(`output-stale ${RULE}`);
  expect(changed(p.json("compile"))).toContain(`delete ${RULE}`);
  expect([p.exists(`${WEB}/.claude`), p.exists(RECORD), outputs(p, API)]).toEqual([false, false, ["rules/api.md"]]);
  p.write({ [RECORD]: json({ version: 1, packages: ["../other"] }) });
  expect(places(p.json("compile"))).toEqual([`scope-damaged ${RECORD}`]);
});

test("the root's settings reach a package with their paths moved, below the package's own", () => {
  const allow = ["Edit(src/**)", "Edit(/apps/web/src/**)", "Read(/apps/**)", "Read(~/notes)", "Bash(ls *)"];
  const p = monorepo(
    {
      "settings.json": json({
        model: "opus",
        env: { A: "root", B: "root" },
        permissions: { allow, deny: ["Read(.env*)"], additionalDirectories: ["../docs"] },
        statusLine: { type: "command", command: 'sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/line.sh' },
      }),
      "hooks/line.sh": "",
      "settings/lint.json": json(guards(hook("npm run lint"))),
    },
    { "config.yaml": "include: { settings: [lint] }", "settings.json": json({ env: { B: "web" } }) },
    { [`${WEB}/${SETTINGS}`]: json({ model: "haiku" }) },
  );
  expect(p.json("compile").diagnostics).toEqual([]);
  const settings = read(p, `${WEB}/${SETTINGS}`);
  expect(settings).toMatchObject({
    model: "haiku",
    env: { A: "root", B: "web" },
    permissions: {
      allow: ["Edit(/src/**)", "Read(/**)", "Read(~/notes)", "Bash(ls *)"],
      additionalDirectories: ["../../../docs"],
    },
    statusLine: { command: 'sh "$CLAUDE_PROJECT_DIR"/../../.claude/hooks/line.sh' },
  });
  expect(JSON.stringify(settings).split("npm run lint")).toHaveLength(2);
  p.write({ [`${WEB}/.claude-src/settings.json`]: json(deny("Read(!.env.local)")) });
  expect(places(p.json("compile"))).toEqual([`deny-lifted ${WEB}/.claude-src/settings.json:4`]);
});

test("the hook for paths above a package tells reading from changing, and deny from ask", () => {
  const rules = { deny: ["Edit(/src/**)", "Read(/a (1)/*.pem)"], ask: ["Read(/notes)"] };
  const p = monorepo({ "settings.json": json({ permissions: rules }) }, {});
  p.run("compile");
  const decision = (tool_name: string, tool_input: object) => {
    const input = JSON.stringify({ tool_name, tool_input, cwd: p.path(WEB) });
    const run = spawnSync(process.execPath, [p.path(`${WEB}/.claude/hooks/agentcc-root-rules.mjs`)], { input });
    expect(run.status).toBe(0);
    return String(run.stdout) && JSON.parse(String(run.stdout)).hookSpecificOutput.permissionDecision;
  };
  expect([
    decision("Write", { file_path: p.path("src/new/a.ts") }),
    decision("Bash", { command: "echo a > ../../src/a.ts" }),
    decision("Bash", { command: "cat '../../a (1)/key.pem'" }),
    decision("Grep", { path: "../../notes" }),
    decision("Read", { file_path: p.path("src/a.ts") }),
    decision("Write", { file_path: p.path(`${WEB}/src/a.ts`) }),
  ]).toEqual(["deny", "deny", "deny", "ask", "", ""]);
});

test("one lock at the root pins every package's sources, and `update` moves it from anywhere", () => {
  const [team, ui] = ["qa", "designer"].map((id) => gitSource({ [`agents/${id}.md`]: prompt(id, "Old.") }));
  const p = monorepo(
    { "config.yaml": `sources: ["${team.url}"]` },
    { "config.yaml": `sources: [{ name: ui, url: "${ui.url}" }]\nagents: [qa, designer]` },
    under(API, { [CONFIG]: "" }),
  );
  expect(p.json("compile").diagnostics).toEqual([]);
  const lock = p.read(LOCK);
  expect([lock.includes(team.first), lock.includes(ui.first), p.exists(`${WEB}/${LOCK}`)]).toEqual([true, true, false]);
  p.runIn(API, "compile");
  p.run("compile", "--output", "elsewhere");
  expect(p.read(LOCK)).toBe(lock);

  const newer = ui.commit({ "agents/designer.md": prompt("designer", "New.", "permissionMode: bypassPermissions\n") });
  const moved = JSON.parse(p.runIn(API, "update", "ui", "--json").stdout);
  expect(moved.sources).toMatchObject([{ to: newer, changes: [{ id: "designer", action: "changed" }] }]);
  expect(moved.diagnostics.map(({ code }) => code)).toEqual(["update-permission"]);
  expect(p.read(LOCK)).toBe(lock.replace(ui.first, newer));
  expect(changed(p.json("compile"))).toEqual([`update ${WEB}/.claude/agents/designer.md`]);
  p.write({ [`${WEB}/${CONFIG}`]: "" });
  p.run("compile");
  expect(p.read(LOCK)).not.toContain(ui.url);
});

test("`--watch` follows the packages, and finds a new one", async () => {
  const p = monorepo({}, { "rules/web.md": "One.\n" });
  p.start("compile", "--watch");
  const shows = (file: string, text: string) => vi.waitFor(() => expect(p.read(file)).toBe(text), 60_000);
  await shows(RULE, "One.\n");
  p.write({ [`${WEB}/.claude-src/rules/web.md`]: "Two.\n" });
  await shows(RULE, "Two.\n");
  p.write({ [`${API}/.claude-src/rules/api.md`]: "Three.\n" });
  await shows(`${API}/.claude/rules/api.md`, "Three.\n");
});

test("a package has the variables of the root's pack, and none of its parts a second time", () => {
  const p = monorepo(
    { "config.yaml": "sources: [{ url: pack, include: all }]" },
    { "rules/web.md.liquid": "Ask {{ vars.owner }}.\n" },
    {
      "pack/.claude-src/config.yaml": "vars: { owner: Platform }",
      "pack/.claude-src/CLAUDE.md": "Be exact.\n",
      "pack/.claude-src/rules/src.md": '---\npaths: ["src/**"]\n---\nFor src.\n',
    },
  );
  expect(p.json("compile").diagnostics).toEqual([]);
  expect([outputs(p), p.read(RULE)]).toEqual([["rules/web.md"], "Ask Platform.\n"]);
  expect(outputs(p, ".")).toEqual(["CLAUDE.md", "rules/src.md"]);
});

test("a package does not loosen the root's set-up in silence", () => {
  const p = monorepo(
    {
      "config.yaml": "overrides: { qa: { disallowedTools: [Bash] } }",
      "agents/qa.md": prompt("qa", "Test."),
      "agents/dev.md": prompt("dev", "Build."),
      "settings.json": json({ sandbox: { enabled: true }, ...deny("Read(/secrets/**)", "Bash(.claude/hooks/a.sh *)") }),
    },
    {
      "config.yaml": "include: { agents: [qa] }\noverrides: { dev: { model: opus } }",
      "settings.json": json({ sandbox: { enabled: false } }),
    },
  );
  const codes = () => p.json("compile").diagnostics.map(({ code, subject }) => `${code} ${subject}`);
  expect(codes()).toEqual(["root-lifted qa", "root-only dev", "root-lifted sandbox.enabled"]);
  expect(read(p, `${WEB}/${SETTINGS}`).permissions.deny).toContain("Bash(../../.claude/hooks/a.sh *)");
  p.write({ [`${WEB}/.claude-src/settings.json`]: json({ disableAllHooks: true }) });
  expect(codes()).toContain("deny-lifted undefined");
});

test("a server of a file that git ignores is not copied into a package without a warning", () => {
  const servers = json({ mcpServers: { db: { command: "node", args: ["server.js"] } } });
  const p = monorepo(
    {},
    { "rules/a.md": "A.\n" },
    { ".gitignore": "/.mcp.json\n", ".mcp.json": servers, "server.js": "" },
  );
  commitAll(p);
  expect(places(p.json("compile"))).toEqual(["copy-not-ignored .mcp.json"]);
});
