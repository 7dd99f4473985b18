import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { agent, CONFIG, skill, split } from "../support/agents.js";
import { places, project } from "../support/project.js";

const stacks = {
  ...agent("qa"),
  ...Object.assign({}, ...["a", "b", "c"].map((id) => skill(id))),
  ".claude-src/stacks/base/stack.yaml":
    "agents:\n  qa: { one: a, two: b }\n  debugger: []\nvars: { x: base, y: base }\n",
  ".claude-src/stacks/base/CLAUDE.md": "Base.",
  ".claude-src/stacks/top/stack.yaml": "extends: base\nagents:\n  planner: []\nvars: { y: top }\n",
  ".claude-src/stacks/top/CLAUDE.md.liquid": "{{ vars.x }} {{ vars.y }} {{ vars.z | default: 'none' }}\n",
};

const agentsOf = (p) => Object.keys(p.files(".claude/agents")).map((name) => name.slice(0, -3));
const skillsOf = (p) => [...p.read(".claude/agents/qa.md").matchAll(/^- `(.*)`/gm)].map((match) => match[1]);

describe("stacks", () => {
  test.each(["extends: top", "stack: top"])("%s brings agents, skills, vars and CLAUDE.md, base first", (config) => {
    const p = project({ ...stacks, [CONFIG]: config, ".claude-src/CLAUDE.md": "Ours.\n", "CLAUDE.md": "The user's." });
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(agentsOf(p)).toEqual(["debugger", "planner", "qa"]);
    expect(skillsOf(p)).toEqual(["a", "b"]);
    expect(p.read(".claude/CLAUDE.md")).toBe("Base.\n\nbase top none\n\nOurs.\n");
    expect(p.read("CLAUDE.md")).toBe("The user's.");
  });

  test.each([
    ["stack: { qa: { one: c } }", ["c", "b"]],
    ["stack: { qa: { one: null } }", ["b"]],
    ["stack: { qa: [c] }", ["a", "b", "c"]],
    ["exclude: { skills: [a] }", ["b"]],
    ["exclude: { skillsOf: { qa: [a], planner: [b] } }", ["b"]],
  ])("%s is laid over the stack", (config, skills) => {
    const p = project({ ...stacks, [CONFIG]: `extends: top\n${config}` });
    p.run("compile");
    expect(skillsOf(p)).toEqual(skills);
  });

  test.each([
    ["agents: [qa]", ["qa"]],
    ["stack: { planner: null }", ["debugger", "qa"]],
    ["include: { agents: [tester] }\nexclude: { agents: [debugger, qa] }", ["planner", "tester"]],
  ])("%s chooses the agents", (config, agents) => {
    const p = project({ ...stacks, [CONFIG]: `extends: top\n${config}` });
    p.run("compile");
    expect(agentsOf(p)).toEqual(agents);
  });

  test("that extend each other are an error", () => {
    const p = project({ ...stacks, ".claude-src/stacks/base/stack.yaml": "extends: top", [CONFIG]: "extends: top" });
    expect(places(p.json("compile"))).toEqual(["extends-cycle .claude-src/stacks/base/stack.yaml:1"]);
  });
});

test("overrides change and remove an agent's fields", () => {
  const p = project({
    ...agent("qa", { "agent.yaml": "description: D\nmodel: haiku\ncolor: red" }),
    [CONFIG]: "overrides: { qa: { model: opus, color: null } }",
  });
  p.run("compile");
  expect(split(p.read(".claude/agents/qa.md")).fields).toEqual({ name: "qa", description: "D", model: "opus" });
});

test("commands keep their groups, and can be chosen and rendered", () => {
  const p = project({
    ".claude-src/commands/git/push.md": "Push {{ as is }} in `code`.",
    ".claude-src/commands/test.md.liquid": "Run {{ vars.pm }} test.",
    ".claude-src/commands/old.md": "Old.",
    [CONFIG]: "vars: { pm: pnpm }\nexclude: { commands: [old] }",
  });
  p.run("compile");
  expect(p.files(".claude/commands")).toEqual({
    "git/push.md": "Push {{ as is }} in `code`.",
    "test.md": "Run pnpm test.",
  });
  p.write({ [CONFIG]: 'commands: ["git:push"]' });
  p.run("compile");
  expect(Object.keys(p.files(".claude/commands"))).toEqual(["git/push.md"]);
});

