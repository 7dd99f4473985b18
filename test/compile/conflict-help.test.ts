import { describe, expect, test } from "vitest";
import { agent, CONFIG, skill } from "../support/agents.js";
import { type Files, project } from "../support/project.js";

const DEV = ".claude/agents/dev.md";
const SOURCES = {
  ...agent("dev", {
    "intro.md": "You test *things*.\n\nBe brief.\n",
    "workflow.md": "* Read the code.\n* Run the tests.\n\nBe brief.\nThen report.\n",
  }),
  ...skill("style", "Use tabs.\nName things well."),
  [CONFIG]: "extends: ours\n",
  ".claude-src/stacks/ours/stack.yaml": "description: Ours\nagents: { dev: {} }\n",
  ".claude-src/stacks/ours/CLAUDE.md": "# Team\n\nReview everything.\n",
  ".claude-src/CLAUDE.md": "# Project\n\nUse pnpm.\n",
};

function helpAfter(file: string, edit: (text: string) => string, more: Files = {}) {
  const p = project({ ...SOURCES, ...more });
  expect(p.json("compile").diagnostics).toEqual([]);
  p.write({ [file]: edit(p.read(file)) });
  const { diagnostics } = p.json("compile");
  expect(diagnostics).toMatchObject([{ code: "output-conflict", file }]);
  return diagnostics[0].help;
}

describe("the help for an edited output", () => {
  test.each([
    [DEV, "Run the tests.", "Run every test.", "agents/dev/workflow.md:2"],
    [DEV, "* Run the tests.\n", "", "agents/dev/workflow.md:2"],
    [DEV, "Then report.\n", "Then report.\nThen rest.\n", "agents/dev/workflow.md:5"],
    [DEV, "* Read the code.", "* Plan.\n* Read the code.", "agents/dev/workflow.md:1"],
    [DEV, "Be brief.\nThen", "Be long.\nThen", "agents/dev/workflow.md:4"],
    [DEV, /Be brief/g, "Be long", "agents/dev/intro.md:3 and .claude-src/agents/dev/workflow.md:4"],
    [DEV, "description: Tests", "description: Checks", "agents/dev/agent.yaml"],
    [".claude/CLAUDE.md", "everything", "nothing", "stacks/ours/CLAUDE.md:3"],
    [".claude/CLAUDE.md", "pnpm", "yarn", "CLAUDE.md:3"],
    [".claude/skills/style/SKILL.md", "well", "badly", "skills/style/SKILL.md:7"],
  ])("%s, with %j made %j, names %s", (file, from, to, place) => {
    expect(helpAfter(file, (text) => text.replace(from, to))).toBe(
      `Move what you want to keep to .claude-src/${place}, then run again with --force, which saves a copy first.`,
    );
  });

  const reformat = (text: string) =>
    text.replace(/^\* /gm, "- ").replace("*things*", "_things_").replace(/>\n/g, ">\n\n");
  const reword = (text: string) => text.replace("Then report", "Then rest");

  test.each([
    [reformat, {}, "a formatter probably rewrote it: make it ignore .claude/,"],
    [reformat, { ".prettierrc": "" }, "Prettier probably rewrote it: add /.claude/ to what .prettierignore ignores,"],
    [reformat, { "dprint.json": "{}" }, "dprint probably rewrote it: add .claude/ to what dprint.json ignores,"],
    [reword, { ".prettierrc": "" }, "If Prettier changed it, also add /.claude/ to what .prettierignore ignores."],
  ])("names the formatter (%#)", (edit, files, words) => {
    expect(helpAfter(DEV, edit, files)).toContain(words);
  });

  test.each([
    [reword, { ".prettierrc": "", ".prettierignore": ".claude\n" }],
    [reword, { "biome.json": "{}" }],
    [() => "A file of my own.\n", { ".prettierrc": "" }],
  ])("blames no formatter that cannot be the cause (%#)", (edit, files) => {
    expect(helpAfter(DEV, edit, files)).toMatch(/^Move .* saves a copy first\.$/);
  });
});
