import { describe, expect, test } from "vitest";
import { agent, CONFIG, skill, split } from "../support/agents.js";
import { places, project } from "../support/project.js";

const QA = ".claude/agents/qa.md";

describe("an agent from partials", () => {
  test("has a section for each partial, in order", () => {
    const p = project(
      agent("qa", {
        "agent.yaml": "title: QA\ndescription: Tests things\nmodel: haiku\ntools: [Read, Bash]\n",
        "critical-requirements.md": "Never edit a test to pass it.\n",
        "examples.md": "\nAn example.\n\n",
        "output-format.md": "## Report\n\n<output_format>\nA list.\n</output_format>\n",
        "critical-reminders.md": "Say what you ran.",
      }),
    );
    expect(p.run("compile")).toEqual({ status: 0, stderr: "", stdout: `  create ${QA}\nDone: 1 created.\n` });
    expect(p.read(QA)).toBe(`---
name: qa
description: Tests things
tools: Read, Bash
model: haiku
---

# QA

<role>
You test things.
</role>

<requirements>
Never edit a test to pass it.
</requirements>

<workflow>
Run the tests.
</workflow>

<examples>
An example.
</examples>

## Report

<output_format>
A list.
</output_format>

<reminders>
Say what you ran.
</reminders>
`);
  });

  test("leaves no section for a partial that is absent or empty", () => {
    const p = project(agent("qa", { "examples.md": " \n" }));
    p.run("compile");
    expect(split(p.read(QA)).body).toBe(
      "\n# qa\n\n<role>\nYou test things.\n</role>\n\n<workflow>\nRun the tests.\n</workflow>\n",
    );
  });

  test("takes its category's output format unless it has one", () => {
    const p = project({
      ...agent("team/qa"),
      ...agent("team/own", { "output-format.md": "Its own." }),
      ".claude-src/agents/team/output-format.md": "The category's.",
    });
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(p.read(QA)).toContain("<output_format>\nThe category's.\n");
    expect(p.read(".claude/agents/own.md")).toContain("<output_format>\nIts own.\n");
  });

  test("passes every field of the client through, and none of the compiler's", () => {
    const fields = {
      description: "Tests things",
      permissionMode: "plan",
      maxTurns: 5,
      mcpServers: ["docs", { local: { command: "node", args: ["server.js", "--port", "010"] } }],
      hooks: { Stop: [{ hooks: [{ type: "command", command: "echo '--- done' # now" }] }] },
      memory: "project",
      background: true,
      effort: 3,
      isolation: "worktree",
      color: "red",
      initialPrompt: "no",
      omitClaudeMd: true,
    };
    const yaml = JSON.stringify({ id: "qa", title: "T", vars: { a: 1 }, sanitize: true, ...fields }, null, 2);
    const p = project(agent("folder", { "agent.yaml": yaml }));
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(split(p.read(QA)).fields).toEqual({ name: "qa", ...fields });
  });

  test("inherits fields and partials through extends, and null takes a field away", () => {
    const p = project({
      ...agent("base", { "agent.yaml": "description: Base\nmodel: opus\ntools: Read\n", "examples.md": "Shared." }),
      ".claude-src/agents/qa/agent.yaml": "extends: base\ntools: null\n",
      ".claude-src/agents/qa/intro.md": "You are stricter.",
    });
    expect(p.json("compile").diagnostics).toEqual([]);
    const { fields, body } = split(p.read(QA));
    expect(fields).toEqual({ name: "qa", description: "Base", model: "opus" });
    expect(body).toMatch(/You are stricter\..*Run the tests\..*Shared\./s);
  });

  test("may extend its own id from the library", () => {
    const library = project({ [CONFIG]: "agents: [reviewer]" });
    const p = project({ ".claude-src/agents/reviewer/agent.yaml": "extends: reviewer\nmaxTurns: 7\n" });
    library.run("compile");
    p.run("compile");
    const [theirs, ours] = [library, p].map((each) => split(each.read(".claude/agents/reviewer.md")));
    expect(ours).toEqual({ body: theirs.body, fields: { ...theirs.fields, maxTurns: 7 } });
  });

  test("reads the agents-inc spellings of fields", () => {
    const yaml = "description: D\npermission_mode: plan\ndisallowed_tools: [Bash]\n";
    const p = project(agent("qa", { "agent.yaml": yaml }));
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(split(p.read(QA)).fields).toMatchObject({ permissionMode: "plan", disallowedTools: "Bash" });
  });

  test("warns of a misspelt partial", () => {
    const { diagnostics } = project(agent("qa", { "exampels.md": "x", "_notes.md": "x" })).json("compile");
    expect(diagnostics).toMatchObject([{ code: "unused-file", help: "Did you mean examples.md?" }]);
  });
});

describe("a single-file agent", () => {
  const body = "\n  Keep {{ this }}  \n\n\nas it is";
  const files = { ".claude-src/agents/qa.md": `---\nmine: 1\ndescription: D {{ x }}\ntools: Read\n---\n${body}` };

  test("keeps its body and its fields, unknown ones too", () => {
    const p = project(files);
    expect(places(p.json("compile"))).toEqual([
      "unknown-field .claude-src/agents/qa.md:2",
      "leftover-delimiter .claude-src/agents/qa.md:7",
    ]);
    expect(split(p.read(QA))).toEqual({
      fields: { name: "qa", mine: 1, description: "D {{ x }}", tools: "Read" },
      body,
    });
  });

  test("gains only its skills", () => {
    const p = project({ ...files, ...skill("a"), [CONFIG]: "stack: { qa: [a] }" });
    p.run("compile");
    expect(split(p.read(QA))).toMatchObject({
      fields: { tools: "Read, Skill" },
      body: `${body}\n\n<available_skills>\nBefore work that one of these skills covers, load it with the Skill tool.\n\n- \`a\`: About a\n</available_skills>\n`,
    });
  });
});

