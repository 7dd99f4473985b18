import { expect, test } from "vitest";
import { deny, guards, hook, json, read, said } from "../setup/support.js";
import { type Files, type Project, places, project, writeFiles } from "../support/project.js";
import { agent, CONFIG, repository, skill } from "./repository.js";

const ROOT = ["$", "{CLAUDE_PLUGIN_ROOT}"].join("");
const built = (p: Project) => Object.keys(p.files(".claude")).filter((name) => name !== ".agentcc.json");

function using(files: Files, entry = "{ url: ../acme, include: all }", more = "") {
  const p = project({ [CONFIG]: `sources:\n  - ${entry}\n${more}` });
  writeFiles(p.path("../acme"), files);
  return p;
}

test.each(["../acme", "../acme/.claude"])("%s is a source with only a .claude/, beside a program's folders", (url) => {
  const p = using(
    {
      ".claude/agents/qa.md": agent("qa", "Follow .claude/docs/style.md."),
      ".claude/docs/style.md": "Style.\n",
      ".claude/docs/other.md": "Unnamed.\n",
      ".claude/CLAUDE.md": "Shared.\n",
      ".claude/settings.json": json(deny("Bash(a)")),
      ".claude/settings.local.json": json(deny("Bash(private)")),
      ".mcp.json": json({ mcpServers: { tracker: { command: "track" } } }),
      "src/commands/run.ts": "",
      "templates/index.html": "",
    },
    `{ url: ${url}, include: all }`,
  );
  expect(p.run("compile").status).toBe(0);
  expect(built(p)).toEqual(["CLAUDE.md", "agents/qa.md", "docs/style.md", "settings.json"]);
  expect([read(p), Object.keys(read(p, ".mcp.json").mcpServers)]).toEqual([deny("Bash(a)"), ["tracker"]]);
});

test("a source's own .claude/ is passed over when it has sources at its top", () => {
  const p = using({ "rules/tone.md": "Rule.\n", ".claude/agents/dev.md": agent("dev", "Text.") });
  p.run("compile");
  expect(built(p)).toEqual(["rules/tone.md"]);
});

test("a plugin is read from the paths in its manifest, and its prompts bring the files that they name", () => {
  const p = using({
    ".claude-plugin/plugin.json": json({
      name: "tools",
      agents: ["./team/qa.md"],
      commands: "./cmd",
      skills: ["./extra/one", "./skills/two"],
      outputStyles: "./gone",
    }),
    "team/qa.md": agent("qa", `Read ${ROOT}/docs/qa.md.`),
    "team/unlisted.md": agent("unlisted", "Text."),
    "cmd/go.md": skill("Go", `Run "${ROOT}/bin/go.sh".\nSee ${ROOT}/templates/a.txt\nin ${ROOT}.\nAsk tools:qa.`),
    "extra/one/SKILL.md": skill("One", `See ${ROOT}/skills/two/SKILL.md`, "name: first"),
    "skills/two/SKILL.md": skill("Two"),
    "docs/qa.md": "Notes.\n",
    "bin/go.sh": "true\n",
    "templates/a.txt": "",
    "CLAUDE.md": "For contributors.\n",
  });
  expect(places(p.json("compile")).sort()).toEqual([
    "source-incomplete ../acme/.claude-plugin/plugin.json:11",
    ...[5, 6, 7].map((line) => `source-incomplete ../acme/cmd/go.md:${line}`),
  ]);
  expect(built(p)).toEqual([
    "agents/qa.md",
    "bin/go.sh",
    "commands/go.md",
    "docs/qa.md",
    "skills/first/SKILL.md",
    "skills/two/SKILL.md",
  ]);
  expect(p.read(".claude/commands/go.md")).toContain('Run ".claude/bin/go.sh".');
  expect(p.read(".claude/agents/qa.md")).toContain("Read .claude/docs/qa.md.");
  expect(p.read(".claude/skills/first/SKILL.md")).toContain("See .claude/skills/two/SKILL.md");
});

const MARKETPLACE = {
  ".claude-plugin/marketplace.json": json({
    name: "acme",
    owner: { name: "Acme" },
    plugins: [
      { name: "one", source: "./plugins/one" },
      { name: "two", source: "./plugins/two", strict: false, ...guards(hook("check")) },
      { name: "far", source: { source: "github", repo: "acme/far" } },
    ],
  }),
  "plugins/one/agents/qa.md": agent("qa", "First."),
  "plugins/two/agents/qa.md": agent("qa", "Second."),
  "plugins/two/commands/go.md": skill("Go"),
};

test("a marketplace offers the plugins that it holds, and update reports a change in any", () => {
  const source = repository(MARKETPLACE);
  const p = project({
    [CONFIG]: `sources: [${source.url}]\ninclude: { agents: [qa], commands: [go], settings: [two:hooks] }`,
  });
  expect(said(p.json("compile"))).toEqual([
    'update-hook: the settings piece "two:hooks" gains the hook PreToolUse: check',
  ]);
  expect(p.read(".claude/agents/qa.md")).toContain("First.");
  source.commit({ "plugins/two/commands/go.md": skill("Go on") });
  expect(p.json("update").sources[0].changes).toEqual([{ kind: "command", id: "go", action: "changed" }]);
});

test("all of a marketplace names what it leaves out, and `plugins` chooses among them", () => {
  const p = using(MARKETPLACE);
  expect(places(p.json("compile"))).toEqual(
    expect.arrayContaining([`source-incomplete ${CONFIG}:2`, "source-incomplete ../acme/plugins/two/agents/qa.md"]),
  );
  const choosing = (names: string) => {
    p.write({ [CONFIG]: `sources: [{ url: ../acme, include: all, plugins: [${names}] }]` });
    return said(p.json("compile"));
  };
  expect(choosing("two")).toEqual([]);
  expect(p.read(".claude/agents/qa.md")).toContain("Second.");
  expect(choosing("far, tow")).toEqual([
    'invalid-source: the marketplace only points to the plugin "far", and does not hold it',
    'invalid-source: the marketplace has no plugin "tow"',
  ]);
});

test("the later agents-inc layout compiles with its own template, and ejects", () => {
  const dir = "packages/cli/src/agents";
  const p = using(
    {
      [`${dir}/_templates/agent.liquid`]:
        "---\nname: {{ agent.name }}\ndescription: {{ agent.description }}\n---\n{{ identity }} {{ playbook }} {{ output }}\n",
      [`${dir}/dev/qa/metadata.yaml`]: "id: qa\ndescription: Tests\n",
      [`${dir}/dev/qa/identity.md`]: "Who.",
      [`${dir}/dev/qa/playbook.md`]: "How.",
      [`${dir}/dev/qa/output.md`]: "What.",
      [`${dir}/security/identity.md`]: agent("identity", "A single file."),
    },
    "../acme",
    "agents: [qa, identity]",
  );
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(p.read(".claude/agents/qa.md")).toContain("Who. How. What.");
  expect(p.json("eject", "agent", "qa").diagnostics).toEqual([]);
});
