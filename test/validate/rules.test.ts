import { expect, test } from "vitest";
import { CONFIG } from "../support/agents.js";
import { client, probe } from "../support/claude.js";
import { describeWith } from "../support/needs.js";
import { project } from "../support/project.js";
import { verdicts } from "./verdicts.js";

/** A rule's frontmatter, what is said of it, and when the client loads it. */
const RULES: [name: string, frontmatter: string, said: string[], loads: "always" | "on a match" | "never"][] = [
  ["plain", "description: For all", [], "always"],
  ["agents/list", 'paths:\n  - "src/**"', [], "on a match"],
  ["commas", 'paths: "docs/**, src/*.{ts,tsx}"', [], "on a match"],
  ["star", "paths:\n  - **/*.ts", ["warning rule-always-on:3"], "always"],
  ["empty", "paths: []", ["warning rule-always-on:2"], "always"],
  ["globs", 'globs: "src/**"', ["warning rule-always-on:2"], "always"],
  ["cut", "description: a --- b\npaths: src/**", ["warning frontmatter-ignored:2"], "always"],
  ["dot", "paths: ./src/**", ["error rule-never-loads:2"], "never"],
  ["half", 'paths: ["./lib/**", "src/**"]', ["warning rule-never-loads:2"], "on a match"],
];

const file = (name: string) => `.claude/rules/${name}.md`;
const STYLE = ".claude/output-styles/terse.md";
const rules = (more = {}) =>
  project({
    ...Object.fromEntries(RULES.map(([name, head]) => [file(name), `---\n${head}\n---\nRule-${name}-text\n`])),
    [STYLE]: "---\nname: Terse\nkeep-coding-instructions: true\n---\nBe brief.\n",
    "src/a.ts": "export {};\n",
    ...more,
  });
const expected = Object.fromEntries(RULES.flatMap(([name, , said]) => (said.length > 0 ? [[file(name), said]] : [])));

test.each([".", ".claude", ".claude/rules"])("validate %s checks rules, in a project or not", (path) => {
  for (const p of [rules(), rules({ [CONFIG]: "name: shop\n" })])
    expect(verdicts(p.json("validate", path))).toEqual(expected);
});

test.each([file("commas"), STYLE])("%s is not read as an agent", (path) => {
  expect(rules().json("validate", path)).toMatchObject({ status: 0, diagnostics: [], checked: [path] });
});

describeWith(client, "the real client", () => {
  test("loads each rule when the cases say", () => {
    const p = rules();
    const before = probe(p.dir).text;
    const after = probe(p.dir, { calls: [{ name: "Read", input: { file_path: p.path("src/a.ts") } }] }).text;
    const when = (text: string) => (before.includes(text) ? "always" : after.includes(text) ? "on a match" : "never");
    expect(RULES.map(([name]) => when(`Rule-${name}-text`))).toEqual(RULES.map(([, , , loads]) => loads));
  });
});
