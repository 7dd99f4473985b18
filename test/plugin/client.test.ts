import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { agent, CONFIG } from "../support/agents.js";
import { claude, client, probe } from "../support/claude.js";
import { corpus, sampleProject } from "../support/corpus.js";
import { describeWith } from "../support/needs.js";
import { type Project, places, project, repository, scratch, writeFiles } from "../support/project.js";
import { build, commit, EXAMPLE, hook, shop } from "./support.js";

const SLOW = { timeout: 600_000 };

/** Runs `claude plugin …` with the project's home, and expects it to pass. */
function plugin(p: Project, ...args: string[]) {
  const { status, stdout, stderr } = claude(["plugin", ...args], p);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

function validateAndInstall(p: Project, market: string, names: string[]) {
  plugin(p, "validate", "--strict", "marketplace");
  plugin(p, "marketplace", "add", "./marketplace");
  for (const name of names) {
    plugin(p, "validate", "--strict", `marketplace/plugins/${name}`);
    plugin(p, "install", `${name}@${market}`);
  }
  const seen = probe(scratch(), { home: p.home });
  const built = (part: string) =>
    Object.keys(p.files("marketplace/plugins")).flatMap((path) => {
      const match = new RegExp(`^([^/]+)/${part}/([^/]+?)(?:/SKILL)?\\.md$`).exec(path);
      return match ? `${match[1]}:${match[2]}` : [];
    });
  expect(built("agents").length).toBeGreaterThan(0);
  expect(seen.agents).toEqual(expect.arrayContaining(built("agents")));
  expect(seen.commands).toEqual(expect.arrayContaining([...built("skills"), ...built("commands")]));
  return seen;
}

const times = (text: string, part: string) => text.split(part).length - 1;

describeWith(client, "plugins in Claude Code", () => {
  test("every built-in stack validates, installs and loads", SLOW, () => {
    const p = project({ [CONFIG]: "name: stacks\n" });
    const stacks = fs.readdirSync(`${repository}/stacks`);
    for (const stack of stacks) build(p, "--stack", stack, "--strict");
    validateAndInstall(p, "stacks", stacks);
    const seen = probe(scratch(), { home: p.home, hooks: true });
    expect(seen.text).toContain(fs.readFileSync(`${repository}/stacks/nextjs/CLAUDE.md`, "utf8").trim());
  });

  test("an agent gets its preloaded skill once, its dynamic skill by name, and the instructions", SLOW, () => {
    const rules = Array.from({ length: 300 }, (_, index) => `Rule ${index}: ${"keep to it. ".repeat(6)}`.trim());
    const p = shop("", {
      ".claude-src/CLAUDE.md": `Prices are in pence. See .claude/skills/money/SKILL.md.\n\n${rules.join("\n\n")}\n`,
      ".claude-src/skills/loose.md": "---\ndescription: Checks logs. Example: a slow query\n---\nText.\n",
    });
    build(p);
    expect(validateAndInstall(p, "shop", ["shop"]).warnings).toEqual([]);
    const [dir, { home }] = [scratch(), p];

    const calls = [{ name: "Skill", input: { skill: "shop:isbn" } }];
    const { text, system } = probe(dir, { home, hooks: true, agent: "shop:qa", calls });
    expect(["The text of money.", "The text of isbn.", "in pence"].map((part) => times(text, part))).toEqual([1, 1, 1]);
    expect(system.join()).toContain("`shop:isbn`");
    const folder = /relative paths start from (.*)\/\./.exec(text)?.[1];
    expect(fs.existsSync(`${folder}/examples/total.md`)).toBe(true);
    expect(times(probe(dir, { home, agent: "shop:qa", mode: "main" }).text, "The text of money.")).toBe(1);

    const main = probe(dir, { home, hooks: true, prompt: "/shop:check" }).text;
    expect(main).toContain("Have the `shop:qa` agent");
    expect(main).toContain(`CLAUDE_PLUGIN_ROOT is ${p.path("marketplace/plugins/shop")}`);
    expect(rules.filter((rule) => times(main, rule) !== 1)).toEqual([]);
  });

  test("rules, hooks, servers and styles work from a folder with a space in its name", SLOW, () => {
    const p = shop("", {
      ...agent("pinger", { "agent.yaml": "description: Pings\ntools: [mcp__my_db__ping]\n" }),
      ".claude-src/rules/team/tabs.md": "Indent with tabs.\n",
      ".claude-src/rules/all.md": "---\npaths: ['**']\n---\nSpell it colour.\n",
      ".claude-src/output-styles/terse.md": "---\nname: Terse\n---\nUse few words.\n",
      ".claude-src/hooks/refuse.sh": '#!/bin/sh\necho "Refused: $1" >&2\nexit 2\n',
      ".claude-src/hooks/server.mjs": fs.readFileSync(`${repository}/test/support/mcp-server.mjs`),
      ".claude-src/settings.json": JSON.stringify(hook("$CLAUDE_PROJECT_DIR/.claude/hooks/refuse.sh shell")),
      ".claude-src/settings/db.json": JSON.stringify(hook(".claude/hooks/refuse.sh tool", "mcp__(my_db|x)__.*")),
      ".claude-src/mcp.json": JSON.stringify({
        "my.db": { command: process.execPath, args: [".claude/hooks/server.mjs"] },
      }),
    });
    fs.chmodSync(p.path(".claude-src/hooks/refuse.sh"), 0o755);
    build(p, "--strict", "-o", "our plugins");
    expect(p.json("validate", "our plugins", "--strict").diagnostics).toEqual([]);
    plugin(p, "validate", "--strict", "our plugins/plugins/shop");
    plugin(p, "marketplace", "add", "./our plugins");
    plugin(p, "install", "shop@shop");

    const dir = scratch();
    writeFiles(dir, { ".claude/settings.json": '{ "outputStyle": "shop:Terse" }' });
    const options = { home: p.home, hooks: true, servers: true };
    const ping = "mcp__plugin_shop_my_db__ping";
    const calls = [
      { name: "Bash", input: { command: "ls" } },
      { name: ping, input: {} },
    ];
    const once = ["Indent with tabs.", "Spell it colour.", "in pence"];
    const main = probe(dir, { ...options, calls }).text;
    for (const part of [...once, "Use few words.", "Refused: shell", "Refused: tool"])
      expect(times(main, part), part).toBe(1);

    const { text, tools } = probe(dir, { ...options, agent: "shop:pinger" });
    expect(tools).toEqual([ping]);
    expect(once.map((part) => times(text, part))).toEqual([1, 1, 1]);
  });

  test("a style with force-for-plugin applies unasked", SLOW, () => {
    const p = shop("", { ".claude-src/output-styles/terse.md": "---\nforce-for-plugin: true\n---\nUse few words.\n" });
    build(p, "--strict");
    expect(validateAndInstall(p, "shop", ["shop"]).text).toContain("Use few words.");
  });

  test("a plugin's skill with paths is not sent after a matching read, so it cannot carry a rule", SLOW, () => {
    const p = shop("", { ".claude-src/skills/ts.md": "---\ndescription: Types\npaths: [src/**]\n---\nNo enums.\n" });
    build(p);
    const dir = scratch();
    writeFiles(dir, { "src/a.ts": "const read = 1;\n" });
    const calls = [{ name: "Read", input: { file_path: `${dir}/src/a.ts` } }];
    const { text } = probe(dir, { pluginDirs: [p.path("marketplace/plugins/shop")], calls });
    expect(["const read", "No enums."].map((part) => times(text, part))).toEqual([1, 0]);
  });

  test("an edited example reaches users of a git marketplace", SLOW, () => {
    const p = shop();
    const url = "https://git.test/shop.git";
    // The client clones only from a URL, so git is told that this one is a local folder.
    writeFiles(p.home, { ".gitconfig": `[url "${pathToFileURL(p.path("marketplace"))}"]\n\tinsteadOf = ${url}\n` });
    const installed = () => {
      const [{ installPath }] = JSON.parse(plugin(p, "list", "--json"));
      return fs.readFileSync(`${installPath}/skills/money/examples/total.md`, "utf8");
    };
    build(p);
    commit(p, "marketplace");
    plugin(p, "marketplace", "add", url);
    plugin(p, "install", "shop@shop");
    p.write({ [EXAMPLE]: "Second example.\n" });
    build(p);
    commit(p, "marketplace");
    expect(installed()).toBe("First example.\n");
    plugin(p, "marketplace", "update", "shop");
    plugin(p, "update", "shop@shop");
    expect(installed()).toBe("Second example.\n");
  });

  test("a second project uses an installed skill, and its plugin depends on it", SLOW, () => {
    const first = shop();
    build(first);
    plugin(first, "marketplace", "add", "./marketplace");
    plugin(first, "install", "shop@shop");
    const config = "name: till\nstack:\n  clerk: [{ id: 'shop:money', preloaded: true }]\n";
    const second = project({ [CONFIG]: config, ...agent("clerk") }, { HOME: first.home });
    expect(second.json("compile").diagnostics).toEqual([]);
    expect(times(probe(second.dir, { home: first.home, agent: "clerk" }).text, "The text of money.")).toBe(1);

    expect(places(second.json("plugin", "build", "--skill", "shop:money"))).toEqual(["plugin-foreign-skill"]);
    expect(places(second.json("plugin", "build"))).toEqual([`plugin-dependency ${CONFIG}:3`]);
    second.write({ [CONFIG]: `${config}plugin: { dependencies: [shop@shop] }\n` });
    expect(Object.keys(build(second, "--all", "--strict"))).toEqual(["clerk", "till"]);
    expect(JSON.stringify(second.files("marketplace"))).not.toContain("The text of money.");

    // The lock stands in for the plugin on a machine that lacks it.
    second.env.HOME = second.home;
    expect(second.json("plugin", "build", "--all", "--check").ok).toBe(true);

    plugin(second, "validate", "--strict", "marketplace");
    for (const p of [first, second]) plugin(second, "marketplace", "add", p.path("marketplace"));
    plugin(second, "install", "till@till");
    expect(times(probe(scratch(), { home: second.home, agent: "till:clerk" }).text, "The text of money.")).toBe(1);
  });
});

describeWith({ ...client, "the corpus": corpus }, "the sample project as plugins", () => {
  test("every plugin validates, installs and loads", SLOW, () => {
    const p = sampleProject();
    const names = Object.keys(build(p, "--all"));
    expect(names).toHaveLength(1 + 18 + 24);
    validateAndInstall(p, JSON.parse(p.read("marketplace/.claude-plugin/marketplace.json")).name, names);
  });
});
