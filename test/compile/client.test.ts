// What an agent really gets: each warning is set beside what the real client sends.
import { expect, test } from "vitest";
import {
  CLIENT_AGENTS,
  CLIENT_SKILLS,
  MAIN_THREAD_TOOLS,
  OPTIONAL_TOOLS,
  TOOLS,
} from "../../src/clients/claude/facts.js";
import { agentFile, skillFile } from "../import/files.js";
import { CONFIG } from "../support/agents.js";
import { client, probe } from "../support/claude.js";
import { describeWith } from "../support/needs.js";
import { places, project } from "../support/project.js";

const withAgent = (fields: string, more = {}) =>
  project({ ".claude-src/agents/qa.md": agentFile("qa", fields), ...more });
const codes = (result) => result.diagnostics.map(({ code }) => code);
const count = (text: string, part: string) => text.split(part).length - 1;

describeWith(client, "the real client", () => {
  test("still reads AGENTS.md after init: once, nested ones too, and from a sub-folder", () => {
    const p = project({ "AGENTS.md": "ROOT-TEXT\n", "pkg/AGENTS.md": "NESTED-TEXT\n", "docs/a.md": "IMPORTED-TEXT\n" });
    expect(p.run("init", "--stack", "general", "--yes").status).toBe(0);
    p.write({ ".claude-src/CLAUDE.md": "OWN-TEXT @../docs/a.md\n" });
    expect(p.json("compile").diagnostics).toEqual([]);
    const sent = (dir: string, parts: string[]) => {
      const { text } = probe(dir);
      return parts.map((part) => count(text, `${part}-TEXT`));
    };
    expect(sent(p.dir, ["ROOT", "OWN", "IMPORTED"])).toEqual([1, 1, 1]);
    expect(sent(p.path("pkg"), ["ROOT", "OWN", "NESTED"])).toEqual([1, 1, 1]);
  });

  test.each([
    ["tools: Read, Bash(git log:*)", "tool-specifier", '"Bash(git log:*)" under permissions.allow', ["Bash", "Read"]],
    ["tools: Read, Bash\ndisallowedTools: Bash(git push:*)", "tool-specifier", "permissions.deny", ["Read"]],
    ["tools: Grep\nmemory: project", "tools-differ", "disallowedTools", ["Edit", "Grep", "Read", "Write"]],
  ])("gives an agent with %j other tools than it says", (fields, code, help, tools) => {
    const p = withAgent(fields);
    expect(p.json("compile").diagnostics).toMatchObject([{ code, help: expect.stringContaining(help) }]);
    expect(probe(p.dir, { agent: "qa" }).tools.sort()).toEqual(tools);
    p.remove(".claude-src");
    expect(codes(p.json("validate"))).toEqual([code]);
  });

  test("withholds no tool that is neither warned of nor explained", () => {
    // With ToolSearch, most tools would be sent by name only. Task is another name for Agent.
    const listed = TOOLS.filter((tool) => !["ToolSearch", "Task"].includes(tool));
    const p = withAgent(`tools: ${listed.join(", ")}`);
    expect(
      p
        .json("compile")
        .diagnostics.map(({ subject }) => subject)
        .sort(),
    ).toEqual(MAIN_THREAD_TOOLS);
    const notes = p.json("explain", "qa").agent.toolNotes.join(" ");
    const explained = listed.filter((tool) => new RegExp(`\\b${tool}\\b`).test(notes) && tool !== "Bash");
    expect(explained.sort()).toEqual([...OPTIONAL_TOOLS, "Glob", "Grep"].sort());
    const missing = (mode) => {
      const { tools } = probe(p.dir, { agent: "qa", mode, attended: true });
      return listed.filter((tool) => !tools.includes(tool) && !explained.includes(tool));
    };
    expect([missing("subagent"), missing("main")]).toEqual([MAIN_THREAD_TOOLS, []]);
  });

  test("has the skills and agents that are taken for its own, and accepts `manual`", () => {
    const p = withAgent("permissionMode: manual\nskills: [dataviz, run, update-config]");
    expect(p.json("compile").diagnostics).toEqual([]);
    const { agents, commands } = probe(p.dir);
    expect(CLIENT_SKILLS.filter((id) => !commands.includes(id))).toEqual([]);
    expect(agents.filter((id) => !CLIENT_AGENTS.includes(id))).toEqual(["qa"]);
  });

  test("hides a skill with `paths`, unless it is embedded", () => {
    const p = project({
      [CONFIG]: "stack: { dynamic: [go], embedded: [{ id: go, preloaded: true }] }\n",
      ".claude-src/skills/go/SKILL.md": skillFile('description: Go\npaths: "**/*.go"', "GO-TEXT\n"),
      ".claude-src/agents/listed.md": agentFile("listed", "skills: [go]"),
      ".claude-src/agents/dynamic.md": agentFile("dynamic"),
      ".claude-src/agents/embedded.md": agentFile("embedded"),
    });
    expect(places(p.json("compile"))).toEqual([
      "skill-hidden .claude-src/agents/listed.md:4",
      `skill-hidden ${CONFIG}:1`,
    ]);
    const calls = [{ name: "Skill", input: { skill: "go" } }];
    const got = ["listed", "dynamic", "embedded"].map((agent) =>
      probe(p.dir, { agent, calls }).text.includes("GO-TEXT"),
    );
    expect(got).toEqual([false, false, true]);
  });

  test("sends a listed skill as we embed it, and applies none of its fields", () => {
    const body = "BEGIN \\$1 \\$0.02 $1 \\\\$1 [$ARGUMENTS] \\$ARGUMENTS $ARGUMENTS[1] [$file] \\$file \\$HOME END\n";
    const guard = "hooks: { PreToolUse: [{ hooks: [{ type: command, command: touch ran }] }] }";
    const p = withAgent("tools: Read\nskills: [a]", {
      [CONFIG]: "stack: { other: [{ id: a, preloaded: true }] }\n",
      ".claude-src/agents/other.md": agentFile("other"),
      ".claude-src/skills/a/SKILL.md": skillFile(
        `description: A\narguments: [file]\ndisallowed-tools: Read\n${guard}`,
        body,
      ),
    });
    expect(codes(p.json("compile"))).toEqual(["skill-field-lost", "skill-field-lost"]);
    const calls = [{ name: "Read", input: { file_path: p.path(CONFIG) } }];
    const { text, tools } = probe(p.dir, { agent: "qa", hooks: true, calls });
    expect(p.read(".claude/agents/other.md")).toContain(/BEGIN.*END/.exec(text)?.[0] ?? "nothing was sent");
    expect([tools, text.includes("preloaded: true"), p.exists("ran")]).toEqual([["Read"], true, false]);
  });

  test("replaces a price, and runs a command in an example", () => {
    const p = project({
      ".claude-src/skills/a/SKILL.md": skillFile(undefined, "It costs $1 a month.\n```md\nSay !`date`\n```\n"),
    });
    expect(codes(p.json("compile"))).toEqual(["argument-replaced", "example-runs"]);
    expect(probe(p.dir, { prompt: "/a one two" }).text).toMatch(/costs two a month.*Say \[shell command/s);
  });

  test("shows an older model fewer skills", () => {
    const p = withAgent("model: claude-sonnet-4-5", { ".claude-src/agents/new.md": agentFile("new", "model: sonnet") });
    for (let index = 0; index < 30; index++)
      p.write({ [`.claude-src/skills/s${index}/SKILL.md`]: skillFile(`description: ABOUT ${"word ".repeat(78)}`) });
    expect(places(p.json("compile"))).toEqual(["skill-listing .claude-src/agents/qa.md:4"]);
    expect(["qa", "new"].map((agent) => count(probe(p.dir, { agent }).text, "ABOUT"))).toEqual([3, 30]);
  });
});

test.each([
  [{ "AGENTS.md": "Theirs.\n" }, "rules/agentcc-instructions.md"],
  [{ ".claude/AGENTS.md": "Theirs.\n" }, "rules/agentcc-instructions.md"],
  [{ "AGENTS.md": "Theirs.\n", "CLAUDE.md": "@AGENTS.md\n" }, "CLAUDE.md"],
  [{ "AGENTS.md": "Ours.\n" }, "CLAUDE.md"],
  [{ "AGENTS.md": "Theirs.\n", ".claude-src/CLAUDE.md": "@../AGENTS.md\n" }, "CLAUDE.md"],
])("with %j the instructions go to %s", (files, path) => {
  const p = project({ ".claude-src/CLAUDE.md": "Ours.\n" });
  p.run("compile");
  p.write(files);
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(["CLAUDE.md", "rules/agentcc-instructions.md"].filter((name) => p.exists(`.claude/${name}`))).toEqual([path]);
});

test("import says when AGENTS.md will start to load", () => {
  const p = project({ "AGENTS.md": "Theirs.\n", ".claude/CLAUDE.md": "Ours.\n" });
  expect(places(p.json("import"))).toEqual(["import-differs AGENTS.md"]);
});

test("as a rule, the instructions' references still resolve, the broken ones are reported, and prose stays", () => {
  const text =
    "@../Makefile [a](../docs/a.md) `@../x.md` @john.doe @types/node.js\n[r]: ../docs/a.md\n@nope.md\n[b](../no.md)\n";
  const p = project({ "AGENTS.md": "Theirs.\n", Makefile: "", "docs/a.md": "", ".claude-src/CLAUDE.md": text });
  expect(p.json("compile").diagnostics).toMatchObject([
    { code: "dead-reference", line: 3, subject: "@nope.md" },
    { code: "dead-reference", line: 4, subject: "../no.md" },
  ]);
  expect(p.read(".claude/rules/agentcc-instructions.md")).toBe(
    "@../../Makefile [a](../../docs/a.md) `@../x.md` @john.doe @types/node.js\n[r]: ../../docs/a.md\n@../nope.md\n[b](../../no.md)\n",
  );
});

test("init warns of an AGENTS.md that is only in a sub-folder, and its advice works", () => {
  const p = project({ "apps/web/AGENTS.md": "Theirs.\n" });
  expect(places(p.json("init", "--stack", "general", "--yes"))).toEqual(["agents-md-ignored apps/web/AGENTS.md"]);
  p.write({ "AGENTS.md": "" });
  p.run("compile");
  expect([p.exists(".claude/CLAUDE.md"), p.exists(".claude/rules/agentcc-instructions.md")]).toEqual([false, true]);
});
