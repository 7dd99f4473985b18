import path from "node:path";
import { expect, test } from "vitest";
import { agentFile, skillFile } from "../import/files.js";
import { agent, CONFIG, skill } from "../support/agents.js";
import { corpus } from "../support/corpus.js";
import { describeWith } from "../support/needs.js";
import { project } from "../support/project.js";
import { verdicts } from "./verdicts.js";

test("a project is checked whole, with its specs and what its config leaves out, and nothing is written", () => {
  const p = project({
    [CONFIG]: "agents: [qa]\n",
    ...agent("qa", { "workflow.md": "<steps>\n" }),
    ...agent("idle", { "intro.md": "TODO: write\n" }),
    ...skill("ship"),
    ".claude/agents/mine.md": agentFile("mine", "skills: [ship]\ncolor: teal"),
    "specs/workflows/empty.md": "Not a spec.\n",
  });
  const before = p.files();
  const { "specs/workflows/empty.md": ofSpec, ...rest } = verdicts(p.json("validate"));
  expect(ofSpec?.[0]).toMatch(/^error spec-/);
  expect(rest).toEqual({
    ".claude-src/agents/qa/workflow.md": ["error xml-unclosed:1"],
    ".claude-src/agents/idle/intro.md": ["warning placeholder:1"],
    ".claude/agents/mine.md": ["warning unknown-color:5"],
  });
  expect(p.files()).toEqual(before);
  expect(p.json("validate", ".claude-src/agents/idle")).toMatchObject({
    status: 0,
    diagnostics: [{ code: "placeholder" }],
  });
  p.write({ [CONFIG]: "agents: qa\n" });
  expect(p.json("validate", ".claude-src/agents/idle")).toMatchObject({ status: 1, diagnostics: [{ file: CONFIG }] });
});

test("stale and edited outputs are left to compile --check", () => {
  const p = project(agent("qa"));
  p.run("compile");
  p.write({ ".claude/agents/qa.md": "Edited.\n" });
  expect(p.run("validate")).toEqual({ status: 0, stdout: "Checked 3 files: no problems.\n", stderr: "" });
  expect(p.run("validate", ".claude").status).toBe(1);
});

test("--strict fails on a warning, unless the project's rules turn it off", () => {
  const p = project({ ".claude/agents/qa.md": agentFile("qa", "color: teal") });
  expect([p.run("validate").status, p.run("validate", "--strict").status]).toEqual([0, 1]);
  p.write({ [CONFIG]: "rules: { unknown-color: off }\n" });
  expect([p.run("validate", "--strict").status, p.run("validate", "--strict", ".claude").status]).toEqual([0, 0]);
});

test("single files are told apart with no folder around them", () => {
  const p = project({
    "qa.md": agentFile("qa", "skills: [anything]\nargument-hint: x"),
    "go.md": skillFile("argument-hint: x\ntools: Read"),
    "ship/SKILL.md": skillFile("name: ship\ncolor: red"),
  });
  expect(verdicts(p.json("validate", "qa.md", "go.md", "ship/SKILL.md"))).toEqual({
    "qa.md": ["warning unknown-field:5"],
    "go.md": ["warning unknown-field:3"],
    "ship/SKILL.md": ["warning unknown-field:3"],
  });
});

test("a folder of sources is not mistaken for broken agents", () => {
  const p = project({
    "team/agents/qa/agent.yaml": "description: Tests\n",
    "team/agents/qa/intro.md": "You test.\n",
    "team/agents/qa/workflow.md": "</steps>\n",
  });
  for (const target of ["team", "team/agents/qa", "team/agents/qa/workflow.md"])
    expect(verdicts(p.json("validate", target))).toEqual({ "team/agents/qa/workflow.md": ["error xml-unopened:1"] });
});

test.each([[[]], [["nowhere"]], [["notes.txt"]], [["docs"]]])("validate %j finds nothing, and fails", (args) => {
  const p = project({ "notes.txt": "", "docs/guide.md": "---\ntitle: Guide\n---\n" });
  expect(p.json("validate", ...args)).toMatchObject({ status: 1, diagnostics: [{ code: "nothing-found" }] });
});

function nested() {
  return project({
    ".git/HEAD": "",
    "web app/.claude/agents/a,b.md": agentFile("qa", 'color: "100%\\n::error::x"\nmemory: all'),
  });
}

test("GitHub annotations name files from the top of the repository, and a user's text stays text", () => {
  const { status, stdout, stderr } = nested().run("validate", "-C", "web app", "--format", "github");
  expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
  expect(stdout.split("\n")).toEqual([
    expect.stringMatching(
      /^::warning file=web app\/.claude\/agents\/a%2Cb.md,line=4,col=8,endColumn=25,title=unknown-color::unknown colour "100%25%0A::error::x"%0AUse /,
    ),
    expect.stringMatching(/^::error .*line=5.*title=invalid-value::/),
    "Checked 1 file.",
    "",
  ]);
});

test("SARIF has a rule and a place for each result, and is printed on any outcome", () => {
  const p = nested();
  const sarif = (...args: string[]) => JSON.parse(p.run("validate", "--format", "sarif", "-q", ...args).stdout).runs[0];
  const { tool, results } = sarif();
  expect(results.map(({ ruleIndex, level }) => [tool.driver.rules[ruleIndex].id, level])).toEqual([
    ["unknown-color", "warning"],
    ["invalid-value", "error"],
  ]);
  expect(results[1].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: "web%20app/.claude/agents/a%2Cb.md", uriBaseId: "%SRCROOT%" },
    region: { startLine: 5, startColumn: 9, endColumn: 12 },
  });
  expect(sarif("nowhere").results).toMatchObject([{ ruleId: "nothing-found", locations: { length: 1 } }]);
  p.write({ "web app/.claude/agents/a,b.md": agentFile("qa") });
  expect(sarif().results).toEqual([]);
});

test("--format json is --json, which no other format goes with", () => {
  const p = nested();
  expect(p.run("validate", "--format", "json")).toEqual(p.run("validate", "--json"));
  expect(p.json("validate", "--format", "sarif").status).toBe(2);
});

describeWith({ "the corpus": corpus }, "real prompts", () => {
  test.each([
    ["voltagent", 28, ["yaml-needs-quotes"]],
    ["wshobson", 23, ["dead-reference"]],
    ["agents-inc", 149, ["broken-fence", "unused-file", "dead-reference"]],
  ])("%s has no error, and only warnings that are true", (set, count, codes) => {
    const { status, checked, diagnostics } = project().json("validate", path.join(corpus as string, set));
    expect({ status, count: checked.length }).toEqual({ status: 0, count });
    expect([...new Set(diagnostics.map(({ code }) => code))]).toEqual(codes);
  });
});
