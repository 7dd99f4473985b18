import { expect, test } from "vitest";
import { agentFile, skillFile } from "../import/files.js";
import { CONFIG } from "../support/agents.js";
import { client, probe } from "../support/claude.js";
import { describeWith } from "../support/needs.js";
import { places, project } from "../support/project.js";
import { verdicts } from "./verdicts.js";

const RUN = "{ type: command, command: 'true' }";
const FLAT = `hooks:\n  PreToolUse:\n    - ${RUN}`;
const on = (event: string, hook = RUN, more = "") => `hooks:\n  ${event}:\n    - { ${more}hooks: [${hook}] }`;

/** An agent's fields, what is said of them, and whether the client still lists the agent. */
const AGENTS: [fields: string, said: string[], listed: boolean][] = [
  [on("PreToolUse", RUN, "matcher: Edit|Write, description: A note, "), [], true],
  [FLAT, ["error invalid-hook:6"], false],
  [on("PermissionRequest", "{ type: command, command: 'true', timeout: '5' }"), ["error invalid-hook:6"], false],
  [on("PreToolUse", "{ type: telegram }"), ["error invalid-hook:6"], false],
  [on("Stop", "{ type: telegram }"), ["warning invalid-hook:6"], true],
  [on("Stop", "{ type: command, comand: 'true' }"), ["error invalid-hook:6"], true],
  [on("Stop", "{ type: command, command: 'true', retries: 2 }"), ["warning unknown-field:6"], true],
  [on("PreToolUs"), ["error invalid-hook:5"], true],
  [on("PreToolBatch"), ["warning unknown-event:5"], true],
  [on("PreToolUse", RUN, "matcher: bash, "), ["warning ignored-value:6"], true],
  ["hooks:\n  PreToolUse:", ["warning invalid-hook:5"], true],
  ["mcpServers:\n  - docs\n  - db: { command: db }", [], true],
  ["mcpServers:\n  - db: { comand: db }", ["error invalid-server:5"], true],
  ["mcpServers:\n  db: { command: db }", ["error invalid-server:4"], true],
  ["mcpServers:\n  - { name: db, command: db }", ["error invalid-server:5"], true],
];

const file = (n: number) => `.claude/agents/a${n}.md`;
const agents = () => project(Object.fromEntries(AGENTS.map(([fields], n) => [file(n), agentFile(`a${n}`, fields)])));

test("an agent's hooks and servers are reported at their entries, with what is lost", () => {
  const result = agents().json("validate");
  expect(verdicts(result)).toEqual(
    Object.fromEntries(AGENTS.flatMap(([, said], n) => (said.length > 0 ? [[file(n), said]] : []))),
  );
  const dropped = result.diagnostics.filter(({ message }) => message.includes("drops this agent"));
  expect(dropped.map(({ file }) => file)).toEqual(AGENTS.flatMap(([, , listed], n) => (listed ? [] : file(n))));
});

test.each([[["compile"]], [["plugin", "build"]], [["validate"]]])("%j fails on a broken hook in any source", (args) => {
  const p = project({
    [CONFIG]: "name: shop\nauthor: Acme\nskills: [ship]\n",
    ".claude-src/agents/one.md": agentFile("one", FLAT),
    ".claude-src/agents/two/agent.yaml": `description: Works\n${FLAT}\n`,
    ".claude-src/agents/two/intro.md": "You work.\n",
    ".claude-src/agents/two/workflow.md": "Work.\n",
    ".claude-src/commands/go.md": skillFile(FLAT),
    ".claude-src/skills/ship/SKILL.md": skillFile(`description: Ships\n${FLAT}`),
  });
  const { status, diagnostics } = p.json(...args);
  expect(status).toBe(1);
  expect(places({ diagnostics: diagnostics.filter(({ severity }) => severity === "error") })).toEqual([
    "invalid-hook .claude-src/agents/one.md:6",
    "invalid-hook .claude-src/agents/two/agent.yaml:4",
    "invalid-hook .claude-src/commands/go.md:4",
    "invalid-hook .claude-src/skills/ship/SKILL.md:5",
  ]);
});

test("the config's overrides are checked as an agent's fields", () => {
  const p = project({
    [CONFIG]: `overrides:\n  qa:\n    hooks: { PreToolUse: [${RUN}] }\n    mcpServers: [{ db: { comand: db } }]\n`,
    ".claude-src/agents/qa.md": agentFile("qa"),
  });
  const result = p.json("compile");
  expect(places(result)).toEqual([`invalid-hook ${CONFIG}:3`, `invalid-server ${CONFIG}:4`]);
  expect(result.diagnostics[0].message).toContain("drops this agent");
  expect(result.diagnostics[1].help).toContain('"command"');
});

test("import reports a broken hook", () => {
  const { diagnostics } = project({ ".claude/agents/qa.md": agentFile("qa", FLAT) }).json("import");
  expect(diagnostics).toContainEqual(expect.objectContaining({ code: "invalid-hook", line: 6 }));
});

test("an agent whose hook's error is lowered compiles in full", () => {
  const p = project({
    [CONFIG]: "rules: { invalid-hook: warn }\n",
    ".claude-src/agents/qa/agent.yaml": `title: Chief Tester\ndescription: Works\n${on("Stopp")}\n`,
    ".claude-src/agents/qa/intro.md": "You work.\n",
    ".claude-src/agents/qa/workflow.md": "Work.\n",
  });
  expect(p.run("compile").status).toBe(0);
  expect(p.read(".claude/agents/qa.md")).toContain("Chief Tester");
});

const ON = ["true", "yes", "On", "1", '"TRUE"'];
const SPELLINGS = [...ON, "false", "no", "OFF", "0", "y"];
const flags = () =>
  project(
    Object.fromEntries(
      SPELLINGS.flatMap((word, n) => [
        [`.claude/skills/d${n}/SKILL.md`, skillFile(`description: Listed-${n}-\ndisable-model-invocation: ${word}`)],
        [`.claude/skills/u${n}/SKILL.md`, skillFile(`description: Helps\nuser-invocable: ${word}`)],
      ]),
    ),
  );

test("a skill's flags take every spelling that the client takes", () => {
  expect(places(flags().json("validate"))).toEqual([
    "ignored-value .claude/skills/d9/SKILL.md:3",
    "ignored-value .claude/skills/u9/SKILL.md:3",
  ]);
});

describeWith(client, "the real client", () => {
  test("lists just the agents that the cases say", () => {
    const listed = probe(agents().dir).agents;
    expect(AGENTS.map((_, n) => listed.includes(`a${n}`))).toEqual(AGENTS.map(([, , listed]) => listed));
  });

  test.each([
    ["[{ db: { command: 'true' } }]", true],
    ["{ db: { command: 'true' } }", false],
  ])("given the servers %s, finds one to start: %s", (servers, found) => {
    // The probe blocks every server, and the client says so of those that it has read.
    const { warnings } = probe(project({ [file(0)]: agentFile("a0", `mcpServers: ${servers}`) }).dir, { agent: "a0" });
    expect(warnings.some((line) => line.includes("MCP servers"))).toBe(found);
  });

  test("takes just those spellings for true", () => {
    const { text, commands } = probe(flags().dir);
    expect(SPELLINGS.filter((_, n) => !text.includes(`Listed-${n}-`))).toEqual(ON);
    expect(SPELLINGS.filter((_, n) => commands.includes(`u${n}`))).toEqual(ON);
  });
});
