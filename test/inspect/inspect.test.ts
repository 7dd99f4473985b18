import { expect, test } from "vitest";
import { agent, CONFIG, skill, TEMPLATES } from "../support/agents.js";
import { places, project } from "../support/project.js";

test("list shows what is used and what shadows what, also in a project that does not compile", () => {
  const p = project({
    [CONFIG]: "extends: general\nsources: [{ name: team, url: lib }]\nskills: [missing]\n",
    ...skill("react"),
    ...skill("react", "Theirs.", "lib/skills"),
    ...agent("qa", { "agent.yaml": 'description: "Two\\nlines \\e[2J"\n' }),
    [`${TEMPLATES}/agent.liquid`]: "",
  });
  const { status, stdout } = p.run("list");
  expect(status).toBe(0);
  expect(stdout).toMatch(/^● react +project, hides team, hides built-in +About react$/m);
  expect(stdout).toMatch(/^● qa +project +Two lines \ufffd\[2J$/m);
  expect(stdout).toMatch(/^● general +built-in.*\n {2}nextjs +built-in/m);
  expect(stdout).toMatch(/^ {2}agent +project, hides built-in$/m);
  const result = p.json("list", "skills");
  expect(result.agents).toBeUndefined();
  expect(result.skills.find(({ id }) => id === "react").shadows[0]).toEqual({
    layer: "team",
    file: "lib/skills/react/SKILL.md",
  });
});

test("list works before there is a project, and writes nothing", () => {
  const p = project();
  expect(p.run("list", "stacks").stdout).toContain("python-api");
  expect(p.files()).toEqual({});
});

const team = (config = "") =>
  project({
    [CONFIG]: `extends: general\nstack:\n  reviewer:\n    own: [{ id: a, preloaded: true }, { id: b, preloaded: true }]\n${config}`,
    ".claude-src/agents/reviewer/agent.yaml": "extends: reviewer\n",
    ".claude-src/agents/reviewer/intro.md.liquid": "{% for i in (1..200) %}word {% endfor %}",
    ...skill("a"),
    ...skill("b", "Run ${CLAUDE_SKILL_DIR}/go.sh."),
    ".claude-src/skills/b/go.sh": "",
  });

test("explain traces each section and skill, and says which is missing under --agent", () => {
  const p = team();
  const { sections, skills, tokens } = p.json("explain", "reviewer").agent;
  expect(sections.map(({ name, layer }) => `${name} ${layer}`)).toEqual([
    "frontmatter project",
    "intro project",
    ...["critical-requirements", "workflow", "examples", "output-format", "template"].map((name) => `${name} built-in`),
  ]);
  expect(sections[1].tokens).toBeGreaterThan(200);
  expect([...sections, ...skills].reduce((sum, part) => sum + part.tokens, 0)).toBe(tokens);
  expect(skills).toMatchObject([
    { id: "change-impact", delivery: "dynamic", reason: "the stack general, under practice", missingAsMain: false },
    { id: "a", delivery: "embedded", reason: "the config, line 4, under own", missingAsMain: false },
    { id: "b", delivery: "listed", missingAsMain: true },
  ]);
  const { stdout } = p.run("explain", "reviewer");
  expect(stdout).toMatch(/workflow +\d+ █+ +built-in: agents\/review\/reviewer\/workflow.md/);
  expect(stdout.match(/Missing under `claude --agent`/g)).toHaveLength(1);
});

test("explain counts as maxTokens does, and works on an agent that is over it", () => {
  const { tokens } = team().json("explain", "reviewer").agent;
  const budgeted = (maxTokens: number) => team(`overrides: { reviewer: { maxTokens: ${maxTokens} } }\n`);
  expect(budgeted(tokens).json("compile").ok).toBe(true);
  const over = budgeted(tokens - 1);
  expect(places(over.json("compile"))).toEqual([`token-budget ${CONFIG}:5`]);
  expect(over.run("explain", "reviewer")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("over its budget"),
  });
});

test("explain takes a single-file agent and an unused one, and names the nearest to an unknown one", () => {
  const p = project({ ".claude-src/agents/solo.md": "---\ndescription: Alone\n---\nText.\n" });
  expect(p.json("explain", "solo").agent.sections.map(({ name }) => name)).toEqual(["frontmatter", "body"]);
  expect(p.run("explain", "planner").stdout).toContain("This project does not compile it");
  expect(p.run("explain", "sollo")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Did you mean "solo"'),
  });
});
