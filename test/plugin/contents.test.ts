import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { compileAgentPlugin, compileSkillPlugin, compileStackPlugin } from "agentcc";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { agent, CONFIG, skill, split } from "../support/agents.js";
import { places, project } from "../support/project.js";
import { build, commit, EXAMPLE, shop } from "./support.js";

const SHOP = "marketplace/plugins/shop";

test("the project becomes one plugin in a marketplace", () => {
  const p = shop("author: Shop team\nplugin: { license: MIT, keywords: [books], repository: acme/plugins }\n");
  expect(p.run("plugin", "build", "--strict").stdout).toContain("built shop 1.0.0");
  expect(Object.keys(p.files(SHOP))).toEqual([
    ".claude-plugin/plugin.json",
    "README.md",
    "agents/qa.md",
    "commands/check.md",
    "hooks/hooks.json",
    "hooks/instructions.md",
    "skills/isbn/SKILL.md",
    "skills/money/SKILL.md",
    "skills/money/examples/total.md",
  ]);
  expect(JSON.parse(p.read(`${SHOP}/.claude-plugin/plugin.json`))).toMatchObject({
    name: "shop",
    author: { name: "Shop team" },
    license: "MIT",
    keywords: ["books"],
  });
  expect(p.read(`${SHOP}/README.md`)).toContain("marketplace add acme/plugins\nclaude plugin install shop@shop\n");
  expect(p.read(`${SHOP}/agents/qa.md`)).toMatch(/\$\{CLAUDE_PLUGIN_ROOT\}\/skills\/money.*`shop:isbn`.*in pence/s);
  expect(p.exists(".claude")).toBe(false);
  expect(p.json("validate", "marketplace", "--strict").diagnostics).toEqual([]);
});

test("each function of the API builds one plugin, and keeps those built before", async () => {
  const p = shop("", { ".claude-src/skills/isbn/metadata.yaml": "requires: [money]\n" });
  const options = { project: p.dir, output: "out" };
  expect((await compileSkillPlugin("isbn", options)).diagnostics).toEqual([]);
  expect((await compileAgentPlugin("planner", options)).diagnostics).toEqual([]);
  expect((await compileStackPlugin("general", options)).diagnostics).toEqual([]);
  const { plugins } = JSON.parse(p.read("out/.claude-plugin/marketplace.json"));
  expect(plugins.map(({ name }) => name)).toEqual(["general", "isbn", "planner"]);
  expect(fs.readdirSync(p.path("out/plugins/isbn/skills"))).toEqual(["isbn", "money"]);
  expect(Object.keys(p.files("out/plugins/general")).join()).toMatch(/agents\/planner.md.*commands\/fix-bug.md/);
  expect(JSON.stringify(p.files("out/plugins/general"))).not.toMatch(/pence|general:qa|general:money/);
  expect(places(await compileSkillPlugin("mony", options))).toEqual(["unknown-skill"]);
});

test.each([
  ["Run .claude/skills/money/go.sh.", "Run ${CLAUDE_PLUGIN_ROOT}/skills/money/go.sh."],
  ["See @./.claude/skills/money.", "See @${CLAUDE_PLUGIN_ROOT}/skills/money."],
  ['`"$CLAUDE_PROJECT_DIR"/.claude/skills/money/x`', '`"${CLAUDE_PLUGIN_ROOT}"/skills/money/x`'],
  ['`"${CLAUDE_PROJECT_DIR}/.claude/skills/money/x"`', '`"${CLAUDE_PLUGIN_ROOT}/skills/money/x"`'],
  ["Ask the qa agent, or @agent-qa.", "Ask the shop:qa agent, or @agent-shop:qa."],
  ["Use the `qa` and `other` subagents.", "Use the `shop:qa` and `other` subagents."],
  ['subagent_type="qa", skill: "isbn"', 'subagent_type="shop:qa", skill: "shop:isbn"'],
  ["Load the `money` skill, or skill `isbn`.", "Load the `shop:money` skill, or skill `shop:isbn`."],
  ["~/.claude/skills/money, a/.claude/skills/money, .claude/skills/money-x", undefined],
  ['The `qa` branch, the qa-lead agent, a money skill, subagent_type="qa:other"', undefined],
])("in a command, %s", (text, changed) => {
  const head = "---\n# A note\ndescription: Go\n---\n";
  const p = shop("", { ".claude-src/commands/go.md": head + text, ".claude-src/skills/money/go.sh": "" });
  build(p, "--strict");
  expect(p.read(`${SHOP}/commands/go.md`)).toBe(head + (changed ?? text));
});

test("frontmatter is relocated as data, and stays valid", () => {
  const fields = "agent: qa\nallowed-tools: [Bash(.claude/skills/money/go.sh *), Skill(isbn)]";
  const p = shop("", { ".claude-src/skills/fork.md": `---\n${fields}\n---\n# Forks: once\n` });
  build(p);
  expect(split(p.read(`${SHOP}/skills/fork/SKILL.md`)).fields).toEqual({
    agent: "shop:qa",
    "allowed-tools": ["Bash(${CLAUDE_PLUGIN_ROOT}/skills/money/go.sh *)", "Skill(shop:isbn)"],
    description: "Forks: once",
  });
});

test("what a plugin will lose is reported at its source", () => {
  const p = shop("", {
    ...agent("qa", {
      "agent.yaml": "description: Tests\npermissionMode: plan\ninitialPrompt: Go\nmcpServers: [db]\nhooks: {}\n",
      "workflow.md": "Test.\nRead .claude/skills/react/SKILL.md.\n",
    }),
    [EXAMPLE]: "Run .claude/skills/money/go.sh\n",
  });
  expect(places(p.json("plugin", "build"))).toEqual([
    ...[2, 3, 4, 5].map((line) => `plugin-field-lost .claude-src/agents/qa/agent.yaml:${line}`),
    "plugin-path .claude-src/agents/qa/workflow.md:2",
    `plugin-path ${EXAMPLE}:1`,
  ]);
  expect(Object.keys(split(p.read(`${SHOP}/agents/qa.md`)).fields)).toEqual(["name", "description"]);
});

