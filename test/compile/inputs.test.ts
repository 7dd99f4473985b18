// Ordinary inputs that tools of this sort tend to get wrong.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { agent, CONFIG, skill, split } from "../support/agents.js";
import { places, project } from "../support/project.js";

const QA = ".claude/agents/qa.md";

const forms = {
  "agent.yaml": (yaml: string) => agent("qa", { "agent.yaml": `${yaml}\n` }),
  "a single file": (yaml: string) => ({ ".claude-src/agents/qa.md": `---\n${yaml}\n---\nBody\n` }),
};

describe.each(Object.entries(forms))("in %s", (_, files) => {
  const compiled = (yaml: string) => {
    const p = project(files(yaml));
    const codes = p.json("compile").diagnostics.map(({ code }) => code);
    return { codes, text: p.read(QA), fields: split(p.read(QA)).fields };
  };

  test("an unquoted colon is read as one string, and written quoted", () => {
    const { codes, text } = compiled("description: Checks logs. Example: a slow query");
    expect(codes).toEqual(["yaml-needs-quotes"]);
    expect(text).toContain('description: "Checks logs. Example: a slow query"\n');
  });

  test("an unquoted # is warned of, and a quoted one survives", () => {
    expect(compiled("description: Summarise ticket #12 for the team").codes).toEqual(["yaml-comment-cut"]);
    expect(compiled('description: "Ticket #12"')).toMatchObject({ codes: [], fields: { description: "Ticket #12" } });
  });

  test.each(["long words ".repeat(20).trim(), "two\nlines", "a --- b ----- c", `"double" and 'single'`, "010", "no"])(
    "the description %j is read back, from one line",
    (description) => {
      const { codes, fields, text } = compiled(`description: ${JSON.stringify(description)}`);
      expect([codes, fields.description, text.split("\n")[3]]).toEqual([[], description, "---"]);
    },
  );

  test.each([
    ["tools: Read Bash(npm run *), Agent(a, b)", "Read, Bash(npm run *), Agent(a, b)"],
    ["tools: []", []],
    ["", undefined],
  ])("%j stays what it means", (line, tools) => {
    const { codes, fields } = compiled(`description: D\n${line}`);
    // The brackets are read as written, and warned of: `a` and `b` are no agents.
    const warned = line.includes("(") ? ["unknown-name", "tool-specifier", "unknown-name"] : [];
    expect([codes, fields.tools]).toEqual([warned, tools]);
  });
});

test.each([
  ["a BOM", (text: string) => `\ufeff${text}`],
  ["CRLF", (text: string) => text.replaceAll("\n", "\r\n")],
  ["spaces after ---", (text: string) => text.replace(/^---$/gm, "---  ")],
  ["UTF-16LE", (text: string) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["UTF-16BE", (text: string) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
])("%s gives the same agents as the clean files", (_, save) => {
  const files = {
    ...agent("qa", { "intro.md": "Café ☕\n\nTwo.\n" }),
    ...skill("a", "One\ntwo"),
    ".claude-src/agents/solo.md": "---\ndescription: Café\n---\nBody\n",
    [CONFIG]: "stack:\n  qa: [{ id: a, preloaded: true }]\n",
  };
  const clean = project(files);
  const odd = project(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, save(text as string)])));
  expect(odd.json("compile")).toEqual(clean.json("compile"));
  expect(odd.files(".claude/agents")).toEqual(clean.files(".claude/agents"));
  expect(odd.read(".claude/skills/a/SKILL.md")).toContain("About a");
});

test("name is the id, whatever the file is called", () => {
  const p = project({ ".claude-src/agents/dotnet.md": "---\nname: dotnet-4.8\ndescription: D\n---\n" });
  expect(p.json("compile").files).toEqual([{ path: ".claude/agents/dotnet-4.8.md", action: "create" }]);
});

