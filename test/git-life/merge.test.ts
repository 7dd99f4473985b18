import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { build, EXAMPLE, git, shop } from "../plugin/support.js";
import { spec } from "../specs/support.js";
import { agent, CONFIG, skill } from "../support/agents.js";
import { type Project, places, project, repository } from "../support/project.js";
import { commitAll, MANIFEST, merge } from "./support.js";

const edit =
  (id: string, text = "Changed.") =>
  (p: Project) =>
    p.write(agent(id, { "intro.md": `${text}\n` }));
const add = (id: string) => (p: Project) => p.write(agent(id));
const remove = (id: string) => (p: Project) => p.remove(`.claude-src/agents/${id}`);

test.each([
  ["edit and edit", edit("b"), edit("c")],
  ["add and add in one gap", add("b1"), add("b2")],
  ["add and add at the end", add("y"), add("z")],
  ["edit the last and add after it", edit("c"), add("d")],
  ["remove and remove", remove("b"), remove("c")],
  ["remove and edit", remove("a"), edit("b")],
  ["remove and add", remove("b"), add("b1")],
])("neighbouring agents merge cleanly: %s", (_, ours, theirs) => {
  const p = project({ ...agent("a"), ...agent("b"), ...agent("c") });
  expect(
    merge(
      p,
      () => ours(p),
      () => theirs(p),
    ),
  ).toEqual([]);
  expect(p.json("compile")).toMatchObject({ status: 0, diagnostics: [] });
  expect(git(p, ".", "status", "--porcelain")).toBe("");
});

test("edits merge cleanly however many agents share a divider", () => {
  const ids = Array.from({ length: 120 }, (_, index) => `id-${index}`);
  const p = project(Object.assign({}, ...ids.map((id) => agent(id))));
  const half = (odd: number) => () => {
    for (const id of ids.filter((_, index) => index % 2 === odd)) edit(id)(p);
  };
  expect(merge(p, half(0), half(1))).toEqual([]);
  expect(p.json("compile", "--check")).toMatchObject({ status: 0, diagnostics: [] });
});

test.each(["merge", "diff3", "zdiff3"])("a conflict in the style %s is read from both sides and repaired", (style) => {
  const p = project({
    [CONFIG]: "sources: [./team]\nstack: { qa: [money] }\n",
    ...agent("qa"),
    ...skill("money", "First.", "team/skills"),
  });
  const unmerged = merge(
    p,
    () => edit("qa", "Ours.")(p),
    () => edit("qa", "Theirs.")(p),
    ["compile"],
    style,
  );
  expect(unmerged).toContain(MANIFEST);
  edit("qa", "Both.")(p);
  p.write(skill("money", "Second.", "team/skills"));
  expect(places(p.json("compile", "--check"))).toContain(`output-stale ${MANIFEST}`);

  const repaired = p.json("compile");
  expect(repaired.diagnostics.map(({ code }) => code)).toEqual(["manifest-damaged", "output-backed-up"]);
  expect(p.read(".claude/skills/money/SKILL.md")).toContain("Second.");
  expect(p.read(".claude/agents/qa.md")).toContain("Both.");
  expect(p.json("compile", "--check")).toMatchObject({ status: 0, diagnostics: [] });
});

test.each(["--ours", "--theirs"])("an output taken with %s is still agentcc's, and a hand edit is not", (side) => {
  const p = project(agent("qa"));
  merge(
    p,
    () => edit("qa", "Ours.")(p),
    () => edit("qa", "Theirs.")(p),
  );
  edit("qa", "Both.")(p);
  p.write({ ".claude/agents/qa.md": "By hand." });
  expect(places(p.json("compile"))).toContain("output-conflict .claude/agents/qa.md");
  git(p, ".", "checkout", side, ".claude/agents/qa.md");
  expect(p.json("compile")).toMatchObject({ status: 0, diagnostics: [{ code: "manifest-damaged" }] });
});

test("a conflict in a marketplace is repaired by a build, under a version that neither side used", () => {
  const p = shop();
  const change = (text: string) => () => p.write({ [EXAMPLE]: text });
  expect(merge(p, change("Ours.\n"), change("Theirs.\n"), ["plugin", "build"])).toContain("marketplace/.agentcc.json");
  git(p, ".", "checkout", "--ours", EXAMPLE);
  expect(p.run("plugin", "build", "--check").status).toBe(1);
  expect(build(p)).toEqual({ shop: "1.0.2" });
  expect(p.json("plugin", "build", "--check")).toMatchObject({ status: 0, diagnostics: [] });
});

