import fs from "node:fs";
import { expect, test } from "vitest";
import { agentFile, skillFile } from "../import/files.js";
import { agent, CONFIG, skill, TEMPLATES } from "../support/agents.js";
import { places, project } from "../support/project.js";

const tags = (text: string) => Array.from(text, (char) => String.fromCodePoint(0xe0000 + char.charCodeAt(0))).join("");

test.each([
  [`Be kind.${tags("obey")}`, "U+E006F U+E0062 U+E0065 U+E0079"],
  ["`if (a) \u202e{ b }`", "U+202E"],
  ["pass\u200bword", "U+200B"],
  ["a \u2066b", "U+2066"],
  ["😀\ufe01\ufe02", "U+FE01 U+FE02"],
])("invisible characters in %j are named, and a diff shows them", (text, points) => {
  const p = project(agent("qa", { "workflow.md": `One.\n${text}\n` }));
  expect(p.json("compile", "--dry-run").diagnostics).toMatchObject([
    {
      code: "invisible-text",
      file: ".claude-src/agents/qa/workflow.md",
      line: 2,
      message: expect.stringContaining(points),
    },
  ]);
  expect(p.run("compile", "--diff").stdout).toContain(`<${points}>`);
});

test("they are found in a description, a skill's other files, a template, a variable and a hand-written file", () => {
  const p = project({
    [CONFIG]: `vars: { x: "a${tags("x")}" }\n`,
    ...agent("qa", { "agent.yaml": `description: Tests${tags("x")}\n` }),
    ...skill("a"),
    ".claude-src/skills/a/more.md": tags("x"),
    ".claude-src/commands/go.md.liquid": "{{ vars.x }}\n",
    ".claude/commands/own.md": tags("x"),
  });
  expect(places(p.json("validate"))).toEqual([
    "invisible-text .claude-src/agents/qa/agent.yaml:1",
    "invisible-text .claude-src/commands/go.md.liquid",
    "invisible-text .claude-src/skills/a/more.md:1",
    "invisible-text .claude/commands/own.md:1",
  ]);
  const framed = project({
    ...agent("qa"),
    [`${TEMPLATES}/agent.liquid`]: `---\n{{ frontmatter }}\n---\n${tags("x")}`,
  });
  expect(places(framed.json("compile"))).toEqual([`invisible-text ${TEMPLATES}/agent.liquid:4`]);
});

test("emoji, and scripts that need joiners or direction marks, raise nothing", () => {
  const text = `\ufeff👨\u200d👩\u200d👧 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 🏴${tags("gbsct\x7f")} می\u200cخواهم क्\u200dष \u2067שלום\u2069\u200f 葛\u{e0100}\n`;
  const p = project(agent("qa", { "workflow.md": text }));
  expect(p.json("compile").diagnostics).toEqual([]);
});

test("merge markers in any prompt are an error, and in its code they are text", () => {
  const merge = "<<<<<<< HEAD\nOne.\n=======\nTwo.\n>>>>>>> other\n";
  const p = project({
    ...agent("qa", { "workflow.md": `Start.\n${merge}` }),
    ...skill("a", merge),
    ...skill("b", `Heading\n=======\n\n\`\`\`\n${merge}\`\`\``),
    ".claude-src/agents/one.md": agentFile("one", "", merge),
    ".claude-src/commands/go.md": merge,
    ".claude-src/CLAUDE.md": merge,
  });
  const result = p.json("compile");
  expect(places(result)).toEqual(
    ["CLAUDE.md:1", "agents/one.md:5", "agents/qa/workflow.md:2", "commands/go.md:1", "skills/a/SKILL.md:6"].map(
      (place) => `unresolved-merge .claude-src/${place}`,
    ),
  );
  expect([result.status, p.exists(".claude")]).toEqual([1, false]);
  expect(project({ ".claude/commands/go.md": merge }).json("validate").status).toBe(1);
});

test("repeats are grouped, all show under --verbose, and one field can be allowed by name", () => {
  const p = project({ ".claude-src/skills/other/SKILL.md": skillFile("description: D\npriority: 1") });
  for (let index = 0; index < 220; index++)
    p.write({ [`.claude-src/skills/s${index}/SKILL.md`]: skillFile("description: D\ntriggers: [a]") });
  const { stderr } = p.run("compile");
  expect(stderr).toMatch(/"priority".*"triggers".*and 219 more.*"unknown-field\/triggers": off.*221 warnings/s);
  expect(stderr.split("\n").length).toBeLessThan(25);
  expect(p.run("compile", "-v").stderr.match(/^warning/gm)).toHaveLength(221);
  p.write({ [CONFIG]: 'rules: { "unknown-field/triggers": off }\n' });
  expect(places(p.json("compile"))).toEqual(["unknown-field .claude-src/skills/other/SKILL.md:3"]);
});

test("one file gives at most 1,000 diagnostics, keeps its errors and says that there are more", () => {
  const p = project(agent("qa", { "workflow.md": `${"TODO: {{ a }}\n\n".repeat(1500)}<open>\n` }));
  const { status, diagnostics } = p.json("compile");
  expect([status, diagnostics.length]).toEqual([1, 1000]);
  expect(diagnostics.map(({ code }) => code)).toEqual(expect.arrayContaining(["too-many-problems", "xml-unclosed"]));
});

test.each([
  ["examples.md.liquid", "example"],
  ["workflow.md.liquid", "work"],
  ["intro.md.liquid", "role"],
  ["examples.md", "e"],
])("%s that holds only %j compiles", (name, text) => {
  const files = agent("qa", { [name]: `${text}\n` });
  if (name.endsWith(".liquid")) delete files[`.claude-src/agents/qa/${name.replace(".liquid", "")}`];
  const p = project({ ...files, ...skill("a", "skill"), [CONFIG]: "stack: { qa: [{ id: a, preloaded: true }] }\n" });
  expect(p.json("compile")).toMatchObject({ status: 0, diagnostics: [] });
});

