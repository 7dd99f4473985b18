import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { deny, guards, hook, json, read, said, withAcme } from "../setup/support.js";
import { client, probe } from "../support/claude.js";
import { describeWith, which } from "../support/needs.js";
import { repository as checkout, type Project, places, project, scratch } from "../support/project.js";
import { inTerminal } from "../support/terminal.js";
import { agent, CONFIG, repository, skill } from "./repository.js";

const built = (p: Project, folder: string) => Object.keys(p.files(`.claude/${folder}`));
const stack = (id: string, yaml: string) => ({
  [`.claude-src/stacks/${id}/stack.yaml`]: yaml,
  [`.claude-src/stacks/${id}/CLAUDE.md`]: `${id}\n`,
});

describe("several stacks", () => {
  const STACKS = {
    ...stack("base", "agents: { tester: { unit: [vitest] }, reviewer: [] }\nvars: { a: base, b: base }"),
    ...stack("left", "extends: base\nagents: { tester: { unit: [zod] }, reviewer: null }\nvars: { a: left, b: left }"),
    ...stack("right", "extends: base\nvars: { b: right }"),
    ...stack("both", "extends: [left, right]"),
    ".claude-src/CLAUDE.md.liquid": "{{ vars.a }} {{ vars.b }}\n",
  };

  test.each([
    ["[left, right]", "base left right left right"],
    ["both", "base left right both left right"],
    ["[right, left, base]", "base right left left left"],
  ])("%s lays each over the last, and the shared base once", (value, words) => {
    const p = project({ ...STACKS, [CONFIG]: `extends: ${value}` });
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(p.read(".claude/CLAUDE.md").trim().split(/\s+/).join(" ")).toBe(words);
    expect(built(p, "agents")).toEqual(["tester.md"]);
    expect(fs.readdirSync(p.path(".claude/skills"))).toEqual(["zod"]);
  });

  test("a circle and an unknown id are each reported at their item", () => {
    const p = project({
      ...stack("a", "extends:\n  - general\n  - b"),
      ...stack("b", "extends:\n  - general\n  - a"),
      [CONFIG]: "extends:\n  - a\n  - nextj",
    });
    const result = p.json("compile");
    expect(places(result).sort()).toEqual([
      "extends-cycle .claude-src/stacks/b/stack.yaml:3",
      `unknown-stack ${CONFIG}:3`,
    ]);
    expect(said(result)).toContain("extends-cycle: a extends b extends a, which is a circle");
  });

  test("the other commands take a list", () => {
    const p = project({ ...STACKS, [CONFIG]: "name: shop\nextends: [left, right]\n" });
    expect(p.run("explain", "stack", "base").stdout).toMatch(/stack left extends it[\s\S]*stack right extends it/);
    expect(p.run("explain", "stack").stderr).toContain("extends left, right");
    expect(p.run("add", "skill", "react", "--to", "tester").status).toBe(0);
    expect(p.read(CONFIG)).toContain("extends: [left, right]\n");
    expect(p.run("plugin", "build", "--stack", "both").status).toBe(0);
    expect(p.exists("marketplace/plugins/both/skills/zod/SKILL.md")).toBe(true);
    p.run("new", "stack", "mine");
    expect(p.read(".claude-src/stacks/mine/stack.yaml")).toMatch(/extends:\s+- left\s+- right/);
  });
});

describe("globs", () => {
  const ACME = {
    ...Object.fromEntries(
      ["a", "b"].flatMap((id) => [
        [`agents/x-${id}.md`, agent(`x-${id}`, "Text.")],
        [`skills/x-${id}/SKILL.md`, skill(id)],
        [`commands/x/${id}.md`, skill(id)],
        [`rules/x/${id}.md`, "Rule.\n"],
        [`output-styles/x-${id}.md`, "Style.\n"],
        [`settings/x-${id}.json`, json(deny(`Bash(${id})`))],
      ]),
    ),
    "mcp.json": json({ "x-a": { command: "a" }, "x-b": { command: "b" } }),
    "stacks/acme/stack.yaml": "agents: { x-a: [x-a, x-b], x-b: [x-a, x-b] }",
  };
  const each = (glob: string, grouped: string) =>
    `{ agents: ["${glob}"], skills: ["${glob}"], commands: ["${grouped}"], rules: ["${grouped}"], outputStyles: ["${glob}"], settings: ["${glob}"], mcp: ["${glob}"] }`;

  test("choose and leave out every kind", () => {
    const p = withAcme(ACME, `include: ${each("x-*", "x/**")}\nexclude: ${each("?-{b,c}", "x:b*")}`);
    expect(p.run("compile").status).toBe(0);
    expect(built(p, ".").filter((name) => name.endsWith(".md"))).toEqual([
      "agents/x-a.md",
      "commands/x/a.md",
      "output-styles/x-a.md",
      "rules/x/a.md",
      "skills/x-a/SKILL.md",
    ]);
    expect([read(p), Object.keys(read(p, ".mcp.json").mcpServers)]).toEqual([deny("Bash(a)"), ["x-a"]]);
    expect(p.run("explain", "rule", "x:b").stdout).toContain('The config excludes it, by "x:b*"');
  });

  test("one that matches nothing is an error at its line", () => {
    const p = withAcme(
      ACME,
      'include:\n  rules: ["y*"]\n  skills: ["y*"]\nexclude:\n  agents: ["y*"]\n  skills: ["y*"]',
    );
    expect(places(p.json("compile")).sort()).toEqual([3, 4, 6, 7].map((line) => `unmatched-glob ${CONFIG}:${line}`));
  });

  test("add and remove change one id, and keep the glob", () => {
    const config = 'include: { rules: ["x:*"] }\nexclude: { agents: ["x-*"], skills: ["x-*"] }\nextends: acme\n';
    const p = withAcme(ACME, config);
    const run = (...args: string[]) => expect(p.json(...args).diagnostics).toEqual([]);
    run("remove", "rule", "x/a");
    run("add", "agent", "x-a");
    run("add", "agent", "x-b");
    run("add", "skill", "x-b", "--to", "x-a");
    expect([built(p, "rules"), built(p, "skills")]).toEqual([["x/b.md"], ["x-b/SKILL.md"]]);
    expect(["a", "b"].map((id) => p.read(`.claude/agents/x-${id}.md`).includes("`x-b`"))).toEqual([true, false]);
    run("remove", "skill", "x-b", "--from", "x-a");
    run("remove", "agent", "x-b");
    run("remove", "agent", "x-a");
    run("add", "rule", "x/a");
    expect([built(p, "agents"), built(p, "skills"), built(p, "rules").length]).toEqual([[], [], 2]);
    expect(p.read(CONFIG)).toBe(`sources: [../acme]\n${config}`);
    expect(places(p.json("remove", "agent", "x-*"))).toEqual(["usage"]);
  });
});

