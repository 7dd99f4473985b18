import fs from "node:fs";
import { expect, test } from "vitest";
import { CONFIG } from "../support/agents.js";
import { places, project } from "../support/project.js";

const SKILL = "---\nname: notes\ndescription: Takes notes\n---\nWrite it down.\n";
const CODEX = {
  "AGENTS.md": "Mine.\n",
  ".agents/skills/notes/SKILL.md": SKILL,
  ".codex/agents/qa.toml": 'name = "qa"\ndescription = "Tests"\ndeveloper_instructions = "Run the tests."\n',
  ".codex/config.toml": '# Ours\nmodel = "o5"\n\n[mcp_servers.docs]\ncommand = "node"\nargs = ["docs.mjs"]\n',
  ".codex/hooks.json": JSON.stringify({
    hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "node guard.mjs" }] }] },
  }),
  ".codex/rules/ours.rules": 'prefix_rule(pattern = ["git", "push"], decision = "forbidden")\n',
  "guard.mjs": "",
  "docs.mjs": "",
};
const geminiAgent = (body) => `---\nname: qa\ndescription: Tests\n---\n${body}\n`;
const count = (files, text) =>
  Object.entries(files)
    .filter(([name]) => !name.endsWith(".agentcc.json"))
    .join()
    .split(text).length - 1;

test("a set-up for Codex alone is replaced by a compile that gives it each thing once", () => {
  const p = project(CODEX);
  expect(p.run("import", "--diff").stdout).toContain("+clients:");
  expect(p.files()).toEqual(CODEX);

  const result = p.json("import");
  expect(result).toMatchObject({ status: 0, clients: ["codex"] });
  expect(places(result)).toEqual(["import-differs .codex/hooks.json"]);
  expect(p.json("compile", "--check").status).toBe(0);
  for (const text of ["Run the tests.", "docs.mjs", "guard.mjs", '"forbidden"'])
    expect([text, count(p.files(".codex"), text)]).toEqual([text, 1]);
  expect(p.read(".codex/config.toml")).toContain('# Ours\nmodel = "o5"\n');
  expect(p.read("AGENTS.md")).toBe("Mine.\n");
  expect(p.read(".claude-src/skills/notes/SKILL.md")).toBe(SKILL);
  for (const file of result.replaced) expect(p.read(`${result.backup}/${file}`)).toBe(CODEX[file]);
  expect(p.json("import")).toMatchObject({ status: 0, imported: [], files: [], diagnostics: [] });
});

test("the same agent of two clients is one source, and a different one stays its client's", () => {
  const same = project({ ...CODEX, ".gemini/agents/qa.md": geminiAgent("Run the tests.") });
  const result = same.json("import");
  expect(result.imported.filter(({ kind }) => kind === "agent")).toHaveLength(1);
  expect(result.replaced).toContain(".gemini/agents/qa.md");
  expect(result.diagnostics.find(({ file }) => file === ".claude-src/settings.json").message).toMatch(
    /^Gemini now also gets.*git push/,
  );

  const p = project({ ...CODEX, ".gemini/agents/qa.md": geminiAgent("Skip the tests.") });
  expect(places(p.json("import"))).toContain("not-imported .gemini/agents/qa.md");
  expect(p.read(".gemini/agents/qa.md")).toBe(geminiAgent("Skip the tests."));
  expect(p.json("compile", "--check").status).toBe(0);
});

test("when the compile fails, the client keeps its own files", () => {
  const p = project({
    ...CODEX,
    ".cursor/skills/notes/SKILL.md": `${SKILL}Cursor's.\n`,
    [CONFIG]: "agents: [missing]\n",
  });
  expect(p.json("import")).toMatchObject({ status: 1, replaced: [] });
  expect(p.files()).toMatchObject(CODEX);
  p.write({ [CONFIG]: p.read(CONFIG).replace("missing, ", "") });
  expect(p.json("import").replaced).toEqual(
    expect.arrayContaining([".codex/rules/ours.rules", ".agents/skills/notes/SKILL.md"]),
  );
  expect(count(p.files(".codex"), "guard.mjs")).toBe(1);
});

test("Copilot's .mcp.json does not switch Claude Code on, and shared skills alone switch nothing on", () => {
  const p = project({
    ".mcp.json": '{"mcpServers":{"docs":{"command":"docs"}}}',
    ".github/agents/qa.agent.md": geminiAgent("Run the tests."),
  });
  expect(p.json("import")).toMatchObject({ status: 0, clients: ["copilot"], diagnostics: [] });
  expect(p.read(".mcp.json")).toContain("docs");
  expect(places(project({ ".agents/skills/notes/SKILL.md": SKILL }).json("import"))).toContain(
    "not-imported .agents/skills",
  );
});

test("entries leave a shared JSON file, whose other bytes stay", () => {
  const p = project({
    ".gemini/settings.json": '{\r\n\t"theme": "dark",\r\n\t"mcpServers": { "docs": { "command": "docs" } }\r\n}\r\n',
  });
  expect(p.json("import")).toMatchObject({ status: 0, entries: ["1 MCP server"] });
  p.run("clean");
  expect(p.read(".gemini/settings.json")).toBe('{\r\n\t"theme": "dark"\r\n}\r\n');
});

test.each([
  [".claude/skills", "../.agents/skills"],
  [".claude/skills/notes", "../../.agents/skills/notes"],
])("the link %s keeps working", (link, target) => {
  const p = project(CODEX);
  fs.mkdirSync(p.path(`${link}/..`), { recursive: true });
  fs.symlinkSync(target, p.path(link));
  expect(p.json("import")).toMatchObject({ status: 0, clients: ["claude", "codex"] });
  p.write({ ".claude-src/skills/notes/SKILL.md": `${SKILL}More.\n` });
  expect(p.json("compile").status).toBe(0);
  expect(p.json("compile", "--check").status).toBe(0);
  expect(fs.readlinkSync(p.path(link))).toBe(target);
  expect(p.read(".claude/skills/notes/SKILL.md")).toContain("More.");
});

test("another folder is left as it is, and the scripts that it needs are named", () => {
  const [p, other] = [project({ [CONFIG]: "version: 1\n" }), project(CODEX)];
  const result = p.json("import", other.dir);
  expect(result).toMatchObject({ status: 0, clients: ["claude", "codex"] });
  expect(result.diagnostics.map(({ message }) => message)).toContain("this runs guard.mjs, which is not imported");
  expect(other.files()).toEqual(CODEX);
  expect(p.json("compile").status).toBe(0);
  expect(p.read(".claude/agents/qa.md")).toContain("Run the tests.");
});
