import { expect, test } from "vitest";
import { spec } from "../specs/support.js";
import { agent, CONFIG, TEMPLATES } from "../support/agents.js";
import { places, project } from "../support/project.js";

const merge = (ours: string, theirs: string) => `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> feature\n`;
const DESCRIPTIONS = merge("description: One: a", "description: Two");
const FRONTMATTER = `---\nname: qa\n${DESCRIPTIONS}---\nText.\n`;

const UNREADABLE = [
  [".claude-src/agents/dev/agent.yaml", DESCRIPTIONS, 1],
  [".claude-src/agents/qa.md", FRONTMATTER, 3],
  [".claude-src/skills/qa/SKILL.md", FRONTMATTER, 3],
  [".claude-src/commands/qa.md", FRONTMATTER, 3],
  [".claude-src/stacks/ours/stack.yaml", DESCRIPTIONS, 1],
  [`${TEMPLATES}/agent.liquid`, `---\n{{ frontmatter }}\n---\n${merge("{% if a %}", "{% if b %}")}{% endif %}\n`, 4],
] as const;

const withFile = (file: string, text: string, config = "") =>
  project({ ...agent("dev"), [CONFIG]: `${file.includes("stacks") ? "extends: ours\n" : ""}${config}`, [file]: text });

test.each([
  ...UNREADABLE,
  [CONFIG, `version: 1\n${merge("name: a", "name: b")}`, 2],
  [CONFIG, "name: a\n>>>>>>> b\n", 2],
])("an unresolved merge in %s is the one error", (file, text, line) => {
  const result = withFile(file, text).json("compile");
  expect([result.status, ...places(result)]).toEqual([1, `unresolved-merge ${file}:${line}`]);
});

test.each(UNREADABLE)("`rules` cannot hide a merge that keeps %s from being read", (file, text, line) => {
  const result = withFile(file, text, "rules: { unresolved-merge: off }\n").json("compile");
  expect([result.status, ...places(result)]).toEqual([1, `unresolved-merge ${file}:${line}`]);
});

test("markers in a template's code, or indented in a YAML block, are text", () => {
  const p = project({
    ...agent("dev", { "agent.yaml": `description: |\n${merge("a", "b").replace(/^(?=.)/gm, "  ")}` }),
    [`${TEMPLATES}/agent.liquid`]: `---\n{{ frontmatter }}\n---\nTitle\n=======\n\`\`\`\n${merge("a", "b")}\`\`\`\n`,
  });
  expect(p.json("compile").diagnostics).toEqual([]);
});

const task = (number: number) => `### ${number}. Write\n**Node:** writer (agent)\n**Input:** text`;

test.each([
  ["specs/workflows/note.md", spec("note", merge(task(1), task(2))), 8],
  ["specs/workflows/note.md", spec("note", task(1), { header: merge("version: 2", "version: 3") }), 3],
  ["specs/agents/writer.md", `---\nname: writer\n---\n${merge("Be brief.", "Be long.")}`, 4],
  ["specs/agents/writer.md", `---\n${DESCRIPTIONS}---\nWrite.\n`, 2],
])("an unresolved merge in %s generates no code", (file, text, line) => {
  const p = project({
    "specs/workflows/note.md": spec("note", `${task(1)}\n\n\`\`\`\n${merge("a", "b")}\`\`\``),
    "specs/agents/writer.md": "Write.\n",
  });
  expect(p.json("workflow", "compile").status).toBe(0);
  const before = p.files("generated");
  p.write({ [file]: text });
  const result = p.json("workflow", "compile");
  expect([result.status, ...places(result)]).toEqual([1, `unresolved-merge ${file}:${line}`]);
  expect(p.files("generated")).toEqual(before);
});
