import { describe, expect, test } from "vitest";
import { agentFile, pluginJson, skillFile } from "../import/files.js";
import { agent, CONFIG, skill } from "../support/agents.js";
import { REFERENCE_FLOODS } from "../support/floods.mjs";
import { places, project } from "../support/project.js";

const hook = (command: string) => `hooks: { Stop: [{ hooks: [{ type: command, command: '${command}' }] }] }`;

/** The same files as sources, and as a hand-written .claude/. */
function both(files: Record<string, string>) {
  const under = (dir: string) => ({
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`${dir}/${name}`, text])),
    [`${dir}/agents/qa.md`]: agentFile("qa"),
    [`${dir}/skills/tone/SKILL.md`]: skillFile(),
    [`${dir}/skills/a/steps.md`]: "Steps.\n",
    [`${dir}/skills/a/SKILL.md`]: files["skills/a/SKILL.md"] ?? skillFile(),
    "docs/guide.md": "",
    "scripts/check.sh": "",
  });
  const said = (result) => places(result).map((place) => place.replace(/ \.claude(?:-src)?\//, " "));
  const compiled = said(project(under(".claude-src")).json("compile"));
  expect(said(project(under(".claude")).json("validate"))).toEqual(compiled);
  return compiled;
}

describe("compile and validate agree", () => {
  test.each([
    [
      "[steps](steps.md#one), [tone](../tone/SKILL.md), [guide](docs/guide.md), [up](../../../docs/guide.md)",
      undefined,
    ],
    [
      "[site](https://x.test/a.md), [top](#top), [text](url), [file](path/to/file.md), `[a](gone.md)`, a[0](b.c)",
      undefined,
    ],
    ["```md\n[a](gone.md) @gone.md\n```\n<!-- [a](gone.md) -->", undefined],
    ["Read @docs/guide.md, not @types/node or me@example.md. Write .claude/notes/out.md.", undefined],
    ["Ask the `qa` agent, or the `Explore` agent. Load the `tone` skill. Run `/compact`.", undefined],
    ["Run ${CLAUDE_SKILL_DIR}/steps.md and .claude/skills/a/steps.md.", undefined],
    ["Run the `ssh` agent, and use the `user` agent string.\n\n    [a](gone.md)", undefined],
    ["See [the steps](step.md).", "dead-reference"],
    ["[steps]: ./step.md", "dead-reference"],
    ["Follow [this](../_common/tone.md).", "dead-reference"],
    ["See `references/api.md`.", "dead-reference"],
    ["Read @steps.md.", "dead-reference"],
    ["Run ${CLAUDE_SKILL_DIR}/go.sh.", "dead-reference"],
    ["Run ${CLAUDE_PLUGIN_ROOT}/go.sh.", "dead-reference"],
    ["Run .claude/skills/tone/go.sh.", "dead-reference"],
    ["Status: !`bash scripts/gone.sh`", "dead-reference"],
    ["Use the `gone` agent.", "unknown-name"],
    ['Call it with subagent_type="gone".', "unknown-name"],
    ["Ask @agent-gone.", "unknown-name"],
    ["Load the `gone` skill.", "unknown-name"],
  ])("in a skill: %s", (text, code) => {
    expect(both({ "skills/a/SKILL.md": skillFile(undefined, `${text}\n`) })).toEqual(
      code ? [`${code} skills/a/SKILL.md:4`] : [],
    );
  });

  test.each([
    [hook("./scripts/check.sh --fix src/a.ts"), undefined],
    [hook("cd tools && ./run.sh"), undefined],
    [hook("node node_modules/x/cli.js"), undefined],
    ["tools: Agent(qa, Plan)", undefined],
    [hook("./check.sh"), "dead-reference"],
    [hook('python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.py'), "dead-reference"],
    ["mcpServers: [{ db: { command: node, args: [tools/server.js] } }]", "dead-reference"],
    ["tools: Agent(gone)", "unknown-name"],
  ])("in an agent: %s", (field, code) => {
    expect(both({ "agents/b.md": agentFile("b", field) })).toEqual(code ? [`${code} agents/b.md:4`] : []);
  });

  test("in a command, instructions and a skill's other files", () => {
    expect(
      both({
        "commands/go.md": "---\ncontext: fork\nagent: qua\n---\nGo.\n",
        "CLAUDE.md": "@../docs/guide.md\n@docs/guide.md\n",
        "skills/a/more.md": "[back](skill.md)\n",
        "skills/a/templates/readme.md": "[licence](LICENSE.md)\n",
      }),
    ).toEqual(["dead-reference CLAUDE.md:2", "unknown-name commands/go.md:3", "dead-reference skills/a/more.md:1"]);
  });
});

test("a warning names the partial, follows the disk through the cache, and leaves an embedded skill's link to the skill", () => {
  const p = project({
    [CONFIG]: "stack: { qa: [{ id: a, preloaded: true }] }\n",
    ...agent("qa", { "workflow.md": "One.\nRead [the guide](docs/guide.md).\n" }),
    ...skill("a", "See [steps](steps.md)."),
    ".claude-src/skills/a/steps.md": "",
  });
  expect(places(p.json("compile"))).toEqual(["dead-reference .claude-src/agents/qa/workflow.md:2"]);
  p.write({ "docs/guide.md": "" });
  expect(places(p.json("compile"))).toEqual([]);
  p.remove(".claude-src/skills/a/steps.md");
  expect(places(p.json("compile"))).toEqual(["dead-reference .claude-src/skills/a/SKILL.md:6"]);
});

test("removing an agent warns of the command that calls it, and a compile of one agent warns of nothing else", () => {
  const p = project({ [CONFIG]: "extends: general\n" });
  expect(p.json("compile", "reviewer").diagnostics).toEqual([]);
  expect(p.json("remove", "agent", "documentor").diagnostics).toMatchObject([
    { code: "unknown-name", subject: "documentor", file: expect.stringMatching(/commands\/update-docs\.md$/) },
  ]);
});

test("a plugin warns of what stays behind in the project", () => {
  const p = project({
    [CONFIG]: "name: shop\n",
    ".claude-src/skills/a/SKILL.md": skillFile(
      `description: A\n${hook(".claude/hooks/guard.sh")}`,
      "[guide](../../../docs/guide.md)\nRead .claude/notes/style.md and .claude/settings.json.\n",
    ),
    ...Object.fromEntries(
      [".claude/hooks/guard.sh", ".claude/notes/style.md", "docs/guide.md"].map((name) => [name, ""]),
    ),
    ".claude/settings.json": "{}",
  });
  expect(places(p.json("compile"))).toEqual([]);
  expect(places(p.json("plugin", "build"))).toEqual(
    [3, 5, 6].map((line) => `dead-reference .claude-src/skills/a/SKILL.md:${line}`),
  );
});

test("validate checks the scripts of settings and of a plugin, and a plugin's own names", () => {
  const hooks = (command: string) => JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
  const p = project({
    ".claude/agents/qa.md": agentFile("qa"),
    ".claude/settings.json": hooks("$CLAUDE_PROJECT_DIR/.claude/hooks/gone.sh"),
    "kit/.claude-plugin/plugin.json": pluginJson(),
    "kit/hooks/hooks.json": hooks("bash ${CLAUDE_PLUGIN_ROOT}/gone.sh"),
    "kit/agents/qa.md": agentFile("qa"),
    "kit/commands/go.md": "---\ndescription: Go\nagent: qa\n---\nUse the `kit:qua` agent, or the `other:x` agent.\n",
  });
  expect(places(p.json("validate", ".claude", "kit"))).toEqual([
    "dead-reference .claude/settings.json:1",
    "unknown-name kit/commands/go.md:3",
    "unknown-name kit/commands/go.md:5",
    "dead-reference kit/hooks/hooks.json:1",
  ]);
});

test("import says which links it breaks", () => {
  const p = project({ "team/skills/a/SKILL.md": skillFile(undefined, "[list](../../list.md)\n"), "team/list.md": "" });
  expect(places(p.json("import", "team"))).toEqual(["dead-reference .claude-src/skills/a/SKILL.md:4"]);
});

test("in the user's own folder, paths to skills resolve from any project", () => {
  const p = project({
    [CONFIG]: "stack: { qa: [{ id: a, preloaded: true }] }\n",
    ...agent("qa", { "workflow.md": "Run .claude/skills/a/go.sh.\n" }),
    ...skill("a", 'Run "$CLAUDE_PROJECT_DIR/.claude/skills/a/go.sh".'),
    ".claude-src/skills/a/go.sh": "cat '.claude/skills/a/SKILL.md'",
  });
  expect(p.json("compile", "--output", `${p.home}/.claude`).diagnostics).toEqual([]);
  expect(p.read("../home/.claude/agents/qa.md")).toMatch(
    /from ~\/.claude\/skills\/a\/\..*Run ~\/.claude\/skills\/a\/go.sh/s,
  );
  expect(p.read("../home/.claude/skills/a/SKILL.md")).toContain(`"${p.home}/.claude/skills/a/go.sh"`);
  expect(p.read("../home/.claude/skills/a/go.sh")).toBe(`cat '${p.home}/.claude/skills/a/SKILL.md'`);
  p.env.CLAUDE_CONFIG_DIR = `${p.home}/config`;
  p.run("compile", "--output", `${p.home}/config`);
  expect(p.read("../home/config/agents/qa.md")).toContain(`Run ${p.home}/config/skills/a/go.sh`);
});

// Anything quadratic would take hours at this length.
test.each(Object.entries(REFERENCE_FLOODS))("a megabyte of %s does not hide a problem before it", (_, flood) => {
  const p = project({
    [CONFIG]: "stack: { qa: [{ id: a, preloaded: true }] }\nrules: { unresolved-merge: warn, dead-reference: error }\n",
    ...agent("qa"),
    ...skill("a", `[first](gone.md)\n${flood(2 ** 20)}`),
  });
  const { diagnostics } = p.json("compile", "--dry-run");
  expect(diagnostics).toContainEqual(expect.objectContaining({ subject: "gone.md", line: 6 }));
  expect(diagnostics.length).toBeLessThanOrEqual(1000);
});
