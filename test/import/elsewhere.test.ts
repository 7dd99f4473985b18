import fs from "node:fs";
import { expect, test } from "vitest";
import { split } from "../support/agents.js";
import { places, project, readFiles, scratch, writeFiles } from "../support/project.js";
import { agentFile, pluginJson, skillFile } from "./files.js";

function folder(files) {
  const dir = scratch();
  writeFiles(dir, files);
  return dir;
}

test("a plugin is copied with its licence, and each thing that will differ is named", () => {
  const root = ["$", "{CLAUDE_PLUGIN_ROOT}"].join("");
  const market = folder({
    LICENSE: "MIT\n",
    "kit/.claude-plugin/plugin.json": pluginJson({ commands: "./extra" }),
    "kit/CLAUDE.md": "For contributors.\n",
    "kit/agents/qa.md": agentFile("qa", "skills: [kit:ship]\npermissionMode: bypassPermissions"),
    "kit/agents/license-checker.md": "---\ndescription: Checks licences\n---\nCheck.\n",
    "kit/commands/unused.md": "The manifest leaves this out.\n",
    "kit/extra/go.md": `Ask kit:qa.\nRun ${root}/scripts/go.sh.\n`,
    "kit/skills/ship/SKILL.md": skillFile(),
  });
  const before = readFiles(market);
  const p = project();
  const result = p.json("import", `${market}/kit`);
  expect(result).toMatchObject({ status: 0, adopted: [] });
  expect(places(result).map((place) => place.replace(/ \S*\/kit\//, " "))).toEqual([
    "import-differs agents/qa.md:5",
    "import-differs .claude-src/commands/go.md:1",
    "import-differs .claude-src/commands/go.md:2",
  ]);
  expect(Object.keys(p.files(".claude-src"))).toEqual([
    "agents/license-checker.md",
    "agents/qa.md",
    "commands/go.md",
    "config.yaml",
    "licenses/kit/LICENSE",
    "skills/ship/SKILL.md",
  ]);
  expect(p.json("compile")).toMatchObject({ status: 0, diagnostics: [{ code: "dead-reference", line: 2 }] });
  expect(split(p.read(".claude/agents/qa.md")).fields.skills).toEqual(["ship"]);
  expect(p.json("import", `${market}/kit`)).toMatchObject({
    status: 0,
    files: [],
    diagnostics: [{ code: "dead-reference" }],
  });
  expect(readFiles(market)).toEqual(before);
});

test("a folder of agent files gives its agents and skills, and not its documentation", () => {
  const dir = folder({
    "README.md": "# Agents\n",
    "docs/guide.md": "---\ntitle: Guide\ndescription: How to\n---\n",
    "core/qa.md": agentFile("qa"),
    "ship/SKILL.md": skillFile("name: ship"),
    "node_modules/x/a.md": agentFile("vendored"),
  });
  const { imported, diagnostics } = project().json("import", dir);
  expect(imported.map(({ to }) => to)).toEqual([".claude-src/agents/core/qa.md", ".claude-src/skills/ship"]);
  expect(diagnostics).toEqual([]);
});

test("agents that are partials already come with their category's output format", () => {
  const dir = folder({
    "agents/dev/output-format.md": "Reply in JSON.\n",
    "agents/dev/qa/agent.yaml": "description: Tests\n",
    "agents/dev/qa/intro.md": "You test.\n",
    "agents/dev/qa/workflow.md": "Test.\n",
  });
  const p = project();
  expect(p.json("import", dir)).toMatchObject({ status: 0, diagnostics: [] });
  p.run("compile");
  expect(p.read(".claude/agents/qa.md")).toContain("Reply in JSON.");
});

test("a link that leaves the folder brings nothing in", () => {
  const dir = folder({ secret: "KEY", "set/skills/ship/SKILL.md": skillFile(), "set/agents/qa.md": agentFile("qa") });
  fs.symlinkSync(`${dir}/secret`, `${dir}/set/skills/ship/notes.md`);
  const p = project();
  expect(p.json("import", `${dir}/set`).diagnostics).toMatchObject([{ code: "not-imported" }]);
  expect(Object.keys(p.files(".claude-src"))).toEqual(["agents/qa.md", "config.yaml"]);
});

test("another project's agent does not displace a hand-written one", () => {
  const dir = folder({ ".claude/agents/qa.md": agentFile("qa", "", "Theirs.\n"), ".claude/CLAUDE.md": "Theirs.\n" });
  const p = project({ ".claude/agents/qa.md": agentFile("qa") });
  expect(p.json("import", dir)).toMatchObject({
    imported: [{ id: "CLAUDE.md" }],
    diagnostics: [{ code: "not-imported" }],
  });
  expect(p.run("compile").status).toBe(0);
});

test.each([[[]], [["nowhere"]], [["notes.txt"]], [["empty"]], [["market"]]])("import %j finds nothing", (args) => {
  const p = project({ "notes.txt": "", "empty/a.txt": "", "market/.claude-plugin/marketplace.json": "{}" });
  expect(p.json("import", ...args)).toMatchObject({ status: 1, diagnostics: [{ code: "nothing-found" }] });
  expect(p.exists(".claude-src")).toBe(false);
});
