import fs from "node:fs";
import { expect, test } from "vitest";
import { json } from "../setup/support.js";
import { split } from "../support/agents.js";
import { places, project, readFiles, writeFiles } from "../support/project.js";
import { prompt, under } from "./support.js";

const HOOKS = `hooks:\n  Stop: [{ hooks: [{ type: command, command: sh .claude/hooks/done.sh }] }]\n`;
const SOURCES = under(".claude-src", {
  "agents/qa.md": prompt("qa", "Check.", HOOKS),
  "hooks/done.sh": "true\n",
  "mcp.json": json({ tracker: { type: "http", url: "https://tracker.example/mcp" } }),
});

test.each([
  ["~/.claude", ".claude", ".claude.json"],
  ["CLAUDE_CONFIG_DIR", "config", "config/.claude.json"],
])("`--global` writes to %s, and `clean` leaves the client's state as it was", (_, folder, stateFile) => {
  const p = project();
  if (folder !== ".claude") p.env.CLAUDE_CONFIG_DIR = `${p.home}/${folder}`;
  const state = {
    [stateFile]: json({ userID: "u", mcpServers: { mine: { command: "mine" } }, projects: {} }),
    [`${folder}/history.jsonl`]: "{}\n",
    [`${folder}/skills/own/SKILL.md`]: prompt("own", "Mine."),
  };
  writeFiles(p.home, { ...SOURCES, ...state, "work/.claude/agents/broken.md": "---\nname: [\n" });
  fs.chmodSync(`${p.home}/${stateFile}`, 0o600);
  const before = readFiles(p.home);

  expect(p.json("compile", "-g")).toMatchObject({ diagnostics: [], project: p.home });
  const written = readFiles(p.home);
  const [{ hooks }] = split(written[`${folder}/agents/qa.md`]).fields.hooks.Stop;
  expect(hooks[0].command).toBe(`sh "${p.home}/${folder}"/hooks/done.sh`);
  expect(Object.keys(JSON.parse(written[stateFile]).mcpServers)).toEqual(["mine", "tracker"]);
  expect(fs.statSync(`${p.home}/${stateFile}`).mode & 0o777).toBe(0o600);
  expect(p.json("validate", "-g").diagnostics).toEqual([]);
  expect(p.files()).toEqual({});

  expect(p.run("clean", "-g").stderr).toBe(`Project: ${p.home} (user-wide)\n`);
  fs.rmSync(`${p.home}/.agentcc`, { recursive: true });
  expect(readFiles(p.home)).toEqual(before);
});

test("the user-wide set-up is not the project of a folder below the home folder", () => {
  const p = project();
  writeFiles(p.home, { ...SOURCES, "work/a.txt": "" });
  const { status, stderr } = p.runIn("../home/work", "compile");
  expect([status, fs.existsSync(`${p.home}/.claude`)]).toEqual([1, false]);
  expect(stderr).toContain("add --global");
});

test("`--global` starts and changes the set-up, and the commands that it suggests have the flag", () => {
  const p = project();
  expect(places(p.json("compile", "-g"))).toEqual(["no-project"]);
  expect(p.run("new", "rule", "tone", "-g").stdout).toContain("`agentcc compile -g`");
  writeFiles(p.home, { ".claude-src/rules/tone.md": "Be brief.\n" });
  expect(p.run("add", "agent", "reviewer", "-g").status).toBe(0);
  expect(Object.keys(readFiles(`${p.home}/.claude`))).toEqual([".agentcc.json", "agents/reviewer.md", "rules/tone.md"]);
  expect(p.run("compile", "-g", "-C", ".").status).toBe(2);
});
