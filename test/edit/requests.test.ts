import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { LOCK, repository } from "../sources/repository.js";
import { agent, CONFIG, skill, split } from "../support/agents.js";
import { type Project, places, project } from "../support/project.js";

const NEXT = "extends: nextjs\n";
const prompt = (p: Project, id: string) => p.read(`.claude/agents/${id}.md`);

function expectUntouched(p: Project, config: string) {
  expect(p.files(".claude-src")).toEqual({ "config.yaml": config });
  expect(p.exists(".claude")).toBe(false);
}

describe("an edit is written as a difference from the stack", () => {
  test.each([
    ["add agent cli-developer", "include:\n  agents: [cli-developer]\n"],
    ["remove agent web-developer", "exclude:\n  agents: [web-developer]\n"],
    ["remove command update-docs", "exclude:\n  commands: [update-docs]\n"],
    ["add skill pytest", "include:\n  skills: [pytest]\n"],
    ["remove skill playwright", "exclude:\n  skills: [playwright]\n"],
    ["add skill zod --to tester --preload", "stack:\n  tester:\n    added: [{ id: zod, preloaded: true }]\n"],
    ["add skill nextjs --to web-developer --no-preload", "stack:\n  web-developer:\n    added: [nextjs]\n"],
    ["remove skill vitest --from tester", "exclude:\n  skillsOf:\n    tester: [vitest]\n"],
  ])("%s", (command, added) => {
    const p = project({ [CONFIG]: NEXT });
    expect(p.json(...command.split(" "))).toMatchObject({ status: 0, saved: true, diagnostics: [] });
    expect(p.read(CONFIG)).toBe(NEXT + added);
    expect(p.run("compile", "--check").status).toBe(0);
  });

  test("so another stack still takes effect", () => {
    const p = project({ [CONFIG]: NEXT });
    p.run("remove", "skill", "playwright", "--from", "tester");
    p.run("add", "skill", "git-bisect", "--to", "tester");
    expect(prompt(p, "tester")).not.toContain("playwright");
    expect(prompt(p, "web-developer")).toContain("playwright");
    p.write({ [CONFIG]: p.read(CONFIG).replace("nextjs", "python-api") });
    expect(p.json("compile").diagnostics).toEqual([]);
    for (const id of ["pytest", "git-bisect", "flaky-tests"]) expect(prompt(p, "tester")).toContain(id);
    expect(prompt(p, "tester")).not.toContain("vitest");
    expect(p.exists(".claude/agents/web-developer.md")).toBe(false);
  });
});

test("add shows the diff and the files", () => {
  const p = project({ [CONFIG]: "agents: []\n" });
  expect(p.run("add", "agent", "planner")).toEqual({
    status: 0,
    stderr: "",
    stdout: `--- a/.claude-src/config.yaml
+++ b/.claude-src/config.yaml
@@ -1,1 +1,1 @@
-agents: []
+agents: [planner]

  update .claude-src/config.yaml
  create .claude/agents/planner.md
Done: 1 created, 1 updated.
`,
  });
});

test.each([
  ["add agent planner", 'the project already has the agent "planner"'],
  ["add skill nextjs --to web-developer", '"web-developer" already has the skill "nextjs"'],
  ["remove agent cli-developer", 'the project does not have the agent "cli-developer"'],
  ["remove skill pytest --from tester", '"tester" does not have the skill "pytest"'],
])("%s has nothing to change", (command, said) => {
  const p = project({ [CONFIG]: NEXT });
  expect(p.run(...command.split(" "))).toEqual({ status: 0, stderr: "", stdout: `Nothing to change: ${said}.\n` });
  expectUntouched(p, NEXT);
});

test.each([
  ["add agent planer", 1, 'Did you mean "planner"?'],
  ["remove command nothing", 1, 'no command is named "nothing"'],
  ["add skill ../x", 1, "invalid-id"],
  ["add skill zod --to cli-developer", 1, "Run `agentcc add agent cli-developer` first."],
  ["remove skill zod --from testr", 1, 'Did you mean "tester"?'],
  ["add source ./nowhere", 1, "is not a folder"],
  ["add source https://me:secret@example.invalid/a.git", 1, "holds a password"],
  ["remove source team", 1, 'the config has no source "team"'],
  ["add agent planner --to tester", 2, "--to is only for a skill"],
  ["add skill zod --preload", 2, "--to an agent"],
  ["add thing x", 2, "Allowed choices"],
  ["edit", 1, "agentcc add skill ID --to AGENT"],
])("%s is refused", (command, status, said) => {
  const p = project({ [CONFIG]: NEXT });
  const done = p.run(...command.split(" "));
  expect(done).toMatchObject({ status, stderr: expect.stringContaining(said) });
  expect(done.stderr).not.toContain("secret");
  expectUntouched(p, NEXT);
});