test("an unknown id is shown at its place, with the nearest one", () => {
  const p = project({ ...agent("qa"), [CONFIG]: "stack:\n  qa:\n    framework: raect\n" });
  expect(p.run("compile")).toEqual({
    status: 1,
    stdout: "",
    stderr: `error[unknown-skill]: no skill is named "raect"
  ┌─ .claude-src/config.yaml:3:16
3 │     framework: raect
  │                ^^^^^
  = help: Did you mean "react"? \`agentcc list skills\` shows them all.
`,
  });
});

test.each([
  ["extends: nextjss", "unknown-stack", 1],
  ["agents:\n  - qa\n  - nobody", "unknown-agent", 3],
  ["exclude:\n  agents: [nobody]", "unknown-agent", 2],
  ["exclude:\n  skillsOf:\n    nobody: []", "unknown-agent", 3],
  ["exclude:\n  skillsOf:\n    qa: [nothing]", "unknown-skill", 3],
  ["overrides:\n  nobody: { model: opus }", "unknown-agent", 2],
  ["agents: []\nstack:\n  qa: [nothing]", "unknown-skill", 3],
  ["commands: [nothing]", "unknown-command", 1],
  ["name: a\nagents: qa", "invalid-value", 2],
  ["preload: always", "invalid-value", 1],
  ["stack:\n  qa:\n    - id: a\n      preloaded: yes", "invalid-value", 4],
  ["stack:\n  qa:\n    - usage: x", "missing-field", 3],
  ["version: 2", "unsupported-version", 1],
  ["name: a\nname: b", "invalid-yaml", 2],
  ["name: a\nagents: [qa", "invalid-yaml", 2],
  ["agents:\n\t- qa", "invalid-yaml", 2],
  ["- a list", "invalid-yaml", 1],
  ["name: a\nvars: *nowhere", "invalid-yaml", 2],
  ["vars: &a { self: *a }", "invalid-yaml", 1],
])("the config %j is the error %s", (config, code, line) => {
  const p = project({ ...agent("qa"), [CONFIG]: config });
  const result = p.json("compile");
  expect([result.status, ...places(result)]).toEqual([1, `${code} ${CONFIG}:${line}`]);
  expect(p.exists(".claude")).toBe(false);
});

test("an alias bomb is refused, and honest aliases and merges work", () => {
  const levels = Array.from({ length: 12 }, (_, n) => `  l${n + 1}: &l${n + 1} [${`*l${n},`.repeat(9)}]`);
  const p = project({ ...agent("qa"), [CONFIG]: `vars:\n  l0: &l0 x\n${levels.join("\n")}` });
  expect(p.json("compile").diagnostics).toMatchObject([{ code: "invalid-yaml" }]);
  p.write({
    [CONFIG]: `vars:\n  base: &b { model: opus }\n  uses: [${"*b,".repeat(300)}]\noverrides:\n  qa:\n    <<: *b\n`,
  });
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(p.read(".claude/agents/qa.md")).toContain("model: opus");
});

test("older keys pass quietly, and other unknown ones are warnings with the nearest", () => {
  const p = project({
    ...agent("qa"),
    ".claude/config.yaml":
      'version: "1"\ninstallMode: local\nexpertMode: true\nbranding: { a: 1 }\nagnets: []\nskills:\n',
  });
  expect(p.json("compile")).toMatchObject({
    status: 0,
    diagnostics: [{ code: "unknown-key", file: ".claude/config.yaml", line: 5, help: 'Did you mean "agents"?' }],
  });
});

test("rules and --strict change a diagnostic's weight, but cannot lower a fatal one", () => {
  const p = project(agent("qa", { "intro.md": "TODO: write\n\n<rules>\n" }));
  const weights = (rules: string, ...flags: string[]) => {
    p.write({ [CONFIG]: `rules: { ${rules} }` });
    const { status, diagnostics } = p.json("compile", ...flags);
    return [status, ...diagnostics.map(({ code, severity }) => `${severity} ${code}`)];
  };
  expect(weights("")).toEqual([1, "warning placeholder", "error xml-unclosed"]);
  expect(weights("placeholder: off, xml-unclosed: warn")).toEqual([0, "warning xml-unclosed"]);
  expect(weights("placeholder: off, xml-unclosed: warn", "--strict")).toEqual([1, "error xml-unclosed"]);
  expect(weights("placeholder: error, xml-unclosed: off")).toEqual([1, "error placeholder"]);
  expect(weights("placeholder: off, xml-unclosed: off, unknown-skill: off")).toEqual([0, "warning unknown-rule"]);
});