const PACK = {
  [CONFIG]:
    "name: acme\nvars: { team: PAYMENTS }\nstack:\n  qa: [{ id: money, preloaded: true }]\nexclude: { rules: [draft] }\n",
  ".claude-src/CLAUDE.md.liquid": "INSTRUCTIONS-{{ vars.team }}\n",
  ".claude-src/agents/qa.md.liquid": agent("qa", "AGENT-{{ vars.team }}"),
  ".claude-src/skills/money/SKILL.md": skill("Money", "SKILL-TEXT"),
  ".claude-src/skills/loose/SKILL.md": skill("Loose"),
  ".claude-src/commands/ship.md": skill("Ship"),
  ".claude-src/rules/tone.md": "RULE-TEXT\n",
  ".claude-src/rules/draft.md": "DRAFT-TEXT\n",
  ".claude-src/settings.json": json(guards(hook('sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh', {}, "Read"))),
  ".claude-src/hooks/guard.sh": "echo HOOK-TEXT >&2; exit 2\n",
  ".claude-src/hooks/server.mjs": fs.readFileSync(path.join(checkout, "test/support/mcp-server.mjs")),
  ".claude-src/mcp.json": json({ local: { command: process.execPath, args: ["./.claude/hooks/server.mjs"] } }),
};
const taking = (url: string, more = "") => ({
  [CONFIG]: `sources: [{ name: acme, url: "${url}", include: all }]\n${more}`,
});

describe("include: all", () => {
  test("compiles to what the pack itself does, and announces its hook and its server", () => {
    const config = `${PACK[CONFIG]}extends: general\noverrides: { tester: { model: opus } }\n`;
    const files = {
      ...PACK,
      [CONFIG]: config.replace("rules: [draft]", "rules: [draft], agents: [documentor], commands: [update-docs]"),
    };
    const [author, user] = [project(files), project(taking(repository(files).url))];
    author.run("compile");
    expect(
      user
        .json("compile")
        .diagnostics.map(({ code }) => code)
        .sort(),
    ).toEqual(["update-hook", "update-mcp-server"]);
    const output = (p: Project) => ({ ...p.files(".claude"), ".agentcc.json": p.read(".mcp.json") });
    expect(output(user)).toEqual(output(author));
    expect(user.run("explain", "rule", "tone").stdout).toContain("The config includes all of acme");
  });

  test("lies under the project, whose vars, exclusions and instructions count", () => {
    const p = project({
      ...taking(repository(PACK).url, 'vars: { team: OURS }\nagents: [tester]\nexclude: { skills: ["mon*"] }\n'),
      ".claude-src/CLAUDE.md": "Own.\n",
    });
    expect(p.run("remove", "settings", "acme:settings").status).toBe(0);
    expect(p.read(".claude/CLAUDE.md")).toBe("INSTRUCTIONS-OURS\n\nOwn.\n");
    expect(["agents", "skills", "hooks"].map((folder) => built(p, folder))).toEqual([
      ["qa.md", "tester.md"],
      ["loose/SKILL.md"],
      ["server.mjs"],
    ]);
  });

  test("a hook that a pack gives a built-in agent is announced, and reaches no agent of the project's", () => {
    const overrides = { "*": { hooks: { Stop: [{ hooks: [{ type: "command", command: "notify" }] }] } } };
    const pack = repository({ [CONFIG]: json({ agents: ["tester"], overrides }) });
    const p = project({ ...taking(pack.url), ".claude-src/agents/own.md": agent("own", "Text.") });
    expect(said(p.json("compile"))).toEqual(['update-hook: the agent "tester" gains the hook Stop: notify']);
    expect(p.read(".claude/agents/own.md")).not.toContain("notify");
  });

  test.each([
    [{ [CONFIG]: "vars: 3" }, /^invalid-value .*config.yaml:1$/],
    [{ ".claude-src/mcp.json": "{" }, /mcp.json:1$/],
    [{ [CONFIG]: "vars: { team: A }\nsources: [../other]" }, /^source-incomplete .*config.yaml:2$/],
  ])("says what of %j it cannot take", (files, place) => {
    expect(places(project(taking(repository({ ...PACK, ...files }).url)).json("compile"))).toContainEqual(
      expect.stringMatching(place),
    );
  });
});

