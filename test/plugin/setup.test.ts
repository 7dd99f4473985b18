import fs from "node:fs";
import { expect, test } from "vitest";
import { agent, CONFIG, split } from "../support/agents.js";
import { type Files, places, project } from "../support/project.js";
import { build, commit, git, hook, shop } from "./support.js";

const SHOP = "marketplace/plugins/shop";
const SETTINGS = ".claude-src/settings.json";
const SERVERS = ".claude-src/mcp.json";
const ROOT = "${CLAUDE_PLUGIN_ROOT}";
const GUARD = { ".claude-src/hooks/guard.sh": "exit 2\n" };
const json = (value: unknown) => JSON.stringify(value, null, 2);
const servers = (mcpServers: object) => ({ [SERVERS]: json({ mcpServers }) });
const DB = servers({ db: { command: "db-server" }, "my.mail": { type: "http", url: "https://mail.test/mcp" } });

function built(files: Files, ...args: string[]) {
  const p = shop("", files);
  build(p, "--strict", ...args);
  return { p, hooks: JSON.parse(p.read(`${SHOP}/hooks/hooks.json`)).hooks };
}

test("a plugin carries hooks, scripts, servers, styles and rules, and its README lists them", () => {
  const p = shop("", {
    ...GUARD,
    ".claude-src/hooks/db.mjs": "",
    [SETTINGS]: json({
      hooks: { ...hook(".claude/hooks/guard.sh").hooks, ...hook("echo `date`", "startup", "SessionStart").hooks },
    }),
    ...servers({ db: { command: "node", args: ["./.claude/hooks/db.mjs"] } }),
    ".claude-src/output-styles/terse.md": "---\nname: Terse\ndescription: Few words\n---\nAsk the qa agent.\n",
    ".claude-src/rules/team/tabs.md": "---\ndescription: Indents\n---\n\nUse tabs.\n",
  });
  fs.chmodSync(p.path(".claude-src/hooks/guard.sh"), 0o755);
  build(p, "--strict", "--zip");
  const { hooks } = JSON.parse(p.read(`${SHOP}/hooks/hooks.json`));
  expect(hooks.PreToolUse).toEqual(hook(`"${ROOT}"/hooks/guard.sh`).hooks.PreToolUse);
  expect(hooks.SessionStart.map((group) => group.hooks[0].command)).toEqual([
    `cat "${ROOT}/hooks/rules/team/tabs.md"`,
    "echo `date`",
    `cat "${ROOT}/hooks/instructions.md"`,
  ]);
  expect(JSON.parse(p.read(`${SHOP}/.mcp.json`))).toEqual({
    mcpServers: { db: { command: "node", args: [`${ROOT}/hooks/db.mjs`] } },
  });
  expect(p.read(`${SHOP}/hooks/rules/team/tabs.md`)).toBe("Use tabs.\n");
  expect(p.read(`${SHOP}/agents/qa.md`)).toContain("Prices are in pence.\n\nUse tabs.\n</project_instructions>");
  expect(p.read(`${SHOP}/output-styles/terse.md`)).toContain("Ask the shop:qa agent.");
  expect(["guard.sh", "db.mjs"].map((name) => fs.statSync(p.path(`${SHOP}/hooks/${name}`)).mode & 0o777)).toEqual([
    0o755, 0o644,
  ]);
  // In the archive's directory, a file's mode stands six bytes before its name.
  const zip = fs.readFileSync(p.path("marketplace/archives/shop-1.0.0.zip"));
  expect(zip.readUInt16LE(zip.lastIndexOf("hooks/guard.sh") - 6)).toBe(0o100755);

  const readme = p.read(`${SHOP}/README.md`);
  for (const line of [
    `- \`PreToolUse\` for \`Bash\`: runs \`"${ROOT}"/hooks/guard.sh\``,
    "- `SessionStart` for `startup`: runs `` echo `date` ``",
    `- \`db\`: runs \`node ${ROOT}/hooks/db.mjs\``,
    "- `shop:Terse`: Few words",
    "- `hooks/rules/team/tabs.md`",
  ])
    expect(readme.split("\n")).toContain(line);
  expect(p.json("validate", "marketplace", "--strict").diagnostics).toEqual([]);

  for (const path of [SETTINGS, SERVERS, ".claude-src/hooks", ".claude-src/rules"]) p.remove(path);
  expect(build(p)).toEqual({ shop: "1.0.1" });
  expect(Object.keys(p.files(SHOP)).filter((path) => /hooks|mcp/.test(path))).toEqual([
    "hooks/hooks.json",
    "hooks/instructions.md",
  ]);
});

test.each([
  ['sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh', `sh "${ROOT}"/hooks/guard.sh`],
  ["sh $CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh", `sh "${ROOT}"/hooks/guard.sh`],
  ['sh "${CLAUDE_PROJECT_DIR}/.claude/hooks/guard.sh"', `sh "${ROOT}/hooks/guard.sh"`],
  [`sh ${ROOT}/hooks/guard.sh`, `sh "${ROOT}"/hooks/guard.sh`],
  ["cat .claude/skills/money/SKILL.md", `cat "${ROOT}"/skills/money/SKILL.md`],
  ["date >> .claude/hooks/calls.log", undefined],
])("the hook command %s", (command, moved) => {
  const { hooks } = built({ ...GUARD, [SETTINGS]: json(hook(command)) });
  expect(hooks.PreToolUse[0].hooks[0].command).toBe(moved ?? command);
});