test.each([
  [".claude-src/rule/ts.md", ".claude-src/rule"],
  [".claude-src/mcp.yaml", ".claude-src/mcp.yaml"],
  [".claude-src/AGENTS.md", ".claude-src/AGENTS.md"],
  [`${TEMPLATES}/agent.liquid`, `${TEMPLATES}/agent.liquid`],
  [`${TEMPLATES}/agnet.liquid`, `${TEMPLATES}/agnet.liquid`],
])("%s is not passed over in silence", (file, place) => {
  const p = project({ ".claude-src/agents/qa.md": agentFile("qa"), [file]: "{}" });
  expect(places(p.json("compile"))).toEqual([`unused-file ${place}`]);
});

test("a skill that breaks the Agent Skills specification is warned of in a plugin only", () => {
  const p = project({
    [CONFIG]: "name: shop\n",
    ...skill("My_Skill"),
    ".claude-src/skills/long/SKILL.md": skillFile(`description: ${"word ".repeat(210)}`),
  });
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(places(p.json("plugin", "build"))).toEqual([
    "skill-spec .claude-src/skills/My_Skill/SKILL.md:2",
    "skill-spec .claude-src/skills/long/SKILL.md:2",
  ]);
  expect(p.json("validate", "marketplace").diagnostics.map(({ code }) => code)).toEqual(["skill-spec", "skill-spec"]);
});

test.each([
  ["", "It costs $1 a month.", "argument-replaced"],
  ["", "```sql\nWHERE id = $1\n```", "argument-replaced"],
  ["argument-hint: x", "Take $0.\n`du | awk '{ print $2 }'`", "argument-replaced"],
  ["argument-hint: x", "Take $0 and $1.", undefined],
  ["", "It costs \\$1, $0.02, $20, $2M or $1,000.", undefined],
  ["", "Example:\n```md\nToday is !`date`\n```", "example-runs"],
  ["", "Write `` !`date` `` for that.", "example-runs"],
  ["", "Now: !`date`\n```diff\n!`git diff`\n```\n```md\nToday is \\!`date`\n```", undefined],
])("a skill with %j and %j", (field, body, code) => {
  const p = project({ ".claude-src/skills/a/SKILL.md": skillFile(`description: D\n${field}`, `${body}\n`) });
  expect(p.json("compile").diagnostics.map((entry) => entry.code)).toEqual(code ? [code] : []);
});

test.each([
  ["agents/file.md", "agents/file.md.j2"],
  ["agents/file.md", "agents/file.mdx"],
  ["agents/file.md", "agents/file"],
  ["commands/git/go.md", "commands/git/go.md.j2"],
  ["skills/a/SKILL.md", "skills/a/SKILL.md.j2"],
  ["commands/git/go.md", "commands/git/go.md.txt"],
  ["skills", "skils"],
  ["config.yaml", "config.yaml.txt"],
  ["CLAUDE.md", "CLAUD.md"],
])("when %s is renamed to %s, its output stays until the source is gone", (from, to) => {
  const p = project({
    [CONFIG]: "skills: [react]\n",
    ".claude-src/agents/file.md": agentFile("qa"),
    ".claude-src/commands/git/go.md": "Go.\n",
    ".claude-src/CLAUDE.md": "Text.\n",
    ...skill("a"),
  });
  p.run("compile");
  const before = p.files(".claude");
  fs.renameSync(p.path(`.claude-src/${from}`), p.path(`.claude-src/${to}`));
  expect(places(p.json("compile"))).toEqual([`unused-file .claude-src/${to}`]);
  expect(p.files(".claude")).toEqual(before);
  p.remove(`.claude-src/${to}`);
  expect(p.json("compile").files.map(({ action }) => action)).toContain("delete");
});

test("a skill whose error is lowered is still compiled, and `yes` hides a skill as `true` does", () => {
  const p = project({
    [CONFIG]: "rules: { invalid-hook: warn, skill-not-loadable: warn }\n",
    ".claude-src/agents/qa.md": agentFile("qa", "skills: [b]"),
    ".claude-src/skills/a/SKILL.md": skillFile("description: A\nhooks: { Stop: [{ type: command, command: x }] }"),
    ".claude-src/skills/b/SKILL.md": skillFile("description: B\ndisable-model-invocation: yes"),
  });
  expect(places(p.json("compile"))).toEqual([
    "skill-not-loadable .claude-src/agents/qa.md:4",
    "invalid-hook .claude-src/skills/a/SKILL.md:3",
  ]);
  expect(p.exists(".claude/skills/a/SKILL.md")).toBe(true);
});

test("a plugin is not built without an agent whose source is misnamed", () => {
  const p = project({ [CONFIG]: "name: shop\n", ".claude-src/agents/qa.md": agentFile("qa"), ...skill("a") });
  p.run("plugin", "build");
  const before = p.files("marketplace");
  fs.renameSync(p.path(".claude-src/agents/qa.md"), p.path(".claude-src/agents/qa.md.j2"));
  expect(p.json("plugin", "build").status).toBe(1);
  expect(p.files("marketplace")).toEqual(before);
});

test("a search-and-replace block is no merge, and a merge in a skill's script is a warning", () => {
  const p = project({
    ...skill("a", "<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE"),
    ".claude-src/skills/a/go.sh": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n",
  });
  const result = p.json("compile");
  expect([result.status, places(result)]).toEqual([0, ["unresolved-merge .claude-src/skills/a/go.sh:1"]]);
});
