import { expect, test } from "vitest";
import { agentFile, pluginJson, skillFile } from "../import/files.js";
import { client, probe } from "../support/claude.js";
import { describeWith } from "../support/needs.js";
import { project, writeFiles } from "../support/project.js";
import { verdicts } from "./verdicts.js";

const described = (name: string, description: string) =>
  `---\nname: ${name}\ndescription: ${description}\ntools: Read\n---\nBody.\n`;

/** Each agent's file, what is said of it, and whether the client lists it. */
const AGENTS: [name: string, text: string | Buffer, said: string[], listed: boolean][] = [
  [
    "clean",
    `\ufeff${agentFile("clean", "# Note\ntools: Read Bash(npm run *), Agent(a, b)").replaceAll("\n", "\r\n")}`,
    ["warning tool-specifier:5", "warning unknown-name:5", "warning unknown-name:5"],
    true,
  ],
  ["none", agentFile("none", "tools: []"), [], true],
  ["a/b", agentFile("a/b"), [], true],
  ["colon", described("colon", "Checks logs. Example: a query"), ["warning yaml-needs-quotes:3"], true],
  ["bracket", described("bracket", "[beta] Checks"), ["warning yaml-needs-quotes:3"], true],
  ["tab", agentFile("tab", "tools:\n\t- Read"), ["warning yaml-needs-quotes:5"], true],
  ["twice", agentFile("twice", "model: opus\nmodel: haiku"), ["warning frontmatter-ignored:4"], true],
  ["hash", described("hash", "Summarise ticket #12"), ["warning yaml-comment-cut:3"], true],
  ["blank", agentFile("blank", "tools:"), ["warning ignored-value:4"], true],
  ["gone", agentFile("gone", "tools: Read, MultiEdit"), ["warning unknown-tool:4"], true],
  ["toolless", agentFile("toolless", "tools: Reed"), ["error unknown-tool:4"], true],
  ["snake", agentFile("snake", "max_turns: 3"), ["warning unknown-field:4"], true],
  ["allowed", agentFile("allowed", "allowed-tools: Read"), ["error unknown-field:4"], true],
  ["denied", agentFile("denied", "disallowed_tools: Bash"), ["error unknown-field:4"], true],
  [
    "values",
    agentFile("values", "model: gpt\ncolor: teal\nmemory: all"),
    ["warning unknown-model:4", "warning unknown-color:5", "error invalid-value:6"],
    true,
  ],
  ["rule", described("rule", "One --- two"), ["error frontmatter-ignored:3"], true],
  [
    "missing",
    agentFile("missing", "skills: [shipp, ship, other:x]"),
    ["error missing-skill:4", "warning missing-skill:4"],
    true,
  ],
  ["manual", agentFile("manual", "skills: [manual]"), ["error skill-not-loadable:4"], true],
  ["asks", agentFile("asks", "tools: Read", "First load the `ship` skill.\n"), ["warning skill-not-loadable:6"], true],
  ["tags", agentFile("tags", "", "<rules>\nBe kind.\n"), ["error xml-unclosed:5"], true],
  ["quoted", described("quoted", '"One --- two"'), ["error frontmatter-ignored:3"], false],
  ["invalid", described("invalid", '"Use "this" one"'), ["error invalid-yaml:3"], false],
  ["late", `\n${agentFile("late")}`, ["error frontmatter-missing:1"], false],
  ["comment", `<!-- Generated -->\n${agentFile("comment")}`, ["error frontmatter-missing:1"], false],
  ["a:b", agentFile("a:b"), ["error invalid-id:2"], false],
  ["vague", "---\nname: vague\n---\nBody.\n", ["error missing-field:1"], false],
  ["wide", Buffer.from(`\ufeff${agentFile("wide")}`, "utf16le"), ["error bad-encoding:1"], false],
];

/** The same for skills and commands, by their paths. */
const COPIES: [id: string, path: string, text: string, said: string[], listed: boolean][] = [
  ["ship", "skills/ship/SKILL.md", skillFile("name: alias\ndescription: Ships\nargument-hint: [a] [b]"), [], true],
  ["manual", "skills/manual/SKILL.md", skillFile("disable-model-invocation: true"), [], true],
  ["long", "skills/long/SKILL.md", skillFile(`description: ${"x".repeat(1600)}`), ["warning long-description:2"], true],
  ["broken", "skills/broken/SKILL.md", skillFile('description: "a "b" c"'), ["warning frontmatter-ignored:2"], true],
  ["flat", "skills/flat.md", skillFile(), ["error not-loaded"], false],
  ["deep", "skills/group/deep/SKILL.md", skillFile(), ["error not-loaded"], false],
  ["lower", "skills/lower/skill.md", skillFile(), ["error not-loaded"], false],
  ["git:sync", "commands/git/sync.md", "Sync for $100.\n", [], true],
  ["ship", "commands/ship.md", "Hidden by the skill.\n", ["error not-loaded"], true],
  ["old", "commands/old.md", skillFile("argument-hint: FILE", "Review $1.\n"), ["warning argument-index:4"], true],
];

