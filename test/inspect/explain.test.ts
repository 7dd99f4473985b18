import { expect, test } from "vitest";
import { agent, CONFIG, skill } from "../support/agents.js";
import { type Project, project } from "../support/project.js";
import { ACME, SECRETS, WITH_SOURCE, WITH_STACK } from "./setup.js";

const explain = (p: Project, ...words: string[]) => p.json("explain", ...words).definition;
const reasons = (p: Project, ...words: string[]) =>
  explain(p, ...words).reasons.map(({ text, line }) => (line ? `${text}:${line}` : text));

test("a rule says what it hides, why it is used, what it becomes and when it loads", () => {
  const p = project({ ...WITH_STACK, ".claude-src/rules/tone.md": "Be kind to all.\n" });
  expect(explain(p, "tone")).toMatchObject({
    kind: "rule",
    layer: "project",
    shadows: [{ layer: "acme", file: "acme/rules/tone.md" }],
    used: true,
    reasons: [
      { text: "It is the project's own" },
      { text: "The stack company lists it", file: "acme/stacks/company/stack.yaml", line: 2 },
    ],
    files: [{ path: ".claude/rules/tone.md" }],
    loads: "At the start of every conversation.",
    tokens: 6,
  });
  const { stdout } = p.run("explain", "rule", "api/errors");
  for (const part of [
    "not used\n  `agentcc add rule api:errors`",
    "matches src/api/**.",
    ".claude/rules/api/errors.md",
  ])
    expect(stdout).toContain(part);
  expect(p.exists(".claude")).toBe(false);
});

test("the config's lines are the reasons, for and against", () => {
  const p = project({
    ...ACME,
    [CONFIG]: `sources: [acme]
extends: company
commands: []
include: { rules: [api/errors] }
exclude:
  rules: [tone]
  skillsOf: { debugger: [flaky-tests] }
stack: { planner: [{ id: flaky-tests, preloaded: true }] }
`,
  });
  expect(reasons(p, "api:errors")).toEqual(["The config includes it:4"]);
  expect(reasons(p, "tone")).toEqual(["The stack company lists it:2", "The config excludes it:6"]);
  expect(explain(p, "tone")).toMatchObject({ used: false, files: [{ path: ".claude/rules/tone.md" }] });
  expect(reasons(p, "fix-bug").at(-1)).toBe("The config's `commands` leaves it out:3");
  expect(reasons(p, "flaky-tests")).toEqual([
    "planner has it, preloaded, from the config:8",
    expect.stringMatching(/^tester has it, dynamic, from the stack general:\d+$/),
    "The config takes it from debugger:7",
  ]);
  expect([reasons(p, "stack"), reasons(p, "general")]).toEqual([
    ["The config extends it:2"],
    ["The stack company extends it:1"],
  ]);
});

test("a skill costs one figure while listed and another on load, wherever it lives", () => {
  const p = project({ ...WITH_SOURCE, ...skill("mine", "word ".repeat(200), ".claude/skills") });
  expect(p.run("explain", "money").stdout).toMatch(/^skill money: an estimated \d tokens listed, and \d on load\n/);
  expect(explain(p, "money").files).toMatchObject([{ path: ".claude/skills/money/SKILL.md" }]);
  const mine = explain(p, "mine");
  expect(mine).toMatchObject({ layer: ".claude/skills", used: true, files: [] });
  expect(mine.tokens).toBeGreaterThanOrEqual(200);
});

test("a style, a stack, a template and the instructions", () => {
  const p = project({ ...WITH_STACK, ".claude-src/CLAUDE.md": "Ours.\n" });
  const paths = (...words: string[]) => explain(p, ...words).files.map(({ path }) => path);
  expect(explain(p, "terse").loads).toContain('put "outputStyle": "Terse"');
  p.write({ ".claude-src/settings.json": '{ "outputStyle": "Terse" }' });
  expect(explain(p, "output-style", "terse").loads).toContain("since `outputStyle` names it");
  expect(paths("stack", "company")).toEqual(expect.arrayContaining([".claude/rules/tone.md", ".mcp.json"]));
  expect(explain(p, "stack", "nextjs").used).toBe(false);
  expect(paths("template", "agent")).toContain(".claude/agents/tester.md");
  expect(reasons(p, "instructions").map((text) => text.replace(/ gives.*/, ""))).toEqual([
    "The stack general",
    "The stack company",
    "The project",
  ]);
  const { tokens } = explain(p, "instructions");
  p.write({ [CONFIG]: `${WITH_STACK[CONFIG]}instructions: root\n` });
  expect(explain(p, "instructions")).toMatchObject({ files: [{ path: "CLAUDE.md" }], tokens });
});

