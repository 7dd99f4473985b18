import fs from "node:fs";
import { expect, test } from "vitest";
import { agent, CONFIG, skill, TEMPLATES } from "../support/agents.js";
import { type Files, type Project, places, project } from "../support/project.js";

const sources = (p: Project) => p.files(".claude-src");

/** Files of the project's layout, moved into a source at team/. */
const inSource = (files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path.replace(".claude-src", "team"), text]));

function ejectUnchanged(p: Project, ...ejections: string[]) {
  expect(p.json("compile").ok).toBe(true);
  for (const ejection of ejections) expect(p.json("eject", ...ejection.split(" ")).diagnostics).toEqual([]);
  p.remove(".agentcc");
  expect(p.json("compile", "--check")).toMatchObject({ ok: true, diagnostics: [] });
}

test("every scaffold compiles, and warns of each blank until it is filled in", () => {
  const p = project();
  for (const args of ["agent review/123", "skill true", "command db:reset", "stack ours", "workflow note"])
    expect(p.json("new", ...args.split(" "))).toMatchObject({ ok: true, diagnostics: [] });
  p.write({ [CONFIG]: "extends: ours\n" });
  const first = p.json("compile");
  expect(first.ok).toBe(true);
  expect(places(first).map((place) => place.replace("placeholder .claude-src/", ""))).toEqual([
    ...["agent.yaml", "intro.md", "output-format.md", "workflow.md"].map((name) => `agents/review/123/${name}:1`),
    "commands/db/reset.md:2",
    "commands/db/reset.md:5",
    "skills/true/SKILL.md:3",
    "skills/true/SKILL.md:8",
    "stacks/ours/CLAUDE.md:1",
  ]);
  for (const [path, text] of Object.entries(sources(p)))
    p.write({ [`.claude-src/${path}`]: text.replaceAll("Replace this text:", "Here is") });
  expect(p.json("compile", "--strict").diagnostics).toEqual([]);
  expect([".claude/agents/123.md", "generated/workflows/note.ts"].every(p.exists)).toBe(true);
});

test.each([
  ["agent QA", "already-exists"],
  ["agent other/qa", "already-exists"],
  ["agent review", "already-exists"],
  ["skill mine", "already-exists"],
  ["workflow note", "already-exists"],
  ["workflow Note", "already-exists"],
  ["workflow README", "spec-name"],
  ["command two\twords", "invalid-id"],
  ["agent ../x", "invalid-id"],
  ["skill a/b", "invalid-id"],
  ["agent _draft", "invalid-id"],
  ["command README", "invalid-id"],
])("new %s is refused, and nothing changes", (args, code) => {
  const p = project({
    ...agent("review/qa"),
    ...skill("mine", "Mine.", ".claude/skills"),
    "specs/workflows/note.md": "x",
  });
  const before = p.files();
  expect(p.json("new", ...args.split(" "))).toMatchObject({ status: 1, diagnostics: [{ code }] });
  expect(p.files()).toEqual(before);
});

test("new says when it hides something, and when the config leaves it out", () => {
  const { stdout, stderr } = project({ [CONFIG]: "agents: [planner]\n" }).run("new", "agent", "tester");
  expect(stderr).toContain("agentcc eject agent tester");
  expect(stdout).toContain("agentcc add agent tester");
});

test("ejecting from the library changes no output, until a copy is edited", () => {
  const p = project({ [CONFIG]: "extends: general\n", ".claude-src/agents/review/output-format.md": "Ours.\n" });
  p.run("new", "workflow", "note");
  ejectUnchanged(p, "agent reviewer", "skill flaky-tests", "command fix-bug", "stack", "template", "template workflow");
  expect(Object.keys(p.files(TEMPLATES))).toEqual(expect.arrayContaining(["agent.liquid", "workflow/workflow.liquid"]));
  p.write({ ".claude-src/agents/review/reviewer/intro.md": "Edited.\n" });
  const changed = p.json("compile").files.filter(({ action }) => action !== "unchanged");
  expect(changed).toEqual([{ path: ".claude/agents/reviewer.md", action: "update" }]);
});

test("ejecting from a source keeps formats, inheritance, listed stacks and modes", () => {
  const p = project({
    [CONFIG]: "extends: listed\nsources: [team]\ncommands: []\n",
    ".claude-src/agents/output-format.md": "The project's format.\n",
    ...agent("own/child", { "agent.yaml": "extends: base\n" }),
    ".claude-src/agents/own/output-format.md": "The child's format.\n",
    ...inSource({
      ...agent("bare"),
      ...agent("cat/base"),
      ".claude-src/agents/cat/output-format.md": "The base's format.\n",
      ".claude-src/agents/planner/agent.yaml": "extends: planner\nmodel: opus\n",
      ".claude-src/agents/file.md": "---\nname: solo\ndescription: Alone\n---\nText.\n",
      ...skill("tool"),
      ".claude-src/skills/tool/go.sh": "echo\r\n",
      ".claude-src/stacks/general/stack.yaml": "extends: general\n",
      ".claude-src/stacks/general/CLAUDE.md": "The team's notes.\n",
      ".claude-src/config/stacks.yaml":
        "stacks:\n  - id: listed\n    extends: general\n    agents: { bare: &s [tool], base: *s, solo: [], tester: null }\n",
    }),
  });
  fs.chmodSync(p.path("team/skills/tool/go.sh"), 0o755);
  ejectUnchanged(p, "agent bare", "agent base", "agent planner", "agent solo", "skill tool", "stack", "stack general");
  expect(fs.statSync(p.path(".claude-src/skills/tool/go.sh")).mode & 0o777).toBe(0o755);
  expect(p.read(".claude/agents/child.md")).toContain("The child's format.");
});

test.each([
  ["agent qa", 1, "already-exists"],
  ["template skills", 1, "already-exists"],
  ["agent reviewer", 1, "eject-changes-output"],
  ["skill raect", 1, "unknown-skill"],
  ["template agnet", 1, "unknown-template"],
  ["stack", 2, "usage"],
])("eject %s is refused, and nothing is left", (args, status, code) => {
  const p = project({ ...agent("qa"), [`${TEMPLATES}/skills.liquid`]: "" });
  const tree = () => fs.readdirSync(p.dir, { recursive: true });
  const before = tree();
  expect(p.json("eject", ...args.split(" "))).toMatchObject({ status, diagnostics: [{ code }] });
  expect(tree()).toEqual(before);
});