test("a skill is copied whole, with bytes and modes, and a deleted file goes from the copy", () => {
  const png = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0, 0xff]);
  const p = project({
    ...skill("a"),
    ".claude-src/skills/a/scripts/go.sh": "#!/bin/sh\r\n",
    ".claude-src/skills/a/logo.png": png,
    ".claude-src/skills/a/.env.example": "",
    ".claude-src/skills/a/agents/helper.md": "Not an agent.",
    ".claude-src/skills/a/examples/SKILL.md": "Not a skill.",
  });
  fs.chmodSync(p.path(".claude-src/skills/a/scripts/go.sh"), 0o755);
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(p.files(".claude/skills")).toEqual(p.files(".claude-src/skills"));
  expect(fs.readFileSync(p.path(".claude/skills/a/logo.png"))).toEqual(png);
  expect(fs.statSync(p.path(".claude/skills/a/scripts/go.sh")).mode & 0o777).toBe(0o755);
  expect(p.exists(".claude/agents")).toBe(false);

  p.remove(".claude-src/skills/a/scripts");
  expect(p.run("compile", "--check").status).toBe(1);
  p.run("compile");
  expect(p.exists(".claude/skills/a/scripts")).toBe(false);
});

test("code stays as it is, and look-alikes raise nothing", () => {
  const text = [
    '```jsx\n<div style={{ a: 1 }}>\n${{ secrets.X }}\n"out": "<target folder>"\n```',
    'Use `style={{ a: 1 }}`, `${{ secrets.X }}` or `{"a":{"b":1}}`. Promise<T> is in TODO.md.',
  ].join("\n");
  const p = project({ ...agent("qa", { "intro.md": text }), ".claude-src/commands/go.md": text });
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(p.read(QA)).toContain(text);
  expect(p.read(".claude/commands/go.md")).toBe(text);
});

test.each(["agents/qa.md", "skills/a/SKILL.md", "commands/go.md"])(
  "---js in %s is refused, and nothing runs",
  (name) => {
    const p = project({ [`.claude-src/${name}`]: "---js\n{ a: require('fs').writeFileSync('ran', '') }\n---\n" });
    expect(places(p.json("compile"))).toEqual([`frontmatter-language .claude-src/${name}:1`]);
    expect(p.exists("ran")).toBe(false);
  },
);

test.each([
  [
    "an id that is a path",
    agent("qa", { "agent.yaml": "description: D\nid: ../x" }),
    "invalid-id .claude-src/agents/qa/agent.yaml:2",
  ],
  ["a reference that is a path", { [CONFIG]: "skills: [../x]" }, `invalid-id ${CONFIG}:1`],
  [
    "Latin-1",
    agent("qa", { "intro.md": Buffer.from("one\ncafé", "latin1") }),
    "bad-encoding .claude-src/agents/qa/intro.md:2",
  ],
  [
    "UTF-16 with no BOM",
    agent("qa", { "intro.md": Buffer.from("text", "utf16le") }),
    "bad-encoding .claude-src/agents/qa/intro.md:1",
  ],
  [
    "a huge partial",
    agent("qa", { "intro.md": "x".repeat(5 * 2 ** 20) }),
    "file-too-large .claude-src/agents/qa/intro.md",
  ],
  [
    "ids that differ in case",
    { ...agent("qa"), ...agent("b", { "agent.yaml": "id: QA\ndescription: D" }) },
    "case-collision .claude-src/agents/qa/agent.yaml:1",
  ],
  ["one id twice", { ...agent("a/qa"), ...agent("b/qa") }, "duplicate-id .claude-src/agents/b/qa/agent.yaml"],
  ["a lower-case skill.md", { ".claude-src/skills/a/skill.md": "x" }, "missing-file .claude-src/skills/a/skill.md"],
])("%s is refused, and the output stays as it was", (_, files, expected) => {
  const p = project(agent("other"));
  p.run("compile");
  const before = p.files(".claude");
  p.write({ ...files, ".claude-src/agents/other/intro.md": "Changed." });
  const result = p.json("compile");
  expect([result.status, ...places(result)]).toEqual([1, expected]);
  expect(p.files(".claude")).toEqual(before);
});