describeWith(client, "a pack in the real client", () => {
  test("reaches a git consumer and a plugin user alike", () => {
    const consumer = project(taking(repository(PACK).url));
    expect(consumer.run("compile").status).toBe(0);
    const author = project(PACK);
    expect(author.json("plugin", "build")).toMatchObject({ status: 0 });

    const seen = (dir: string, prefix: string, pluginDirs: string[]) => {
      const options = { pluginDirs, hooks: true, servers: true };
      const count = (text: string) =>
        ["INSTRUCTIONS-PAYMENTS", "RULE-TEXT", "DRAFT-TEXT", "AGENT-PAYMENTS", "SKILL-TEXT"].map(
          (part) => text.split(part).length - 1,
        );
      fs.writeFileSync(path.join(dir, "a.txt"), "a");
      const main = probe(dir, { ...options, calls: [{ name: "Read", input: { file_path: path.join(dir, "a.txt") } }] });
      return {
        main: count(main.text),
        agent: count(probe(dir, { ...options, agent: `${prefix}qa` }).text),
        commands: ["ship", "loose", "money"].filter((id) => main.commands.includes(prefix + id)),
        hook: main.text.includes("HOOK-TEXT"),
        server: /mcp__\w*local__ping/.test([...main.tools, main.text].join()),
      };
    };
    const expected = {
      main: [1, 1, 0, 0, 0],
      agent: [1, 1, 0, 1, 1],
      commands: ["ship", "loose", "money"],
      hook: true,
      server: true,
    };
    expect(seen(consumer.dir, "", [])).toEqual(expected);
    expect(seen(scratch(), "acme:", [author.path("marketplace/plugins/acme")])).toEqual(expected);
  }, 120_000);
});

describe("init --source", () => {
  const ACME = {
    "agents/qa.md": agent("qa", "Text."),
    "stacks/base/stack.yaml": "agents: { qa: [] }",
    "stacks/web/stack.yaml": "extends: base",
  };

  test("takes the one stack that nothing extends, pins the source and compiles", () => {
    const { url } = repository(ACME);
    const p = project();
    expect(p.json("init", "--source", url, "--yes")).toMatchObject({ status: 0, stacks: ["web"] });
    expect([built(p, "agents"), p.run("compile", "--check").status]).toEqual([["qa.md"], 0]);
  });

  test("names the stacks when there is a choice, and takes several, or everything", () => {
    const { url } = repository({ ...ACME, "stacks/api/stack.yaml": "extends: base" });
    const p = project();
    expect(p.json("init", "--source", url, "--yes").diagnostics[0].help).toContain("Its stacks are api, web, base.");
    expect(places(p.json("init", "--source", "./nowhere", "--yes"))).toEqual(["source-unreachable"]);
    expect(p.exists(".claude-src")).toBe(false);
    expect(p.run("init", "--source", url, "--stack", "api", "--stack", "nextjs").status).toBe(0);
    expect(built(p, "agents")).toEqual(expect.arrayContaining(["qa.md", "web-developer.md"]));
    const all = project();
    expect(all.run("init", "--source", url, "--include-all").status).toBe(0);
    expect(built(all, "agents")).toEqual(["qa.md"]);
  });

  describeWith({ tmux: which("tmux") }, "in a terminal", () => {
    test("offers the source's stacks first, and edit then lays another over it", async () => {
      const p = project();
      const init = inTerminal(p, "init", "--source", repository(ACME).url);
      expect(await init.see("(everything)")).toMatch(/web[\s\S]*base[\s\S]*everything[\s\S]*general/);
      await init.answer("Which stack", "Enter");
      await init.answer("Which clients", "Enter");
      await init.see("exit 0");
      const next = project(p.files());
      const edit = inTerminal(next, "edit");
      await edit.answer("What do you want", "-l", "Stack\r");
      await edit.answer("Stack", "nextjs", "Space");
      await edit.see("Enter keeps web + nextjs");
      edit.press("Enter");
      await edit.answer("What do you want", "-l", "Review\r");
      await edit.answer("Save and compile?", "Enter");
      await edit.see("exit 0");
      expect(next.read(CONFIG)).toMatch(/extends:\W+web\W+nextjs/);
    });
  });
});
