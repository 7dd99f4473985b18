import fs from "node:fs";
import { expect, test } from "vitest";
import { git } from "../plugin/support.js";
import { agent, CONFIG } from "../support/agents.js";
import { type Files, places, project } from "../support/project.js";
import { commitAll, MANIFEST } from "./support.js";

const under = (dir: string, files: Files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${dir}/${name}`, text]));

function twoProjects() {
  return project({
    ...under("a", { ...agent("qa"), [CONFIG]: "name: first\n" }),
    ...under("b", { ...agent("dev"), [CONFIG]: "name: second\n" }),
  });
}

test.each(["in one repository", "outside git"])("a second project %s can neither compile nor clean there", (where) => {
  const p = twoProjects();
  if (where === "in one repository") commitAll(p);
  expect(p.json("-C", "a", "compile", "-o", "out").status).toBe(0);
  const before = p.files("out");
  for (const command of ["compile", "clean"])
    expect(places(p.json("-C", "b", command, "-o", "out"))).toEqual(["output-taken ../out/.agentcc.json"]);
  expect(p.files("out")).toEqual(before);

  expect(p.run("-C", "a", "clean", "-o", "out").status).toBe(0);
  expect(p.run("-C", "b", "compile", "-o", "out").status).toBe(0);
});

test.each([1, 2])("a project's own .claude/ in format %i is not taken, even by force", (version) => {
  const p = project({ ...agent("qa"), ...under("b", agent("dev")) });
  p.run("compile");
  const files = { "agents/qa.md": JSON.parse(p.read(MANIFEST)).files["agents/qa.md"] };
  if (version === 1) p.write({ [MANIFEST]: JSON.stringify({ version, files }) });
  expect(places(p.json("-C", "b", "compile", "-o", ".claude", "--force"))).toEqual([`output-taken ../${MANIFEST}`]);
  expect(p.exists(".claude/agents/qa.md")).toBe(true);
});

test("a project that has moved takes its folder back with --force, which saves what it deletes", () => {
  const p = twoProjects();
  commitAll(p);
  p.write(under("a", agent("old")));
  p.run("-C", "a", "compile", "-o", "out");
  fs.renameSync(p.path("a"), p.path("c"));
  p.remove("c/.claude-src/agents/old");
  expect(p.json("-C", "c", "compile", "-o", "out").diagnostics).toMatchObject([
    { code: "output-taken", help: expect.stringContaining("--force") },
  ]);
  expect(places(p.json("-C", "c", "compile", "-o", "out", "--force"))).toEqual([
    "output-backed-up ../out/agents/old.md",
  ]);
  expect(p.json("-C", "c", "compile", "-o", "out")).toMatchObject({ status: 0, diagnostics: [] });
});

test.each(["out", "../out"])("a clone under another name writes the same manifest in %s", (out) => {
  const p = twoProjects();
  p.run("-C", "a", "compile", "-o", out);
  const manifest = p.read(`${out}/.agentcc.json`);
  commitAll(p);
  p.run("-C", "a", "compile", "-o", out);
  const committed = p.read(`${out}/.agentcc.json`);
  expect(JSON.parse(committed).files).toEqual(JSON.parse(manifest).files);
  git(p, ".", "clone", ".", "../clone");
  expect(p.runIn("../clone", "-C", "a", "compile", "-o", out).status).toBe(0);
  expect(p.read(`../clone/${out}/.agentcc.json`)).toBe(committed);
});

test("two projects share a marketplace, and neither may clean it", () => {
  const p = twoProjects();
  for (const dir of ["a", "b", "a"]) expect(p.run("-C", dir, "plugin", "build", "-o", "out").status).toBe(0);
  expect(places(p.json("-C", "a", "clean", "-o", "out"))).toEqual(["output-taken ../out/.agentcc.json"]);
  expect(fs.readdirSync(p.path("out/plugins"))).toEqual([".gitattributes", "first", "second"]);
});