test("an edit that would not compile is not saved, and its error points into the file on disk", () => {
  const config = "agents:\n  - planner\nmaxTokens: 5\n";
  const p = project({ [CONFIG]: config });
  const result = p.json("add", "agent", "reviewer");
  expect(result).toMatchObject({ status: 1, saved: false });
  expect(places(result)).toEqual([`token-budget ${CONFIG}:3`, `token-budget ${CONFIG}:3`]);
  expectUntouched(p, config);
});

test("a file in the way stops an edit, until --force", () => {
  const p = project({ [CONFIG]: "agents: []\n", ".claude/agents/planner.md": "Mine" });
  expect(places(p.json("add", "agent", "planner"))).toEqual(["output-conflict .claude/agents/planner.md"]);
  expect(p.read(CONFIG)).toBe("agents: []\n");
  expect(p.json("add", "agent", "planner", "--force").saved).toBe(true);
  expect(Object.values(p.files(".agentcc/backups"))).toEqual(["Mine"]);
});

test.each([
  ["agent", "stack:\n  gone: [zod]\noverrides:\n  gone: { model: opus }\n"],
  ["skill", "stack:\n  planner: [gone]\n"],
  ["skill", "exclude:\n  skills: [gone]\n"],
  ["command", "include:\n  commands: [gone]\n"],
  ["command", "exclude:\n  commands: [gone]\n"],
  ["source", "sources: [gone]\n"],
])("remove takes out the %s that no longer exists from %j", (kind, config) => {
  const p = project({ [CONFIG]: `agents: [planner]\n${config}` });
  expect(p.json("remove", kind, "gone").diagnostics).toEqual([]);
  expect(p.read(CONFIG)).toBe("agents: [planner]\n");
});

test("a skill is known by its other name, and one in the agent's own field is left to the user", () => {
  const p = project({
    ...agent("qa", { "agent.yaml": "description: Tests\nskills: [zod]\n" }),
    ".claude-src/skills/long-name/SKILL.md": "---\nname: short\ndescription: Short\n---\nText\n",
    [CONFIG]: "stack:\n  qa: [short, vitest]\n",
  });
  p.run("remove", "skill", "long-name", "--from", "qa");
  expect(p.read(CONFIG)).toBe("stack:\n  qa: [vitest]\n");
  expect(places(p.json("remove", "skill", "zod", "--from", "qa"))).toEqual([
    "edit-unsupported .claude-src/agents/qa/agent.yaml:2",
  ]);
  expect(split(prompt(p, "qa")).fields.skills).toEqual(["zod"]);
});

test("a config keeps its encoding, its mode and the link to it", () => {
  const text = "\ufeffagents: [planner]\r\n";
  const p = project({ "shared.yaml": Buffer.from(text, "utf16le"), ...skill("a") });
  fs.chmodSync(p.path("shared.yaml"), 0o600);
  fs.symlinkSync("../shared.yaml", p.path(CONFIG));
  p.run("add", "agent", "tester");
  expect(fs.readFileSync(p.path("shared.yaml"), "utf16le")).toBe(text.replace("]", ", tester]"));
  expect(fs.statSync(p.path("shared.yaml")).mode & 0o777).toBe(0o600);
});

test("edits made at once are all kept", async () => {
  const p = project({ [CONFIG]: "agents: []\n" });
  await Promise.all(["planner", "tester", "debugger"].map((id) => p.start("add", "agent", id).done));
  expect(Object.keys(p.files(".claude/agents"))).toEqual(["debugger.md", "planner.md", "tester.md"]);
  expect(p.run("compile", "--check").status).toBe(0);
});

test("a git source is pinned when it is added, and its pin goes with it", () => {
  const { url, first } = repository(skill("ours", "Ours.", "skills"));
  const p = project({ [CONFIG]: "agents: [planner]\n" });
  expect(p.json("add", "source", `${url}#nowhere`).saved).toBe(false);
  expectUntouched(p, "agents: [planner]\n");
  expect(p.json("add", "source", `${url}#main`).saved).toBe(true);
  expect(p.read(LOCK)).toContain(first);
  expect(p.json("remove", "source", url).saved).toBe(true);
  expect(p.files(".claude-src")).toEqual({ "config.yaml": "agents: [planner]\n" });
});

test("a folder is added as a source by its path from the project", () => {
  const p = project({ [CONFIG]: "agents: [planner]\n", ...skill("ours", "Ours.", "team/skills") });
  expect(p.json("add", "source", "team/").saved).toBe(true);
  expect(p.json("add", "source", p.path("team")).saved).toBe(false);
  expect(p.read(CONFIG)).toBe("agents: [planner]\nsources: [./team]\n");
  p.run("add", "skill", "ours", "--to", "planner");
  expect(places(p.json("remove", "source", "team"))).toEqual([`unknown-skill ${CONFIG}:5`]);
  p.run("remove", "skill", "ours");
  p.run("remove", "source", "team");
  expect(p.read(CONFIG)).toBe("agents: [planner]\n");
});
