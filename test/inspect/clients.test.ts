import { expect, test } from "vitest";
import { CONFIG } from "../support/agents.js";
import { project } from "../support/project.js";

const SOURCES = {
  ".claude-src/agents/qa.md":
    "---\nname: qa\ndescription: Tests\ntools: Read, Grep\nmodel: opus\n---\nRun the tests.\n",
  ".claude-src/rules/tone.md": "Be brief.\n",
  ".claude-src/mcp.json": '{"mcpServers":{"docs":{"command":"docs","env":{"MODE":"hush"}}}}',
  ".claude-src/settings.json": '{"permissions":{"deny":["Bash(git push *)"]},"sandbox":{"enabled":true}}',
};

test("explain names the files that a compile writes for each client, and what is lost", () => {
  const p = project({ ...SOURCES, [CONFIG]: "clients: [claude, codex, copilot, gemini, opencode, cursor]\n" });
  p.run("compile");
  for (const [id, text] of [
    ["qa", "Run the tests."],
    ["tone", "Be brief."],
    ["docs", "hush"],
  ]) {
    for (const { client, files, entries, reads } of p.json("explain", id).clients) {
      const paths = [...files.map(({ path }) => path), ...entries.map(({ file }) => file), ...reads];
      expect(paths.map(p.read).join(), `${id} for ${client}`).toContain(text);
    }
  }
  expect(p.run("explain", "qa").stdout).toMatch(/Codex +\.codex\/agents\/qa\.toml\n(?: {3}.*\n)* +leaves out `model`/);
  expect(p.run("explain", "docs").stdout).not.toContain("hush");
  expect(p.run("explain", "settings").stdout).toMatch(
    /Codex +\.codex\/rules\/.*\n(?: {3}.*\n)* +does not enforce .*sandbox/,
  );
});

test("a project for Claude Code alone shows no clients, unless one is asked for", () => {
  const p = project({ ...SOURCES, [CONFIG]: "version: 1\n" });
  expect(p.json("explain", "qa").clients).toBeUndefined();
  expect(p.run("explain", "qa", "--client", "codex").stdout).toMatch(/developer_instructions = [\s"']*Run the tests\./);
});
