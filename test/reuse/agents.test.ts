// Text and skills for many agents at once, and additions to a single-file agent.
import { expect, test } from "vitest";
import { agent, CONFIG, skill, split } from "../support/agents.js";
import { places, project } from "../support/project.js";

const fragments = Object.fromEntries(
  ["first", "own", "all", "last"].map((name) => [
    `.claude-src/templates/${name}.md`,
    `\n${name} of {{ agent.name }}\n`,
  ]),
);
const single = (fields = "") => ({ ".claude-src/agents/one.md": `---\ndescription: One\n${fields}---\n\nBody.\n` });
const output = (p, id: string) => split(p.read(`.claude/agents/${id}.md`));

test("`prepend` and `append` add up around an agent of either form", () => {
  const p = project({
    ...fragments,
    ...single("append: own\n"),
    ...agent("qa", { "agent.yaml": "description: Tests\nappend: [own]\n" }),
    ...agent("bare"),
    [CONFIG]:
      'overrides:\n  "*": { prepend: first, append: [all, own] }\n  qa: { append: last }\n  bare: { prepend: null, append: null }',
  });
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(output(p, "one")).toEqual({
    fields: { name: "one", description: "One" },
    body: "first of one\n\nBody.\n\nown of one\n\nall of one\n",
  });
  expect(output(p, "qa").body).toMatch(
    /^first of qa\n\n# qa\n.*<\/workflow>\n\nown of qa\n\nall of qa\n\nlast of qa\n$/s,
  );
  expect(output(p, "bare").body).not.toContain(" of ");
  const { sections } = p.json("explain", "one").agent;
  expect(sections.map(({ name }) => name)).toEqual(["frontmatter", "body", "prepend", "append", "append"]);
});

test("a fragment that is missing is an error where it is named", () => {
  const p = project({ ...fragments, ...single(), [CONFIG]: 'overrides:\n  "*":\n    append: [all, lats]' });
  expect(p.json("compile").diagnostics).toMatchObject([
    { code: "template-error", file: CONFIG, line: 3, column: 19, help: expect.stringContaining('"last"') },
  ]);
});

test('"*" gives every agent fields and skills, and an agent\'s own entry wins', () => {
  const p = project({
    ...single("model: haiku\n"),
    ...agent("qa"),
    ...skill("a"),
    ...skill("b"),
    ".claude-src/stacks/team/stack.yaml": 'agents: { "*": { base: [a] } }',
    [CONFIG]:
      'extends: team\nstack: { "*": [b], qa: [{ id: b, preloaded: true }] }\noverrides: { "*": { model: opus }, qa: { model: sonnet } }',
  });
  const skills = (id: string) => p.json("explain", id).agent.skills.map((one) => `${one.id} ${one.delivery}`);
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(Object.keys(p.files(".claude/agents"))).toEqual(["one.md", "qa.md"]);
  expect([output(p, "one").fields.model, output(p, "qa").fields.model]).toEqual(["opus", "sonnet"]);
  expect([skills("one"), skills("qa")]).toEqual([
    ["a dynamic", "b dynamic"],
    ["a dynamic", "b embedded"],
  ]);
  expect(p.run("remove", "skill", "b", "--from", "one").status).toBe(0);
  expect([skills("one"), skills("qa")]).toEqual([["a dynamic"], ["a dynamic", "b embedded"]]);
  expect(p.run("remove", "skill", "b").status).toBe(0);
  expect(skills("qa")).toEqual(["a dynamic"]);
});

test('an unknown skill under "*" is an error, even with no agent', () => {
  expect(places(project({ [CONFIG]: 'stack:\n  "*": [gone]' }).json("compile"))).toEqual([`unknown-skill ${CONFIG}:2`]);
});

test("an agent that extends a single file adds its partials around the body", () => {
  const child = ".claude-src/agents/child";
  const p = project({
    ...single(),
    [`${child}/agent.yaml`]: "extends: one\n",
    [`${child}/critical-requirements.md`]: "Never guess.\n",
    [`${child}/examples.md.liquid`]: "As {{ agent.name }} would.\n",
  });
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(output(p, "child").body).toBe(
    "<requirements>\nNever guess.\n</requirements>\n\nBody.\n\n<examples>\nAs child would.\n</examples>\n",
  );
  p.write({ [`${child}/intro.md`]: "New.\n", [`${child}/workflow.md`]: "Steps.\n" });
  p.run("compile");
  expect(output(p, "child").body).not.toContain("Body.");
});