describe("sanitizing", () => {
  test("strips delimiters from prose and metadata, with a warning at each line", () => {
    const p = project(
      agent("qa", {
        "agent.yaml": 'title: "A {{{{ b }}}}"\ndescription: "x {{%% y %%}}"\n',
        "intro.md": "Hello {{ agent.name }}.\n\n{% include '/etc/passwd' %} and `{{ kept }}` and a lone }}\n",
      }),
    );
    const result = p.json("compile");
    expect(places(result)).toEqual(
      ["agent.yaml:1", "agent.yaml:2", "intro.md:1", "intro.md:3"].map(
        (at) => `delimiter-stripped .claude-src/agents/qa/${at}`,
      ),
    );
    const { fields, body } = split(p.read(QA));
    expect(fields.description).not.toMatch(/\{[{%]|[%}]\}/);
    expect(body).toContain("# A  b \n");
    expect(body).toContain("Hello  agent.name .\n\n include '/etc/passwd'  and `{{ kept }}` and a lone }}\n");
  });

  test.each([
    [CONFIG, "sanitize: false"],
    [".claude-src/agents/qa/agent.yaml", "description: D\nsanitize: false"],
  ])("is turned off in %s, and the text still never runs", (file, text) => {
    const p = project({ ...agent("qa", { "intro.md": "Dear {{ 1 | plus: 1 }}" }), [file]: text });
    expect(p.json("compile", "--strict").diagnostics).toEqual([]);
    expect(p.read(QA)).toContain("Dear {{ 1 | plus: 1 }}");
  });
});

test("maxTokens makes a budget an error, counting skills that the client adds", () => {
  const p = project({ ...agent("qa"), ...skill("a", "word ".repeat(300)), [CONFIG]: "maxTokens: 200\n" });
  expect(p.json("compile").status).toBe(0);
  p.write({ [CONFIG]: "maxTokens: 200\npreload: frontmatter\nstack: { qa: [{ id: a, preloaded: true }] }\n" });
  expect(places(p.json("compile"))).toEqual([`token-budget ${CONFIG}:1`]);
});

describe("a blank `tools`", () => {
  test("is an error in an agent.yaml that extends nothing", () => {
    const result = project(agent("qa", { "agent.yaml": "description: Tests\ntools:\n" })).json("compile");
    expect(places(result)).toEqual(["invalid-value .claude-src/agents/qa/agent.yaml:2"]);
    expect(result.diagnostics[0].help).toContain("`tools: []`");
  });

  test("means none in a single-file agent, which still gets Skill for a dynamic skill", () => {
    const p = project({
      ".claude-src/agents/qa.md": "---\nname: qa\ndescription: Tests\ntools:\n---\nTest.\n",
      ...skill("a"),
      [CONFIG]: "stack: { qa: [a] }\n",
    });
    expect(p.run("compile").status).toBe(0);
    expect(split(p.read(QA)).fields.tools).toBe("Skill");
  });
});

test("an agent with invalid YAML is still known by its id, so that the fault itself is reported", () => {
  const p = project({
    ".claude-src/agents/file.md": '---\nname: qa\ndescription: "a "b" c"\n---\nTest.\n',
    ...agent("folder", { "agent.yaml": "id: dev\ntools: [Read\n" }),
    [CONFIG]: "agents: [qa, dev]\n",
  });
  expect(places(p.json("compile"))).toEqual([
    "invalid-yaml .claude-src/agents/file.md:3",
    "invalid-yaml .claude-src/agents/folder/agent.yaml:2",
  ]);
});

test("a template variable in a plain single-file agent is answered with the name that renders it", () => {
  const p = project({ ".claude-src/agents/qa.md": "---\ndescription: Tests\n---\nRun {{ vars.runner }}.\n" });
  expect(p.json("compile").diagnostics).toMatchObject([
    { code: "template-artifact", help: expect.stringContaining("*.md.liquid") },
  ]);
});

test("one bad field neither breaks the uses of the others nor hides their faults", () => {
  const p = project(
    agent("qa", {
      "agent.yaml": "description: Tests\nmaxTurns: many\ntools: [Read]\nteam: web\nskills: [nope]\n",
      "examples.md.liquid": "{{ agent.tools[0] }} {{ agent.team }}",
    }),
  );
  const codes = p.json("compile").diagnostics.map(({ code }) => code);
  expect(codes).toEqual(["invalid-value", "unknown-field", "missing-skill"]);
});

test("a list of tools that never closes is an error, though the client would take it for a name", () => {
  const p = project({ ".claude-src/agents/qa.md": "---\ndescription: Tests\ndisallowedTools: [Bash\n---\nTest.\n" });
  const { status, diagnostics } = p.json("compile");
  expect([status, p.exists(QA)]).toEqual([1, false]);
  expect(diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([
    { code: "invalid-value", line: 3 },
  ]);
});