test("the project is found from below, but not past the repository", () => {
  const p = project({ ...agent("qa"), "deep/er/file": "", "other/.git/HEAD": "" });
  expect(p.runIn("deep/er", "compile").status).toBe(0);
  expect(fs.existsSync(p.path(".claude/agents/qa.md"))).toBe(true);
  expect(p.runIn("other", "compile")).toMatchObject({ status: 1, stderr: expect.stringContaining("no-project") });
});

test("wrong usage exits 2, with JSON when asked", () => {
  expect(project().json("compile", "--chek")).toMatchObject({ status: 2, ok: false, diagnostics: [{ code: "usage" }] });
});

test.each([
  ["unknown", "nope", "unknown-stack .claude-src/config.yaml:1"],
  ["invalid", "invalid", "invalid-value .claude-src/stacks/invalid/stack.yaml:2"],
  ["built on an unknown one", "orphan", "unknown-stack .claude-src/stacks/orphan/stack.yaml:1"],
])("a stack that is %s causes no error that only follows from it", (_, id, fault) => {
  const p = project({
    ...agent("qa", { "examples.md.liquid": "Run {{ vars.runner }}.\n" }),
    ...agent("dev", { "intro.md": "<rules>\n" }),
    ...skill("a"),
    ".claude-src/skills/a/metadata.yaml": "requires: [vitest]\n",
    ".claude-src/stacks/invalid/stack.yaml": "vars: { runner: npm }\ncommands: 3\n",
    ".claude-src/stacks/orphan/stack.yaml": "extends: nope\nvars: { runner: npm }\n",
    [CONFIG]: `extends: ${id}\nstack: { qa: [a] }\n`,
  });
  expect(places(p.json("compile"))).toEqual(["xml-unclosed .claude-src/agents/dev/intro.md:1", fault]);
  expect(places(p.json("compile", "reviewer"))).toEqual([fault]);
});

describe("what is in .claude-src/ but cannot be used", () => {
  test.each(["config.yaml", "commands"])("%s as a link to nothing is an error, not an absence", (name) => {
    const p = project(agent("qa"));
    fs.symlinkSync("../gone", p.path(`.claude-src/${name}`));
    expect(places(p.json("compile"))).toEqual([`unreadable-file .claude-src/${name}`]);
  });

  test("a file in the place of a folder prunes nothing", () => {
    const p = project(agent("qa"));
    p.run("compile");
    p.remove(".claude-src/agents");
    p.write({ ".claude-src/agents": "../shared/agents" });
    expect(places(p.json("compile"))).toEqual(["unreadable-file .claude-src/agents"]);
    expect(p.exists(".claude/agents/qa.md")).toBe(true);
  });

  test("a misnamed or outranked source is a warning, also when it arrives after a compile", () => {
    const p = project({ ...agent("qa"), ".claude-src/CLAUDE.md.liquid": "A.", ".claude-src/README.md": "Notes." });
    expect(places(p.json("compile"))).toEqual([]);
    const names = ["CLAUDE.md", "command/a.md", "config.json", "template/agent.liquid"];
    p.write(Object.fromEntries(names.map((name) => [`.claude-src/${name}`, "B."])));
    expect(places(p.json("compile"))).toEqual(names.map((name) => `unused-file .claude-src/${name.split("/")[0]}`));
  });
});

test.each([
  ["stack: { qa: [alias] }\nexclude: { skills: [a] }", false],
  ["stack: { qa: [a] }\nexclude: { skills: [alias] }", false],
  ["stack: { qa: [a] }\nexclude: { skillsOf: { qa: [alias] } }", true],
])("a skill is excluded under either of its names: %j", (config, shipped) => {
  const p = project({ ...agent("qa"), ".claude-src/skills/a.md": "---\nname: alias\n---\nText.\n", [CONFIG]: config });
  expect(p.run("compile").status).toBe(0);
  expect(p.read(".claude/agents/qa.md")).not.toContain("available_skills");
  expect(p.exists(".claude/skills/a")).toBe(shipped);
});

test("one skill written without its list is told so", () => {
  const p = project({ ...agent("qa"), [CONFIG]: "stack:\n  qa: { id: react, preloaded: true }\n" });
  expect(p.json("compile").diagnostics).toMatchObject([{ line: 2, help: expect.stringContaining("in a list") }]);
});
