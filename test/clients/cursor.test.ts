// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables of .mcp.json
// Cursor cannot be run offline, so these tests hold its files to its documentation.
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { cursorReader } from "../../src/clients/cursor/read.js";
import { places, project, readFiles, writeFiles } from "../support/project.js";
import { repeats } from "../support/repeats.js";
import { asSources, readNative } from "./native.js";
import { ALL_CLIENTS, compile, compiled, config, everythingBuiltIn, markdown, SOURCES, said } from "./support.js";

const json = JSON.stringify;
const only = (files = {}) => project({ ...config(["cursor"]), ...files });
const data = (made, file) => JSON.parse(made.read(`.cursor/${file}`));
const MORE = {
  ".claude-src/rules/web/style.md": markdown('paths: ["*.{css,scss}", "web/**"]', "Style."),
  ".claude-src/mcp.json": json({
    mcpServers: {
      echo: { command: "srv", env: { KEY: "${KEY}" } },
      web: { type: "http", url: "https://example.com/${TEAM:-a}" },
    },
  }),
};

test("alone, it gets each kind in its own form", () => {
  const made = compiled(["cursor"], MORE);
  expect(made.read(".cursor/agents/reader.md")).toMatch(
    /^---\nname: reader\n.*\nreadonly: true\n---\n\nI_AM_reader.*NOTES_TEXT/s,
  );
  expect(made.read(".cursor/rules/web/style.mdc")).toBe(
    "---\nglobs: **/*.css,**/*.scss,web/**\nalwaysApply: false\n---\n\nStyle.\n",
  );
  expect(made.read(".cursor/skills/fix/SKILL.md")).toContain("`$ARGUMENTS` stands for all of them");
  expect(data(made, "mcp.json").mcpServers).toEqual({
    echo: { type: "stdio", command: "srv", env: { KEY: "${env:KEY}" } },
    web: { url: "https://example.com/${env:TEAM}" },
  });
  expect(data(made, "hooks.json")).toEqual({
    version: 1,
    hooks: { preToolUse: [{ command: expect.stringContaining("guard.mjs"), matcher: "Shell|Write", timeout: 30 }] },
  });
  expect(data(made, "cli.json").permissions).toEqual({
    allow: ["Mcp(echo:*)"],
    deny: ["Shell(touch:denied)", "Shell(touch:denied *)"],
  });
  expect(said(made, "left-out", "cursor")).toContain("default of a server's variable (web)");
  expect(said(made, "not-enforced", "cursor")).toMatch(/beyond `readonly`: reader\n.*in its editor.*\n.*`tool_name`/);
});

test("beside Claude Code and Codex, it gets no second hook, command or rule", () => {
  const made = compiled(ALL_CLIENTS, { ".claude-src/commands/kept.md": markdown("clients: { cursor: false }", "K") });
  expect(said(made, "left-out", "codex")).toContain("Cursor reads Codex's skills too (kept)");
  expect(Object.keys(made.files(".cursor")).join()).not.toMatch(/hooks|skills/);
  expect(made.exists(".codex/skills/fix/SKILL.md")).toBe(true);
  expect(made.read(".codex/skills/typed-rule/SKILL.md")).toContain("disable-model-invocation: true");
});

