import path from "node:path";
import { expect, test } from "vitest";
import { repository as source, agent as sourceAgent } from "../sources/repository.js";
import { agent, CONFIG } from "../support/agents.js";
import { project, repository } from "../support/project.js";

const NODE_OPTIONS = `--require ${JSON.stringify(path.join(repository, "test/git-life/held.cjs"))}`;

test.each(["EPERM", "EBUSY", "EACCES"])("a rename that meets %s is tried again", (HELD_CODE) => {
  const { url } = source({ "agents/qa.md": sourceAgent("qa", "Test it.") });
  const p = project({ [CONFIG]: `sources: [${url}]\nagents: [qa]\n` }, { NODE_OPTIONS, HELD_CODE, HELD_TIMES: "2" });
  expect(p.json("compile")).toMatchObject({ status: 0, diagnostics: [] });
  expect(p.read(".claude/agents/qa.md")).toContain("Test it.");
  expect([".claude/.agentcc.json", ".claude-src/lock.yaml", ".agentcc/.gitignore"].filter(p.exists)).toHaveLength(3);
});

test("a file that stays held is named, and the next compile completes", () => {
  const p = project(agent("qa"), { NODE_OPTIONS, HELD_CODE: "EPERM", HELD_TIMES: "99", HELD_PATH: "qa.md" });
  // A new folder would move into place whole.
  p.write({ ".claude/agents/.gitkeep": "" });
  expect(p.json("compile")).toMatchObject({
    status: 1,
    diagnostics: [{ code: "io-error", file: ".claude/agents/qa.md" }],
  });
  p.env.HELD_TIMES = "0";
  expect(p.json("compile")).toMatchObject({ status: 0, diagnostics: [] });
});

test("so is a new folder, which moves into place whole", () => {
  const p = project(agent("qa"), { NODE_OPTIONS, HELD_CODE: "EPERM", HELD_TIMES: "99", HELD_PATH: ".claude/agents" });
  expect(p.json("compile")).toMatchObject({ status: 1, diagnostics: [{ code: "io-error", file: ".claude/agents" }] });
  p.env.HELD_TIMES = "0";
  expect(p.json("compile")).toMatchObject({ status: 0, diagnostics: [] });
  expect(p.exists(".claude/agents/qa.md")).toBe(true);
});