test("a hook with no shell gets no quotes, and a path that it watches stays", () => {
  const given = { type: "command", if: "Edit(.claude/hooks/**)", command: "sh", args: [".claude/hooks/guard.sh"] };
  const { hooks } = built({ ...GUARD, [SETTINGS]: json({ hooks: { PreToolUse: [{ hooks: [given] }] } }) });
  expect(hooks.PreToolUse).toEqual([{ hooks: [{ ...given, args: [`${ROOT}/hooks/guard.sh`] }] }]);
});

test.each([
  ["mcp__db__query|mcp__dbx__query", "mcp__plugin_shop_db__query|mcp__dbx__query"],
  ["mcp__my_mail__.*", "mcp__plugin_shop_my_mail__.*"],
  ["mcp__(db|other)__drop", "mcp__(?:plugin_shop_)?(db|other)__drop"],
  ["mcp__my.*", "mcp__(?:plugin_shop_)?my.*"],
  ["mcp__.*__drop", undefined],
  ["mcp__other__.*", undefined],
])("the matcher %s", (matcher, renamed) => {
  const { hooks } = built({ ...DB, [SETTINGS]: json(hook("true", matcher)) });
  expect(hooks.PreToolUse[0].matcher).toBe(renamed ?? matcher);
});

test("prompts name the plugin's tools and scripts, also after a build that had no server", () => {
  const head = "description: Go\nallowed-tools: mcp__db, mcp__other__x\nhooks:\n  Stop:\n    - hooks:\n";
  const hooks =
    "        - { type: command, command: sh .claude/hooks/guard.sh }\n        - { type: mcp_tool, server: db, tool: log }";
  const p = shop("", {
    ...GUARD,
    ...agent("qa", { "agent.yaml": "description: Tests\ntools: [Skill, mcp__db__query]\n" }),
    ".claude-src/skills/go.md": `---\n${head}${hooks}\n---\nCall mcp__db__query, and run .claude/hooks/guard.sh.\n`,
  });
  build(p);
  p.write(DB);
  build(p, "--strict");
  expect(String(split(p.read(`${SHOP}/agents/qa.md`)).fields.tools)).toContain("mcp__plugin_shop_db__query");
  const text = p.read(`${SHOP}/skills/go/SKILL.md`);
  expect(text).toContain(`Call mcp__plugin_shop_db__query, and run ${ROOT}/hooks/guard.sh.`);
  expect(split(text).fields).toMatchObject({
    "allowed-tools": "mcp__plugin_shop_db, mcp__other__x",
    hooks: { Stop: [{ hooks: [{ command: `sh "${ROOT}"/hooks/guard.sh` }, { server: "plugin:shop:db" }] }] },
  });
});

test("one warning names the settings that stay behind", () => {
  const p = shop("", {
    [SETTINGS]: json({ env: { API_TOKEN: "hunter2hunter2" }, outputStyle: "terse", ...hook("true") }),
    ".claude-src/settings/safe.json": json({ permissions: { allow: ["Bash(ls)"], deny: ["Read(.env)"] } }),
    ".claude-src/output-styles/terse.md": "Few words.\n",
  });
  const result = p.json("plugin", "build");
  expect(places(result)).toEqual(["plugin-settings-lost .claude-src/settings/safe.json:7"]);
  expect(result.diagnostics[0]).toMatchObject({
    message: expect.stringContaining(
      "lacks `permissions.allow`, `permissions.deny`, `env`, `outputStyle`. The deny rules are not enforced",
    ),
    help: expect.stringContaining('"shop:terse"'),
  });
  expect(JSON.stringify(p.files("marketplace"))).not.toMatch(/hunter2|force-for-plugin/);

  p.remove(".claude-src/settings");
  p.write({
    [SETTINGS]: json({ outputStyle: "terse" }),
    ".claude-src/output-styles/terse.md": "---\nforce-for-plugin: true\n---\nFew words.\n",
  });
  build(p, "--strict");
  expect(p.read(`${SHOP}/README.md`)).toContain("replaces your own");
});