test("a dangling link is named, a loop is not followed, and a linked skill is copied", () => {
  const p = project({ ...agent("qa"), ...skill("a", "Linked.", "elsewhere"), ".claude-src/skills/README.md": "" });
  fs.symlinkSync("nowhere", p.path(".claude-src/agents/qa/examples.md"));
  expect(places(p.json("compile"))).toEqual(["unreadable-file .claude-src/agents/qa/examples.md"]);
  fs.unlinkSync(p.path(".claude-src/agents/qa/examples.md"));
  fs.symlinkSync(p.path("elsewhere/a"), p.path(".claude-src/skills/a"));
  fs.symlinkSync(".", p.path("elsewhere/a/again"));
  expect(places(p.json("compile"))).toEqual(["link-loop .claude-src/skills/a/again"]);
  expect(Object.keys(p.files(".claude/skills"))).toEqual(["a/SKILL.md"]);
});

test("a project's folder may have glob syntax in its name", () => {
  const dir = "my project (1) {a,b} [x]";
  const p = project(Object.fromEntries(Object.entries(agent("qa")).map(([name, text]) => [`${dir}/${name}`, text])));
  expect(p.json("compile", "-C", dir).files).toEqual([{ path: QA, action: "create" }]);
});

test("a source with a near miss of an extension is a warning", () => {
  const files = ["agents/a.md.txt", "commands/a.MD", "commands/b.liquid", "skills/a/SKILL.md.txt"].map(
    (name) => `.claude-src/${name}`,
  );
  const p = project(Object.fromEntries(files.map((file) => [file, "Text."])));
  expect(places(p.json("compile"))).toEqual(files.map((file) => `unused-file ${file}`));
});

test("a number that JSON cannot hold is text, with or without the cache", () => {
  const p = project({ ...agent("qa", { "examples.md.liquid": "Up to {{ vars.n }}." }), [CONFIG]: "vars: { n: .inf }" });
  p.run("compile");
  p.run("compile");
  p.write({ ".claude-src/agents/qa/intro.md": "Changed." });
  p.run("compile");
  expect(p.read(QA)).toContain("Up to .inf.");
});

test("a ` #` that cuts prose is a warning on a later line and under a nested key, but not in a block", () => {
  const p = project({
    ...agent("qa", { "agent.yaml": "description: Checks\n  ticket #12\ninitialPrompt: |\n  title: see #3\n" }),
    ...skill("a"),
    [CONFIG]: "stack:\n  qa:\n    - id: a # The first\n      usage: for ticket #12\n",
  });
  expect(places(p.json("compile"))).toEqual([
    "yaml-comment-cut .claude-src/agents/qa/agent.yaml:2",
    `yaml-comment-cut ${CONFIG}:4`,
  ]);
});

test.each([
  ["name: shop\ndescription:\u00a0A shop\n", 2, "no-break space"],
  ["name:\u00a0shop\n", 1, "no-break space"],
  ["```yaml\nname: shop\n```\n", 1, "code fence"],
  ["name: shop\ndescription: A\0\n", 2, "NUL"],
])("the fault in the pasted config %j is named", (text, line, cause) => {
  const { diagnostics } = project({ [CONFIG]: text }).json("compile");
  expect(diagnostics).toMatchObject([{ line, message: expect.stringContaining(cause) }]);
});

test("a command that a skill of its name hides is a warning, and an error to validate", () => {
  const p = project({ ...skill("ship"), ".claude-src/commands/ship.md": "Ship it.\n" });
  const fault = { code: "not-loaded", file: ".claude-src/commands/ship.md" };
  expect(p.json("compile").diagnostics).toMatchObject([{ ...fault, severity: "warning" }]);
  expect(p.json("validate").diagnostics).toMatchObject([{ ...fault, severity: "error" }]);
});

test("the built-in skill and command of one name may be used together", () => {
  const p = project({ [CONFIG]: "skills: [compile-workflow]\ncommands: [compile-workflow]\n" });
  expect(places(p.json("validate"))).toEqual([]);
});

test("an opener with a bare attribute, or wrapped over lines, explains one closer", () => {
  const text = '<details open>\nA\n</details>\n\n<doc\n  id="1">\nB\n</doc>\n\n<file to read>\n\n</doc>\n';
  const p = project(agent("qa", { "intro.md": text }));
  expect(places(p.json("compile"))).toEqual(["xml-unopened .claude-src/agents/qa/intro.md:12"]);
});
