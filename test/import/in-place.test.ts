import fs from "node:fs";
import { expect, test } from "vitest";
import { agent, CONFIG, split } from "../support/agents.js";
import { places, project } from "../support/project.js";
import { agentFile, skillFile } from "./files.js";

const PNG = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff, 0x0d, 0x0a]);
const HAND_WRITTEN = {
  ".claude/agents/qa.md": agentFile("qa", "tools: Read, Grep", "Check {{ this }}.\n"),
  ".claude/agents/team/old-name.md": agentFile("planner.v2"),
  ".claude/skills/ship/SKILL.md": skillFile(),
  ".claude/skills/ship/agents/helper.md": "Not an agent.\n",
  ".claude/skills/ship/logo.png": PNG,
  ".claude/skills/ship/scripts/go.sh": "#!/bin/sh\n",
  ".claude/commands/git/sync.md": "Sync $ARGUMENTS.\r\n",
  ".claude/CLAUDE.md": "Be brief.\n",
};
const USERS_OWN = {
  ".claude/settings.json": "{}\n",
  ".claude/agents/README.md": "Our agents.\n",
  "CLAUDE.md": "Root.\n",
};

test("imports .claude/, saves a copy, and owns only what it imported", () => {
  const p = project({ ...HAND_WRITTEN, ...USERS_OWN });
  fs.chmodSync(p.path(".claude/skills/ship/scripts/go.sh"), 0o755);
  const result = p.json("import");
  expect(result).toMatchObject({ status: 0, diagnostics: [] });
  expect(result.adopted.sort()).toEqual(Object.keys(HAND_WRITTEN).sort());
  for (const [file, content] of Object.entries(HAND_WRITTEN))
    expect(fs.readFileSync(p.path(`${result.backup}/${file}`))).toEqual(Buffer.from(content));
  expect(p.read(".claude-src/agents/team/planner.v2.md")).toBe(agentFile("planner.v2"));

  const { status, files } = p.json("compile");
  expect(status).toBe(0);
  expect(files.filter(({ action }) => action !== "unchanged")).toEqual([
    { path: ".claude/agents/planner.v2.md", action: "create" },
    { path: ".claude/agents/team/old-name.md", action: "delete" },
  ]);

  p.run("clean");
  expect(Object.keys(p.files(".claude"))).toEqual(["agents/README.md", "settings.json"]);
  p.run("compile");
  expect(fs.readFileSync(p.path(".claude/skills/ship/logo.png"))).toEqual(PNG);
  expect(fs.statSync(p.path(".claude/skills/ship/scripts/go.sh")).mode & 0o777).toBe(0o755);
  expect(p.read("CLAUDE.md")).toBe("Root.\n");
});

test("importing again changes nothing, and takes only what is new", () => {
  const p = project(HAND_WRITTEN);
  p.run("import");
  const before = p.files();
  expect(p.run("import", "--split")).toEqual({ status: 0, stdout: "Nothing new to import.\n", stderr: "" });
  expect(p.files()).toEqual(before);
  p.run("compile");
  p.write({ ".claude/agents/late.md": agentFile("late") });
  expect(p.json("import").imported).toEqual([
    { kind: "agent", id: "late", from: ".claude/agents/late.md", to: ".claude-src/agents/late.md" },
  ]);
});

test.each([[[]], [["--split"]]])("an import %j that lost its manifest is completed by the next", (flags) => {
  const p = project({ ...HAND_WRITTEN, ".claude/agents/two.md": agentFile("two", "", "One.\n\nTwo.\n") });
  p.run("import", ...flags);
  p.remove(".claude/.agentcc.json");
  expect(p.json("import")).toMatchObject({ status: 0, imported: [], diagnostics: [] });
  expect(p.run("compile").status).toBe(0);
  expect(p.exists(".claude/agents/team")).toBe(false);
});

test("outputs whose manifest was lost do not become sources", () => {
  const p = project({ [CONFIG]: "extends: general\n" });
  p.run("compile");
  p.remove(".claude/.agentcc.json");
  expect(p.json("import")).toMatchObject({ status: 0, imported: [], files: [] });
});