test("what will not work once installed is reported at its source", () => {
  const p = shop("", {
    ".claude-src/rules/ts.md": "---\npaths: [src/**]\n---\nNo enums.\n",
    ".claude-src/output-styles/terse.md": "See .claude/skills/money/SKILL.md.\n",
    ".claude-src/hooks/lib.sh": "",
    ".claude-src/hooks/guard.sh":
      "# .claude/hooks/guard.sh\n. .claude/hooks/lib.sh\ngrep mcp__db__drop >> .claude/calls.log\n",
    "scripts/lint.sh": "",
    [SETTINGS]: json(hook('sh "$CLAUDE_PROJECT_DIR"/scripts/lint.sh && sh .claude/hooks/gone.sh')),
    ...servers({ db: { command: "node", args: ["dist/server.js"] } }),
  });
  const result = p.json("plugin", "build");
  expect(places(result).sort()).toEqual([
    `dead-reference ${SERVERS}:3`,
    `dead-reference ${SETTINGS}:9`,
    `dead-reference ${SETTINGS}:9`,
    "plugin-path .claude-src/hooks/guard.sh:2",
    "plugin-path .claude-src/output-styles/terse.md:1",
    "plugin-rule-lost .claude-src/rules/ts.md:2",
    "plugin-tool-name .claude-src/hooks/guard.sh:3",
  ]);
  expect(result.ok).toBe(true);
  expect(JSON.stringify(p.files("marketplace"))).not.toContain("No enums.");
});

test.each([
  ["plugin-literal-secret", servers({ db: { command: "db", env: { DB_PASSWORD: "hunter2hunter2" } } })],
  ["plugin-literal-secret", { [SETTINGS]: json(hook("notify --token=hunter2hunter2")) }],
  ["plugin-file-taken", { ".claude-src/hooks/instructions.md": "Mine.\n" }],
  ["invalid-hook", { [SETTINGS]: json({ hooks: { PreToolUse: [{ hooks: [{ type: "command" }] }] } }) }],
])("%s stops the build", (code, files) => {
  const p = shop("", files);
  const result = p.json("plugin", "build");
  expect([result.status, result.diagnostics.map((entry) => entry.code)]).toEqual([1, [code]]);
  expect(p.run("plugin", "build").stderr).not.toContain("hunter2");
  expect(p.exists("marketplace")).toBe(false);
});

test("what is private to this clone is not packaged", () => {
  const p = shop("", {
    ".gitignore": "mine.*\nmcp.json\nnode_modules\n",
    ...GUARD,
    ...servers({ db: { command: "sh", args: [".claude/tools/db.sh"], env: { DB_PASSWORD: "PRIVATE-PRIVATE" } } }),
    ".claude-src/tools/db.sh": "PRIVATE",
    ".claude-src/settings/mine.json": json(hook("echo PRIVATE")),
    ".claude-src/settings/secrets.json": json(hook("sh .claude/hooks/guard.sh")),
    ".claude-src/rules/mine.md": "PRIVATE",
    ".claude-src/output-styles/mine.md": "PRIVATE",
    ".claude-src/hooks/mine.sh": "PRIVATE",
    ".claude-src/hooks/node_modules/a/index.js": "PRIVATE",
  });
  commit(p);
  p.write({ ".claude-src/hooks/.env": "PRIVATE", ".claude-src/hooks/credentials.json": "PRIVATE" });
  const { diagnostics } = p.json("plugin", "build");
  expect(diagnostics.map(({ code }) => code).sort()).toEqual(["plugin-ignored-file", "plugin-secret-file"]);
  expect(JSON.stringify(p.files("marketplace"))).not.toContain("PRIVATE");
  expect(p.read(`${SHOP}/hooks/hooks.json`)).toContain("guard.sh");

  git(p, ".", "add", "-f", ".claude-src/hooks/mine.sh");
  build(p);
  expect(p.read(`${SHOP}/hooks/mine.sh`)).toBe("PRIVATE");
});

test("a rule that ignores all the sources hides none of them", () => {
  const p = shop("", { ".gitignore": ".claude-src/\n", ...GUARD, ...DB });
  commit(p);
  build(p, "--strict");
  expect([p.exists(`${SHOP}/hooks/guard.sh`), p.exists(`${SHOP}/.mcp.json`)]).toEqual([true, true]);
});

test("a stack's plugin has the stack's set-up, with its licence, and none of the project's", () => {
  const p = project({
    [CONFIG]: "name: shop\nsources: [./team]\n",
    ...GUARD,
    [SETTINGS]: json(hook("echo OURS")),
    ".claude-src/rules/ours.md": "OURS\n",
    "team/LICENSE": "Team",
    "team/README.md": "About the team.",
    "team/stacks/safe/stack.yaml":
      "settings: [audit, guard-generated]\nmcp: [db]\nrules: [tabs]\noutputStyles: [terse]\n",
    "team/settings/audit.json": json(hook(`sh ${ROOT}/scripts/audit.sh`)),
    "team/scripts/audit.sh": "",
    "team/.mcp.json": json({ db: { command: "db-server" } }),
    "team/rules/tabs.md": "Use tabs.\n",
    "team/output-styles/terse.md": "Few words.\n",
  });
  build(p, "--stack", "safe", "--strict");
  expect(Object.keys(p.files("marketplace/plugins/safe"))).toEqual([
    ".claude-plugin/plugin.json",
    ".mcp.json",
    "README.md",
    "hooks/guard-generated.mjs",
    "hooks/hooks.json",
    "hooks/rules/tabs.md",
    "licenses/agentcc/LICENSE",
    "licenses/team/LICENSE",
    "output-styles/terse.md",
    "scripts/audit.sh",
  ]);
  expect(JSON.stringify(p.files("marketplace"))).not.toContain("OURS");
});