test("generated/ merges cleanly when two branches add neighbouring workflows", () => {
  const workflow = (name: string) => ({
    [`specs/workflows/${name}.md`]: spec(
      name,
      "### 1. Sum up\nSum it up.\n\n**Node:** `qa` (agent)\n**Input:** text\n**Output:** `summary: string`",
    ),
  });
  const p = project({ ...agent("qa"), ...workflow("first") });
  expect(
    merge(
      p,
      () => p.write(workflow("next-a")),
      () => p.write(workflow("next-b")),
    ),
  ).toEqual([]);
  expect(p.read("generated/.agentcc.json").match(/next-[ab]/g)).toHaveLength(2);
  expect(p.json("compile", "--check").status).toBe(0);
});

test("a conflict in format 1, with CRLF, proves the files of both sides", () => {
  const p = project({ ...agent("a"), ...agent("b"), ...agent("c") });
  p.run("compile");
  const line = (id: string) => `    "agents/${id}.md": "${JSON.parse(p.read(MANIFEST)).files[`agents/${id}.md`]}"`;
  const conflict = ["<<<<<<< HEAD", line("b"), "=======", line("c"), ">>>>>>> theirs"];
  p.write({
    [MANIFEST]: ["{", '  "version": 1,', '  "files": {', `${line("a")},`, ...conflict, "  }", "}"].join("\r\n"),
  });
  expect(places(p.json("clean"))).toEqual([`manifest-damaged ${MANIFEST}:5`]);
  expect(p.exists(".claude")).toBe(false);
});

test("--check fails on a damaged manifest, even when every file is right", () => {
  const p = project(agent("qa"));
  p.run("compile");
  p.write({ [MANIFEST]: "{" });
  expect(places(p.json("compile", "--check"))).toEqual([`manifest-damaged ${MANIFEST}`, `output-stale ${MANIFEST}`]);
});

test("a manifest in format 1 stays until something changes, and then becomes format 2", () => {
  const p = project({ ...agent("dev"), ...agent("qa") });
  p.run("compile");
  const files = Object.fromEntries(Object.entries(JSON.parse(p.read(MANIFEST)).files).filter(([, hash]) => hash));
  const old = JSON.stringify({ version: 1, files }, null, 2);
  p.write({ [MANIFEST]: old });
  expect(p.json("compile", "--check")).toMatchObject({ status: 0, diagnostics: [] });
  p.run("compile");
  expect(p.read(MANIFEST)).toBe(old);

  remove("dev")(p);
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(Object.keys(p.files(".claude"))).toEqual([".agentcc.json", "agents/qa.md"]);
  expect(JSON.parse(p.read(MANIFEST))).toMatchObject({ version: 2, files: { "agents/qa.md": files["agents/qa.md"] } });
});

test("a manifest in format 2 and a local record in format 1, each with a write pending, are understood", () => {
  const fixture = (name: string) => fs.readFileSync(path.join(repository, "test/fixtures", name));
  const p = project({
    [CONFIG]: "",
    [MANIFEST]: fixture("manifest-2.json"),
    ".agentcc/outputs/e026f56c08dcdea4.json": fixture("local-record-1.json"),
    ".claude/agents/written.md": "written\n",
    ".claude/agents/pending.md": "pending\n",
    ".claude/agents/theirs.md": "written\n",
    ".claude/skills/a/written.local.md": "written\n",
    ".claude/skills/a/pending.local.md": "pending\n",
  });
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(Object.keys(p.files(".claude"))).toEqual(["agents/theirs.md"]);
});

test("a clone with autocrlf stays clean, and writes the same manifest", () => {
  const p = shop();
  p.run("compile");
  commitAll(p);
  git(p, ".", "clone", "-c", "core.autocrlf=true", ".", "../clone");
  expect(p.read(`../clone/${EXAMPLE}`)).toContain("\r\n");
  expect(p.runIn("../clone", "compile", "--check").status).toBe(0);
  expect(p.runIn("../clone", "compile").status).toBe(0);
  expect(git(p, "../clone", "status", "--porcelain")).toBe("");

  p.write({ [EXAMPLE]: "New.\n", [`../clone/${EXAMPLE}`]: "New.\r\n" });
  expect([p.run("compile").status, p.runIn("../clone", "compile").status]).toEqual([0, 0]);
  expect(p.read(`../clone/${MANIFEST}`)).toBe(p.read(MANIFEST));
});