function folder() {
  return project({
    ...Object.fromEntries(AGENTS.map(([, text], index) => [`.claude/agents/${index}.md`, text])),
    ...Object.fromEntries(COPIES.map(([, path, text]) => [`.claude/${path}`, text])),
    ".claude/agents/README.md": "Our agents.\n",
  });
}

test("each fault of a .claude/ folder is found, with the weight of its consequence", () => {
  const result = folder().json("validate");
  const expected = [
    ...AGENTS.map(([, , said], index) => [`.claude/agents/${index}.md`, said] as const),
    ...COPIES.map(([, path, , said]) => [`.claude/${path}`, said] as const),
  ];
  expect(verdicts(result)).toEqual(Object.fromEntries(expected.filter(([, said]) => said.length > 0)));
  expect(result.status).toBe(1);
});

test.each(["allowed-tools", "allowedTools"])("%s is not corrected to its opposite", (key) => {
  const p = project({ "qa.md": agentFile("qa", `${key}: Read`) });
  expect(p.json("validate", "qa.md").diagnostics).toMatchObject([{ help: "An agent's field is `tools`." }]);
});

test("faults that lie between files are found, also when one file is named", () => {
  const many = Array.from({ length: 21 }, (_, n) => [
    `.claude/skills/s${n}/SKILL.md`,
    skillFile(`description: ${"x".repeat(1480 + n)}`),
  ]);
  const p = project({
    ...Object.fromEntries(many),
    ".claude/agents/a.md": agentFile("qa"),
    ".claude/agents/team/b.md": agentFile("qa"),
    ".claude/agents/lead.md": agentFile("lead", "skills: [s1, personal]"),
    ".claude/settings.json": '{ "agent": "lead" }',
  });
  writeFiles(p.home, { ".claude/skills/personal/SKILL.md": skillFile() });
  expect(verdicts(p.json("validate"))).toEqual({
    ".claude/agents/a.md": ["error duplicate-id:2"],
    ".claude/agents/team/b.md": ["error duplicate-id:2"],
    ".claude/agents/lead.md": ["warning ignored-value:4"],
    ".claude/skills/s20/SKILL.md": ["warning skill-listing:1"],
  });
  expect(verdicts(p.json("validate", ".claude/agents/a.md"))).toEqual({
    ".claude/agents/a.md": ["error duplicate-id:2"],
  });
});

describeWith(client, "the real client", () => {
  test("lists just the agents, skills and commands that the cases say", () => {
    const { agents, commands } = probe(folder().dir);
    expect(AGENTS.map(([name]) => [name, agents.includes(name)])).toEqual(
      AGENTS.map(([name, , , listed]) => [name, listed]),
    );
    expect(COPIES.map(([id]) => [id, commands.includes(id)])).toEqual(COPIES.map(([id, , , , listed]) => [id, listed]));
  });

  test.each(["allowed", "rule"])("gives every tool to %s", (agent) => {
    expect(probe(folder().dir, { agent }).tools).toContain("Bash");
  });

  test("gives no tool to an agent whose `tools` is blank, also once it is compiled", () => {
    const p = project({ ".claude/agents/blank.md": agentFile("blank", "tools:") });
    expect(probe(p.dir, { agent: "blank" }).tools).toEqual([]);
    expect([p.run("import").status, p.run("compile").status]).toEqual([0, 0]);
    expect(probe(p.dir, { agent: "blank" }).tools).toEqual([]);
  });

  test("takes $1 for the second argument", () => {
    expect(probe(folder().dir, { prompt: "/old first second" }).text).toContain("Review second.");
  });

  test("gives every tool to a plugin's agent whose YAML is invalid", () => {
    const p = project({
      "kit/.claude-plugin/plugin.json": pluginJson(),
      "kit/agents/qa.md": described("qa", '"a "b" c"'),
    });
    expect(probe(p.dir, { pluginDirs: [p.path("kit")], agent: "kit:qa" }).tools).toContain("Bash");
    expect(p.json("validate", "kit").diagnostics).toMatchObject([
      { severity: "error", message: expect.stringContaining("every tool") },
    ]);
  });
});