test("no rule allows more than its source", () => {
  const permissions = {
    allow: ["Bash(git *)", "Bash(ls)", "Bash(npm:*)", "Edit(/src/**)"],
    ask: ["Bash(git push *)"],
    deny: ["Read(.env*)", "Read(!.env.example)", "Read(~/.ssh/**)"],
  };
  const made = compile(only({ ".claude-src/settings.json": json({ permissions }) }));
  expect(data(made, "cli.json").permissions).toEqual({
    allow: ["Shell(npm)", "Write(src/**)"],
    deny: ["Read(**/.env*)", "Write(**/.env*)"],
  });
  expect(said(made, "left-out", "cursor")).toMatch(/Bash\(git \*\).*Bash\(ls\).*Read\(!\.env\.example\)/);
  expect(said(made, "not-enforced", "cursor")).toMatch(/ask rules: Bash\(git push \*\).*deny rules: Read\(~/s);
});

test("what it could not read is an error at the source", () => {
  const made = only({
    ".claude-src/agents/a.md": markdown("name: a\ndescription: A\nclients: { cursor: { read_only: true } }", "A"),
    ".claude-src/rules/r.md": markdown(`paths: ["${"{a,b}".repeat(9)}"]`, "R"),
  });
  expect(places(made.json("compile"))).toEqual(
    expect.arrayContaining(["invalid-value .claude-src/agents/a.md:4", "invalid-value .claude-src/rules/r.md:2"]),
  );
});

test("any text survives YAML and JSON", () => {
  const text = fc.array(fc.constantFrom(...`"'\\\n #:-é[`, "---")).map((parts) => `x${parts.join("")}x`);
  const made = only();
  fc.assert(
    fc.property(text, (given) => {
      made.write({
        ".claude-src/agents/a.md": markdown(`name: a\ndescription: ${json(given).replaceAll("-", "\\x2d")}`, "A"),
        ".claude-src/mcp.json": json({ s: { command: "srv", args: [given] } }),
      });
      compile(made);
      expect(parse(made.read(".cursor/agents/a.md").split("---")[1]).description).toBe(given);
      expect(data(made, "mcp.json").mcpServers.s.args).toEqual([given]);
    }),
    { numRuns: repeats(25), endOnFailure: true },
  );
});

test("the user's files are left alone when broken, and come back when it is taken out", () => {
  const made = only({ ...SOURCES, ".cursor/mcp.json": "{,}" });
  expect(places(made.json("compile"))).toContain("invalid-json .cursor/mcp.json:1");
  expect(made.files(".cursor")).toEqual({ "mcp.json": "{,}" });
  const own = '{\r\n\t"mcpServers": { "mine": { "command": "x" } }\r\n}';
  made.write({ ".cursor/mcp.json": own });
  compile(made).write(config(["claude"]));
  expect(compile(made).files(".cursor")).toEqual({ "mcp.json": own });
});

test("in user scope a path rule is a skill, and the instructions are said to be lost", () => {
  const made = project();
  writeFiles(made.home, { ...config(["cursor"]), ...SOURCES });
  const { status, stderr } = made.runIn("../home", "compile");
  expect(status).toBe(0);
  expect(stderr).toContain("user-wide instructions");
  expect(Object.keys(readFiles(path.join(made.home, ".cursor")))).toEqual(
    expect.arrayContaining(["agents/reader.md", "cli-config.json", "hooks.json", "skills/typed-rule/SKILL.md"]),
  );
});

test("what is read compiles to the same files", () => {
  const first = compiled(["cursor"], MORE);
  const { value, diagnostics } = readNative(cursorReader, first, ".cursor");
  expect([...diagnostics, ...value.left]).toEqual([]);
  const second = compile(only({ ...asSources(value), ".claude-src/hooks/guard.mjs": "" }));
  expect(value.files).toHaveLength(7);
  for (const file of value.files) expect(second.read(file)).toBe(first.read(file));
  const all = readNative(cursorReader, everythingBuiltIn(["cursor"]), ".cursor");
  expect(all.diagnostics).toEqual([]);
  expect(all.value.prompts.map(({ id }) => id)).toContain("security-reviewer");
});

test("the reader says what Cursor passes over, and leaves what no source can say", () => {
  const made = project({
    ".cursor/agents/a.md": markdown("name: a\ntools: Read", "A"),
    ".cursor/rules/always.mdc": markdown("description:\nglobs: *.ts\nalwaysApply: true", "A"),
    ".cursor/rules/asked.mdc": markdown("description: When asked", "B"),
    ".cursor/rules/plain.md": "C",
    ".cursor/hooks.json": json({ version: 1, hooks: { afterFileEdit: [{ command: "x" }] } }),
    ".cursor/cli.json": json({ permissions: { allow: ["Bash(ls)"], deny: [] } }),
  });
  const { value, diagnostics } = readNative(cursorReader, made, ".cursor");
  expect(places({ diagnostics })).toEqual([
    "unknown-field .cursor/agents/a.md:3",
    "not-loaded .cursor/rules/plain.md",
    "invalid-permission .cursor/cli.json:1",
  ]);
  expect(value.prompts.map(({ id, fields }) => [id, fields])).toEqual([
    ["a", { name: "a" }],
    ["always", {}],
  ]);
  expect(value.left.map(({ file }) => file)).toEqual([".cursor/rules/asked.mdc", ".cursor/hooks.json"]);
});
