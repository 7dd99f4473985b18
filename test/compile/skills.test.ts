import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { agent, CONFIG, skill, split } from "../support/agents.js";
import { places, project } from "../support/project.js";

const QA = ".claude/agents/qa.md";
const PRELOAD = "stack: { qa: [{ id: a, preloaded: true }] }\n";

describe("preloaded skills", () => {
  test.each([
    ["auto", true, undefined],
    ["frontmatter", false, ["a"]],
    ["both", true, ["a"]],
  ])("under preload: %s", (mode, embedded, listed) => {
    const p = project({ ...agent("qa"), ...skill("a"), [CONFIG]: `${PRELOAD}preload: ${mode}` });
    expect(p.json("compile").diagnostics).toEqual([]);
    const { fields, body } = split(p.read(QA));
    expect(fields.skills).toEqual(listed);
    expect(body.includes("start from .claude/skills/a/.\n\nThe text of a.\n</skill>")).toBe(embedded);
  });

  test.each(["Status: !`git status`", "Run ${CLAUDE_SKILL_DIR}/go.sh"])("are listed when they hold %s", (text) => {
    const p = project({ ...agent("qa"), ...skill("a", text), [CONFIG]: PRELOAD });
    p.run("compile");
    expect(split(p.read(QA)).fields.skills).toEqual(["a"]);
    expect(p.read(QA)).not.toContain(text);
  });

  test("are not embedded when the agent lists them itself", () => {
    const p = project({
      ...agent("qa", { "agent.yaml": "description: D\nskills: [a]" }),
      ...skill("a"),
      [CONFIG]: PRELOAD,
    });
    p.run("compile");
    expect(split(p.read(QA)).fields.skills).toEqual(["a"]);
    expect(p.read(QA)).not.toContain("The text of a.");
  });

  test("have their faults reported once, as warnings, at the skill", () => {
    const p = project({ ...agent("qa"), ...skill("a", "<rules>\n{{ x }}\n```\nopen"), [CONFIG]: PRELOAD });
    const result = p.json("compile");
    expect(result.status).toBe(0);
    expect(places(result)).toEqual([
      "xml-unclosed .claude-src/skills/a/SKILL.md:6",
      "leftover-delimiter .claude-src/skills/a/SKILL.md:7",
      "broken-fence .claude-src/skills/a/SKILL.md:8",
    ]);
    expect(p.read(QA)).toContain("{{ x }}");
  });
});

test("a dynamic skill is a pointer, and brings the Skill tool", () => {
  const p = project({
    ...agent("qa", { "agent.yaml": "description: D\ntools: [Read]" }),
    ...skill("a"),
    ...skill("b"),
    ".claude-src/skills/b/metadata.yaml": "usageGuidance: Use for b.",
    [CONFIG]: "stack:\n  qa:\n    one: { id: a, usage: when a page changes }\n    two: b\n",
  });
  p.run("compile");
  const { fields, body } = split(p.read(QA));
  expect(fields.tools).toBe("Read, Skill");
  expect(body).toContain("- `a`: About a\n  Usage: when a page changes\n- `b`: About b\n  Usage: Use for b.\n");
  expect(body).not.toContain("The text of");
});

test("each skill is written once, and a single file becomes a folder", () => {
  const p = project({
    ...agent("qa"),
    ...agent("dev"),
    ...skill("a"),
    ".claude-src/skills/b.md": "No frontmatter.\r\n",
    [CONFIG]: "stack: { qa: [a, b, a], dev: [a] }",
  });
  const paths = p.json("compile").files.map(({ path }) => path);
  expect(paths).toEqual([".claude/agents/dev.md", QA, ".claude/skills/a/SKILL.md", ".claude/skills/b/SKILL.md"]);
  expect(p.read(".claude/skills/b/SKILL.md")).toBe("No frontmatter.\r\n");
});

test("a skill's name is an alias of its folder's", () => {
  const p = project({
    ...agent("qa"),
    ".claude-src/skills/folder/SKILL.md": "---\nname: alias\n---\n",
    [CONFIG]: "stack: { qa: [alias] }",
  });
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(p.read(QA)).toContain("- `folder`\n");
});

test("what the client would skip is reported", () => {
  const p = project({
    ...agent("qa", { "agent.yaml": "description: D\nskills: [nowhere]" }),
    ...skill("b"),
    ...skill("c"),
    ".claude-src/skills/a/SKILL.md": "---\ndisable-model-invocation: true\n---\n",
    ".claude-src/skills/b/metadata.yaml": "requires: [d]\nconflictsWith: [c]",
    [CONFIG]: "stack:\n  qa:\n    - a\n    - b\n    - c\n",
  });
  expect(places(p.json("compile"))).toEqual([
    "missing-skill .claude-src/agents/qa/agent.yaml:2",
    `skill-not-loadable ${CONFIG}:3`,
    `skill-conflict ${CONFIG}:4`,
    `skill-requires ${CONFIG}:4`,
  ]);
});

test("invalid frontmatter in a skill or command is read as the client repairs it, and copied as it is", () => {
  const text = "---\ndescription: Still read\nallowed-tools: [Read\n---\nBody\n";
  const hint = "---\nargument-hint: [file] [mode]\n---\nBody\n";
  const p = project({
    ...agent("qa"),
    ".claude-src/skills/a/SKILL.md": text,
    ".claude-src/commands/go.md": hint,
    [CONFIG]: "stack: { qa: [a] }",
  });
  const result = p.json("compile");
  expect(result.status).toBe(0);
  const at = ".claude-src/skills/a/SKILL.md:3";
  expect(places(result).sort()).toEqual([`unknown-tool ${at}`, `yaml-needs-quotes ${at}`]);
  expect([p.read(".claude/skills/a/SKILL.md"), p.read(".claude/commands/go.md")]).toEqual([text, hint]);
  expect(p.read(QA)).toContain("- `a`: Still read");
});

describe("hand-written skills", () => {
  const files = { ...agent("qa"), ...skill("a", "By hand.", ".claude/skills"), [CONFIG]: PRELOAD };

  test("are read in place, and never owned", () => {
    const p = project(files);
    expect(p.json("compile").files).toEqual([{ path: QA, action: "create" }]);
    expect(p.read(QA)).toContain("By hand.");
    p.run("clean");
    expect(Object.keys(p.files(".claude"))).toEqual(["skills/a/SKILL.md"]);
  });

  test("are copied when the output goes elsewhere", () => {
    const p = project(files);
    p.run("compile", "-o", "out");
    expect(p.read("out/skills/a/SKILL.md")).toContain("By hand.");
  });

  test("are taken back when they are our own copies, and warned of when they differ", () => {
    const p = project({ ...agent("qa"), [CONFIG]: "stack: { qa: [react] }" });
    p.run("compile");
    const manifest = p.read(".claude/.agentcc.json");
    p.remove(".claude/.agentcc.json");
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(p.read(".claude/.agentcc.json")).toBe(manifest);

    p.remove(".claude/.agentcc.json");
    fs.appendFileSync(p.path(".claude/skills/react/SKILL.md"), "Mine.\n");
    expect(places(p.json("compile"))).toEqual(["shadowed-skill .claude/skills/react/SKILL.md"]);
    expect(p.read(".claude/skills/react/SKILL.md")).toContain("Mine.");
  });
});
