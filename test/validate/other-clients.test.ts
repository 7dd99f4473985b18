import { expect, test } from "vitest";
import { CONFIG } from "../support/agents.js";
import { project } from "../support/project.js";

const BROKEN = {
  ".codex/agents/qa.toml": 'name = "qa"\ndescription = "Tests"\n',
  ".gemini/agents/qa.md": "---\nname: qa\ndescription: Tests\ncolor: blue\n---\nTest.\n",
  ".agents/skills/notes/SKILL.md": "---\nname: notes\n---\nWrite.\n",
};
const faulty = ({ diagnostics }) => [...new Set(diagnostics.map(({ file }) => file))].sort();

test("each client's files are checked with no project, as a whole or by their path", () => {
  const p = project({ ...BROKEN, ".github/workflows/ci.yml": "on: push\n" });
  const all = p.json("validate");
  expect([all.status, faulty(all)]).toEqual([1, Object.keys(BROKEN).sort()]);
  expect(faulty(p.json("validate", ".codex"))).toEqual([".codex/agents/qa.toml"]);
  for (const file of Object.keys(BROKEN)) expect(faulty(p.json("validate", file))).toEqual([file]);
});

test("in a project, only hand-written files are checked", () => {
  const p = project({ [CONFIG]: "clients: [codex, gemini]\nagents: [reviewer]\n" });
  p.run("compile");
  p.write(BROKEN);
  const { checked } = p.json("validate");
  expect(checked).toEqual(expect.arrayContaining(Object.keys(BROKEN)));
  expect(checked.filter((file) => file.includes("reviewer"))).toEqual([]);
});