test("an edit between the import and the compile is a conflict", () => {
  const p = project(HAND_WRITTEN);
  p.run("import");
  p.write({ ".claude/agents/qa.md": agentFile("qa", "", "Newer.\n") });
  expect(places(p.json("compile", "--quiet"))).toContain("output-conflict .claude/agents/qa.md");
});

test("a file whose id has a different source is reported and left alone", () => {
  const p = project({ ...HAND_WRITTEN, ...agent("qa"), ".claude-src/CLAUDE.md": "Ours.\n" });
  const result = p.json("import");
  expect(result.status).toBe(1);
  expect(places(result)).toEqual(["not-imported .claude/CLAUDE.md", "not-imported .claude/agents/qa.md"]);
  expect(result.diagnostics[1].message).toContain(".claude-src/agents/qa/agent.yaml");
  expect(result.adopted).not.toContain(".claude/agents/qa.md");
  expect(p.read(".claude-src/CLAUDE.md")).toBe("Ours.\n");
  expect(p.read(".claude/agents/qa.md")).toBe(HAND_WRITTEN[".claude/agents/qa.md"]);
});

test("what cannot be a source stays as it is, and the rest compiles", () => {
  const left = {
    ".claude/agents/a1.md": agentFile("twin"),
    ".claude/agents/a2.md": agentFile("Twin"),
    ".claude/agents/broken.md": agentFile("broken", "tools: [Read\n  - x: ]: :"),
    ".claude/agents/escape.md": agentFile("../x"),
    ".claude/agents/late.md": `\n${agentFile("late")}`,
    ".claude/agents/latin.md": Buffer.from(agentFile("caf\xe9"), "latin1"),
    ".claude/agents/mode.md": agentFile("mode", "permissionMode: always"),
    ".claude/agents/nameless.md": "---\ndescription: x\n---\n",
    ".claude/commands/_draft.md": "Draft.\n",
    ".claude/commands/code.md": "---js\nprocess.exit(7)\n---\n",
    ".claude/skills/flat.md": skillFile(),
    ".claude/skills/group/deep/SKILL.md": skillFile(),
    ".claude/skills/lower/skill.md": skillFile(),
  };
  const p = project({ ...left, ".claude/agents/qa.md": agentFile("qa") });
  const result = p.json("import");
  expect(result).toMatchObject({ status: 0, adopted: [".claude/agents/qa.md"] });
  expect([...new Set(result.diagnostics.map(({ code, file }) => `${code} ${file}`))]).toEqual(
    Object.keys(left).map((file) => `not-imported ${file}`),
  );
  expect(p.run("compile").status).toBe(0);
  for (const [file, content] of Object.entries(left))
    expect(fs.readFileSync(p.path(file))).toEqual(Buffer.from(content));
});

test("links and clones stay in the hands of whatever keeps them", () => {
  const p = project({
    "shared/qa.md": agentFile("qa"),
    "../home/ship/SKILL.md": skillFile(),
    ".claude/agents/user.md": agentFile("user", "skills: [ship]"),
    ".claude/skills/clone/SKILL.md": skillFile(),
    ".claude/skills/clone/.git/HEAD": "",
  });
  fs.symlinkSync("../../shared/qa.md", p.path(".claude/agents/qa.md"));
  fs.symlinkSync(`${p.home}/ship`, p.path(".claude/skills/ship"));
  expect(p.json("import")).toMatchObject({
    status: 0,
    adopted: [".claude/agents/user.md"],
    diagnostics: { length: 3 },
  });
  expect(p.json("compile")).toMatchObject({ status: 0, diagnostics: [] });
  p.run("clean");
  expect(p.read(".claude/agents/qa.md")).toBe(agentFile("qa"));
  expect(p.read(".claude/skills/ship/SKILL.md")).toBe(skillFile());
});

test("YAML that only Claude Code forgives is fixed in the source", () => {
  const text =
    "---\nname: qa\ndescription: Fixes: ticket #12, $& more\nmodel: haiku\nmodel: opus\ntools:\n\t- Read\n---\nBody.\n";
  const p = project({ ".claude/agents/qa.md": text });
  p.run("import");
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(split(p.read(".claude/agents/qa.md"))).toEqual({
    fields: { name: "qa", description: "Fixes: ticket #12, $& more", model: "opus", tools: "Read" },
    body: "Body.\n",
  });
});