test("each entry has its line and says what overrules it, and a piece names its scripts", () => {
  const p = project({
    ...WITH_STACK,
    ".claude-src/settings.yaml": "permissions: { deny: [Read(.env)] }\nmodel: opus\n",
    ".claude/settings.json": '{\n  "cleanupPeriodDays": 9\n}\n',
  });
  expect(explain(p, "acme:settings").entries).toMatchObject([
    {
      value: "sonnet",
      line: 2,
      status: "overruled",
      by: { id: "settings", file: ".claude-src/settings.yaml", line: 2 },
    },
    { value: "Bash(npm test)", line: 5, status: "wins" },
    { value: "Read(.env)", line: 8, status: "repeated" },
  ]);
  expect(explain(p, "settings", "acme:hooks").scripts).toEqual([
    { path: ".claude/hooks/guard.sh", file: "acme/hooks/guard.sh" },
  ]);
  const merged = () =>
    p.json("explain", "settings").entries.map(({ keys, layer, status }) => `${keys} ${layer} ${status}`);
  const expected = [
    "cleanupPeriodDays hand-written wins",
    "hooks,PreToolUse acme wins",
    "model acme overruled",
    "model project wins",
    "permissions,allow acme wins",
    "permissions,deny acme repeated",
    "permissions,deny project wins",
  ];
  expect(merged()).toEqual(expected);
  p.run("compile");
  expect(merged()).toEqual(expected);
  expect(p.run("explain", "settings").stdout).toContain(
    "model: sonnet\n    acme: acme/settings.json:2\n    overruled by settings (project: .claude-src/settings.yaml:2)",
  );
});

test("no variable, header or token is printed, not even in the line that a warning is about", () => {
  const token = `ghp_${"a1".repeat(18)}`;
  const command = `API_TOKEN=inline-77 curl -H 'Authorization: Bearer bearer-55' https://u:url-33@h.example/${token}`;
  const p = project({
    ...ACME,
    [CONFIG]: "sources: [acme]\ninclude: { settings: [cloud], mcp: [db, tracker] }\n",
    ".claude-src/settings.json": JSON.stringify({
      modle: "typo",
      env: { A: "s3cr3t-value" },
      hooks: { Stop: [{ hooks: [{ type: "command", command }] }] },
    }),
    ".claude-src/mcp.json": JSON.stringify({ mcpServers: { own: { command: "sh", args: ["-c", command] } } }),
    ".claude/settings.json": '{ "env": { "A": "theirs-11" } }',
  });
  const lines = ["list", "list mcp --verbose", "explain settings", "explain settings settings", "explain cloud"];
  const printed = [...lines, "explain mcp", "explain db", "explain tracker", "explain own"]
    .flatMap((line) => [line, `${line} --json`])
    .map((line) => p.run(...line.split(" ")))
    .map(({ stdout, stderr }) => stdout + stderr)
    .join("");
  expect(printed).toContain("API_TOKEN=*** curl -H 'Authorization: Bearer ***' https://h.example/***");
  for (const secret of [...SECRETS, token, "inline-77", "bearer-55", "url-33", "theirs-11"])
    expect(printed).not.toContain(secret);
});

test("an agent wins a bare id, and two other kinds make it ambiguous", () => {
  const p = project({ ...WITH_SOURCE, ...agent("tone"), ".claude-src/rules/money.md": "Round.\n" });
  expect([p.json("explain", "tone").agent.id, p.json("explain", "agent", "tone").agent.id]).toEqual(["tone", "tone"]);
  expect(p.json("explain", "money")).toMatchObject({
    status: 1,
    diagnostics: [{ code: "ambiguous-id", help: "Run `agentcc explain skill money` or `agentcc explain rule money`." }],
  });
});

test.each([
  ["trackr", 1, "unknown-agent", 'Did you mean "tracker"'],
  ["rule tome", 1, "unknown-id", 'Did you mean "tone"'],
  ["rul tone", 2, "usage", 'Did you mean "rule"'],
  ["skill", 2, "usage", "agentcc list skills"],
  ["instructions", 1, "unknown-id", ".claude-src/CLAUDE.md"],
])("explain %s is refused", (words, status, code, help) => {
  expect(project(WITH_SOURCE).json("explain", ...words.split(" "))).toMatchObject({
    status,
    diagnostics: [{ code, help: expect.stringContaining(help) }],
  });
});
