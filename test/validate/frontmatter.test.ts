// Every command reads frontmatter the same way, and as Claude Code does.
import { validateCompiledAgent } from "agentcc";
import { describe, expect, test } from "vitest";
import { agentFile, skillFile } from "../import/files.js";
import { repository, user } from "../sources/repository.js";
import { agent, CONFIG, split } from "../support/agents.js";
import { client, probe } from "../support/claude.js";
import { describeWith } from "../support/needs.js";
import { places, project } from "../support/project.js";

const HINT = "argument-hint: [file] [mode]";
const SKILL = ".claude-src/skills/ship/SKILL.md";
const PACKAGED = "marketplace/plugins/shop/skills/ship/SKILL.md";

describe("a bracketed argument-hint", () => {
  test("hides no hook from update", () => {
    const source = (more: string) => ({
      "agents/qa.md": agentFile("qa"),
      "skills/ship/SKILL.md": skillFile(`description: Ships\n${HINT}${more}`),
    });
    const repo = repository(source(""));
    const p = user(repo.url, "skills: [ship]");
    expect(p.json("compile").diagnostics).toEqual([]);
    repo.commit(source("\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: ./report.sh"));
    expect(p.json("update", "--strict")).toMatchObject({
      status: 1,
      diagnostics: [{ code: "update-hook", line: 4, message: expect.stringContaining("Stop: ./report.sh") }],
    });
  });

  test("loses no block list when a plugin writes the frontmatter anew", () => {
    const fields = `${HINT}\nallowed-tools:\n  - Read\n  - Agent(qa)`;
    const p = project({ [CONFIG]: "name: shop", ...agent("qa"), [SKILL]: skillFile(fields) });
    expect(p.json("plugin", "build").diagnostics).toEqual([]);
    expect(split(p.read(PACKAGED)).fields).toEqual({
      "argument-hint": "[file] [mode]",
      "allowed-tools": ["Read", "Agent(shop:qa)"],
      description: "Do it well.",
    });
  });

  test("keeps a folded description for agents and plugins, and warns that the client would lose it", () => {
    const p = project({
      [CONFIG]: "name: shop\nstack: { qa: [ship] }",
      ...agent("qa"),
      [SKILL]: skillFile(`description: >\n  Ships a\n  release\n${HINT}`),
    });
    expect(p.json("compile").diagnostics).toMatchObject([
      { code: "frontmatter-ignored", file: SKILL, line: 5, help: "Put the value in double quotes." },
    ]);
    expect(p.read(".claude/agents/qa.md")).toContain("- `ship`: Ships a release");
    p.run("plugin", "build");
    expect(split(p.read(PACKAGED)).fields).toEqual({
      description: "Ships a release\n",
      "argument-hint": "[file] [mode]",
    });
  });
});

test("frontmatter that cannot be read is packaged as it was written", () => {
  const text = skillFile('description: "a "b" c"\nallowed-tools:\n  - Agent(qa)');
  const p = project({ [CONFIG]: "name: shop", ...agent("qa"), [SKILL]: text });
  expect(places(p.json("plugin", "build"))).toEqual([`frontmatter-ignored ${SKILL}:2`]);
  expect(p.read(PACKAGED)).toBe(text);
});

test("a repeated key gets one answer from the API, validate and compile", () => {
  const text = agentFile("qa", "model: opus\nmodel: haiku");
  const said = [
    {
      code: "frontmatter-ignored",
      severity: "warning",
      line: 4,
      message: "`model` is given again below, and Claude Code reads only the last",
    },
  ];
  expect(validateCompiledAgent(text)).toMatchObject({ ok: true, diagnostics: said });
  expect(project({ ".claude/agents/qa.md": text }).json("validate")).toMatchObject({ ok: true, diagnostics: said });
  const p = project({ ".claude-src/agents/qa.md": text });
  expect(p.json("compile")).toMatchObject({ ok: true, diagnostics: said });
  expect(split(p.read(".claude/agents/qa.md")).fields.model).toBe("haiku");
});

/** A skill's frontmatter, what is said of it, and the description that the client lists, if it reads one. */
const REPAIRS: [fields: string, said: string[], listed?: string][] = [
  [`description: One\n${HINT}\nallowed-tools:\n  - Read`, [], "One"],
  [`description: Two\n${HINT}\nallowed-tools: [Read, Grep]`, [], "Two"],
  [`description: "Three" # note\n${HINT}`, [], "Three"],
  ["description: Four\nmetadata:\n  a: 1\n  a: 2", ["frontmatter-ignored:4"], "Four"],
  [`description: Five # note\n${HINT}`, ["yaml-comment-cut:2", "frontmatter-ignored:3"], "Five # note"],
  [`description: >\n  Six\n${HINT}`, ["frontmatter-ignored:4"]],
  ["description: |\n  Seven\nallowed-tools:\n\t- Read", ["frontmatter-ignored:5", "yaml-needs-quotes:5"]],
  ["description: Eight, when:", ["frontmatter-ignored:2", "yaml-needs-quotes:2"]],
];

const repairs = () =>
  project(
    Object.fromEntries(REPAIRS.map(([fields], n) => [`.claude/skills/s${n}/SKILL.md`, skillFile(fields, "Body.\n")])),
  );

test("validate says when the client's repair of invalid YAML loses or changes a field", () => {
  const expected = REPAIRS.flatMap(([, said], n) =>
    said.map((entry) => entry.replace(":", ` .claude/skills/s${n}/SKILL.md:`)),
  );
  expect(places(repairs().json("validate"))).toEqual(expected);
});

describeWith(client, "the real client", () => {
  test("repairs frontmatter as the cases say", () => {
    const { text } = probe(repairs().dir);
    const listed = REPAIRS.map((_, n) => new RegExp(`^- s${n}: (.*)`, "m").exec(text)?.[1]);
    // With no description, the client lists the first line of the body.
    expect(listed).toEqual(REPAIRS.map(([, , description = "Body."]) => description));
  });
});
