import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { skillFile } from "../import/files.js";
import { type Project, places, project } from "../support/project.js";

const SKILLS = { ".agents/skills/ship/SKILL.md": skillFile(), ".agents/skills/ship/ref/a.md": "A.\n" };
const LAYOUTS = [
  [".claude/skills", "../.agents/skills"],
  [".claude/skills/ship", "../../.agents/skills/ship"],
];

function link(p: Project, from: string, to: string) {
  fs.mkdirSync(path.dirname(p.path(from)), { recursive: true });
  fs.symlinkSync(to, p.path(from));
  return p;
}

test.each(LAYOUTS)("import, compile, prune and clean work through %s, and keep the link", (from, to) => {
  const p = link(project(SKILLS), from, to);
  const step = (...args: string[]) => {
    expect(p.json(...args)).toMatchObject({ status: 0, diagnostics: [] });
    expect(fs.readlinkSync(p.path(from))).toBe(to);
    return p.files(".agents/skills");
  };
  const original = step("import");
  expect(p.files(".claude-src/skills")).toEqual(original);
  expect(step("compile")).toEqual(original);
  p.write({ ".claude-src/skills/ship/ref/a.md": "B.\n" });
  const edited = step("compile");
  expect(edited["ship/ref/a.md"]).toBe("B.\n");
  expect(step("compile", "--check")).toEqual(edited);
  expect(step("clean")).toEqual({});
  // As in a new clone, since git keeps no empty folder.
  p.remove(".agents");
  expect(step("compile")).toEqual(edited);
  p.remove(".claude-src/skills");
  expect(step("compile")).toEqual({});
  expect(step("compile", "--check")).toEqual({});
});

test.each(LAYOUTS)("init and an import from elsewhere see the skills behind %s", (from, to) => {
  const p = link(project(SKILLS), from, to);
  expect(project().json("import", p.dir)).toMatchObject({ imported: [{ id: "ship" }], diagnostics: [] });
  expect(p.run("init", "--stack", "general", "--yes").stdout).toContain("Left 1 skill ");
  expect(p.run("compile", "--check").status).toBe(0);
  expect(fs.readlinkSync(p.path(from))).toBe(to);
  expect(p.read(".agents/skills/ship/ref/a.md")).toBe("A.\n");
});

test("a skill that something else keeps, or that is another's second name, is not taken", () => {
  const p = project({
    ".claude/skills/ship/SKILL.md": skillFile(),
    "node_modules/kit/SKILL.md": skillFile(),
    "vendor/.git": "gitdir: elsewhere\n",
    "vendor/sub/SKILL.md": skillFile(),
    "../home/mine/SKILL.md": skillFile(),
  });
  const links = { alias: "ship", kit: "../../node_modules/kit", mine: `${p.home}/mine`, sub: "../../vendor/sub" };
  for (const [name, to] of Object.entries(links)) link(p, `.claude/skills/${name}`, to);
  const result = p.json("import");
  expect(result.adopted).toEqual([".claude/skills/ship/SKILL.md"]);
  expect(places(result)).toEqual(Object.keys(links).map((name) => `not-imported .claude/skills/${name}/SKILL.md`));
});

test("a source is never pruned through a link to it", () => {
  const p = project({ ".claude-src/skills/ship/SKILL.md": skillFile() });
  p.run("compile");
  p.remove(".claude/skills/ship");
  link(p, ".claude/skills/ship", "../../.claude-src/skills/ship").run("clean");
  expect(p.read(".claude-src/skills/ship/SKILL.md")).toBe(skillFile());
});

test("a link that leads only to itself is in the way", () => {
  const p = link(project({ ".claude-src/skills/ship/SKILL.md": skillFile() }), ".claude/skills/ship", "ship");
  expect(places(p.json("compile"))).toContain("output-conflict .claude/skills/ship");
});