test("agents with names that discovery reserves are still found", () => {
  const names = ["README", "_x", "intro", "output-format"];
  const files = Object.fromEntries(names.map((name) => [`.claude/agents/_old/${name}.md`, agentFile(name)]));
  const p = project({ ...files, ...agent("qa"), ".claude/agents/qa/inner.md": agentFile("inner") });
  p.run("import");
  expect(p.run("compile").status).toBe(0);
  expect(Object.keys(p.files(".claude/agents"))).toEqual([...names, "inner", "qa"].sort().map((name) => `${name}.md`));
});

test("a config that lists or excludes things keeps its bytes, and loses no file", () => {
  const config = "# Ours\nagents: [debugger] # for now\ncommands: []\nexclude:\n  agents: [reviewer]\n";
  const p = project({ ...HAND_WRITTEN, [CONFIG]: config, ".claude/agents/reviewer.md": agentFile("reviewer") });
  expect(places(p.json("import"))).toEqual(["not-imported .claude/agents/reviewer.md"]);
  expect(p.read(CONFIG)).toMatch(
    /^# Ours\nagents: \[debugger, qa, planner.v2\] # for now\ncommands: \["?git:sync"?\]\nexclude:/,
  );
  p.run("compile");
  expect(Object.keys(p.files(".claude/agents"))).toEqual(["debugger.md", "planner.v2.md", "qa.md", "reviewer.md"]);
  expect(p.exists(".claude/commands/git/sync.md")).toBe(true);
});

const FAULTY = { ".claude/agents/qa.md": agentFile("qa", "skills: [personal, react]", "<rules>\nBe kind.\n") };

test("text that the compiler refuses compiles under a new config", () => {
  const p = project(FAULTY);
  const result = p.json("import");
  expect(result.status).toBe(0);
  expect(places(result)).toEqual([
    "missing-skill .claude-src/agents/qa.md:4",
    "xml-unclosed .claude-src/agents/qa.md:6",
    `rule-lowered ${CONFIG}`,
    "import-differs .claude/agents/qa.md:4",
  ]);
  expect(p.run("compile").status).toBe(0);
});

test("the user's own config is not weakened: the faults are listed instead", () => {
  const p = project({ ...FAULTY, [CONFIG]: "name: shop\n" });
  const { status, stdout, stderr } = p.run("import");
  expect(status).toBe(1);
  expect(stderr).toContain("error[xml-unclosed]");
  expect(stdout).toContain("Fix the errors above");
  expect(p.read(CONFIG)).toBe("name: shop\n");
});

test.each([
  [{ [CONFIG]: "agents: qa\n" }, "invalid-value"],
  [{ ".claude/.agentcc.json": "{" }, "manifest-damaged"],
  [{ ".claude/.agentcc.json": '{"version": 9}' }, "unsupported-version"],
])("nothing is imported beside %j", (files, code) => {
  const p = project({ ...HAND_WRITTEN, ...files });
  const before = [p.files(".claude"), p.files(".claude-src")];
  expect(p.json("import")).toMatchObject({ status: 1, diagnostics: [{ code }] });
  expect([p.files(".claude"), p.files(".claude-src")]).toEqual(before);
});

test("compile points to import only where import is the fix", () => {
  const p = project({
    [CONFIG]: "include: { agents: [debugger] }\n",
    ...agent("qa"),
    ".claude/agents/debugger.md": agentFile("debugger"),
    ".claude/agents/qa.md": agentFile("qa"),
  });
  const { diagnostics } = p.json("compile");
  expect(diagnostics.map(({ file, help }) => [file, help.includes("agentcc import")])).toEqual([
    [".claude/agents/debugger.md", true],
    [".claude/agents/qa.md", false],
  ]);
  p.remove(".claude/agents/qa.md");
  p.run("import");
  expect(p.run("compile").status).toBe(0);
  expect(p.read(".claude/agents/debugger.md")).toBe(agentFile("debugger"));
});