test("licences travel with what they cover", () => {
  const team = project({ LICENSE: "Team", ...skill("a", "A.", "src/skills"), "src/skills/NOTICE.txt": "Notice" });
  commit(team);
  const p = project({
    [CONFIG]: `name: shop\nskills: [a, react]\nsources: [{ name: team, url: "${pathToFileURL(team.path(".git"))}" }]\n`,
    LICENSE: "Ours",
    ".claude-src/licenses/imported/LICENSE": "Imported",
    ...skill("b"),
    ".claude-src/skills/b/LICENSE.txt": "Its own",
    ".claude-src/agents/license-engineer.md": "---\ndescription: Checks licences.\n---\nCheck.\n",
  });
  build(p, "--all");
  const licences = (name: string) =>
    Object.keys(p.files(`marketplace/plugins/${name}`)).filter((path) => /LICENSE|NOTICE/.test(path));
  expect(licences("a")).toEqual(["LICENSE", "licenses/team/LICENSE", "licenses/team/src/skills/NOTICE.txt"]);
  expect(licences("b")).toEqual(["LICENSE", "licenses/imported/LICENSE", "skills/b/LICENSE.txt"]);
  expect(licences("react")).toEqual(["LICENSE", "licenses/agentcc/LICENSE"]);
  expect(p.exists(`${SHOP}/licenses/project`)).toBe(false);
  expect(p.read(`${SHOP}/licenses/team/LICENSE`)).toBe("Team");
  expect(p.read(".claude-src/lock.yaml")).toContain("commit");
});

test("an archive holds the plugin, is the same in any time zone, and goes when it is stale", () => {
  const image = Buffer.from([0x89, 0, 13, 10]);
  const [p, q] = ["Asia/Tokyo", "America/Denver"].map((zone) => {
    const copy = shop("", { ".claude-src/skills/money/a.png": image });
    copy.env.TZ = zone;
    build(copy, "--zip");
    return copy;
  });
  const path = "marketplace/archives/shop-1.0.0.zip";
  const bytes = fs.readFileSync(p.path(path));
  expect(fs.readFileSync(q.path(path))).toEqual(bytes);
  const entries = unzipSync(bytes);
  expect(Object.keys(entries).sort()).toEqual(Object.keys(p.files(SHOP)).sort());
  expect(Buffer.from(entries["skills/money/a.png"])).toEqual(image);

  expect(p.run("plugin", "build", "--check").status).toBe(0);
  p.write({ [EXAMPLE]: "Changed.\n" });
  build(p);
  expect(p.exists(path)).toBe(false);
});

test.each([
  ["plugin-name-refused", "name: claude-tools\n", {}, []],
  ["plugin-name-refused", "name: 書店\nplugin: { marketplace: ok }\n", {}, []],
  ["plugin-name-refused", "name: agent-skills\n", {}, []],
  ["plugin-name-refused", "plugin: { marketplace: My Market }\n", {}, []],
  ["plugin-name-taken", "name: shop\n", skill("qa"), ["--all"]],
  ["plugin-name-taken", "name: QA\n", {}, ["--all"]],
  ["plugin-empty", "agents: []\n", {}, []],
  ["invalid-value", "plugin: { version: v1 }\n", {}, []],
  ["invalid-value", "plugin: { homepage: example }\n", {}, []],
  ["invalid-value", "plugin: { repository: 'a/b; c' }\n", {}, []],
  ["plugin-foreign-files", "", { "marketplace/notes.txt": "Mine" }, []],
  ["plugin-foreign-files", "", { "marketplace/.claude-plugin/marketplace.json": "{}" }, []],
  ["bad-output", "", {}, ["-o", ".claude"]],
  ["unknown-agent", "", {}, ["--agent", "nobody"]],
  ["unknown-stack", "", {}, ["--stack", "none"]],
])("%s, with nothing written: %j %j", (code, config, files, args) => {
  const p = project({ [CONFIG]: config, ...agent("qa"), ...files });
  const written = () => Object.entries(p.files()).filter(([path]) => !path.startsWith(".agentcc/"));
  const before = written();
  const result = p.json("plugin", "build", ...args);
  expect([result.status, result.diagnostics.map((entry) => entry.code)]).toEqual([1, [code]]);
  expect(written()).toEqual(before);
});

test("a repository of its own keeps its files, but none may hide in a plugin", () => {
  const p = shop("", { "marketplace/README.md": "Ours.", "marketplace/.github/ci.yml": "" });
  commit(p, "marketplace");
  build(p);
  p.write({ "marketplace/notes.txt": "Mine" });
  build(p, "--skill", "isbn");
  expect(p.read("marketplace/README.md")).toBe("Ours.");
  p.write({ [`${SHOP}/agents/extra.md`]: "By hand", ...agent("isbn") });
  expect(places(p.json("plugin", "build"))).toEqual([`plugin-foreign-files ${SHOP}/agents/extra.md`]);
  expect(p.json("plugin", "build", "--agent", "isbn").diagnostics).toMatchObject([{ code: "plugin-name-taken" }]);
});

test("a built-in stack can be packaged in a folder that is no project", () => {
  const p = project();
  expect(p.json("plugin", "build", "--stack", "general")).toMatchObject({ ok: true, plugins: [{ name: "general" }] });
  expect(p.exists(".claude-src")).toBe(false);
  expect(places(p.json("plugin", "build"))).toEqual(["no-project"]);
});
