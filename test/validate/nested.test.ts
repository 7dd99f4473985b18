import { expect, test } from "vitest";
import { agentFile, pluginJson } from "../import/files.js";
import { CONFIG } from "../support/agents.js";
import { places, project } from "../support/project.js";

const BROKEN = "No frontmatter.\n";

test.each([
  ["a project", { [CONFIG]: "name: shop\n" }],
  ["a folder with a .claude/", { ".claude/agents/qa.md": agentFile("qa") }],
  ["a plugin", { ".claude-plugin/plugin.json": pluginJson() }],
  ["a folder of agents", { "agents/qa.md": agentFile("qa") }],
  ["a plain folder", {}],
])("what is broken below %s is found", (_, root) => {
  const p = project({
    ...root,
    [`apps/web/${CONFIG}`]: "agents: [nobody]\n",
    "apps/web/a/b/c/d/e/.claude/agents/deep.md": BROKEN,
    "kit/.claude-plugin/plugin.json": pluginJson({ hooks: 5 }),
    ".cache/old/.claude/agents/hidden.md": BROKEN,
    "node_modules/other/.claude/agents/theirs.md": BROKEN,
  });
  const result = p.json("validate");
  expect(result.status).toBe(1);
  expect(places(result)).toEqual([
    `unknown-agent apps/web/${CONFIG}:1`,
    "frontmatter-missing apps/web/a/b/c/d/e/.claude/agents/deep.md:1",
    "invalid-value kit/.claude-plugin/plugin.json:8",
  ]);
});

test("a problem is not reported again in the marketplace that the project built", () => {
  const p = project({
    [CONFIG]: "name: shop\nauthor: Acme\n",
    ".claude-src/agents/qa.md": agentFile("qa", "color: teal"),
  });
  expect(p.run("plugin", "build", "-o", "market").status).toBe(0);
  expect(places(p.json("validate"))).toEqual(["unknown-color .claude-src/agents/qa.md:4"]);
});

test("a skill that was moved into skills/archive/ is meant not to load", () => {
  const text = "---\ndescription: A skill\n---\nText.\n";
  const p = project({ ".claude/skills/archive/a/SKILL.md": text, ".claude/skills/math/b/SKILL.md": text });
  expect(p.json("validate").diagnostics).toMatchObject([
    { code: "not-loaded", file: ".claude/skills/math/b/SKILL.md" },
  ]);
});
