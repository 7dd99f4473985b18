import { expect, test } from "vitest";
import { agentFile } from "../import/files.js";
import { CONFIG } from "../support/agents.js";
import { claude, client, probe } from "../support/claude.js";
import { describeWith } from "../support/needs.js";
import { places, project } from "../support/project.js";
import { verdicts } from "./verdicts.js";

const FLAT = '[{ "type": "command", "command": "true" }]';
const SETTINGS = ".claude/settings.json";

/** Settings that stand beside a deny rule, what is said of them, and whether the whole file is lost. */
const CASES: [text: string, said: string[], lost: boolean][] = [
  ['"aSettingOfNextYear": 1, "env": { "N": 1 }', [], false],
  ['"modle": "haiku"', ["warning unknown-field:2"], false],
  ['"hook": {}', ["error invalid-setting:2"], false],
  [`"hooks": { "Stop": ${FLAT} }`, ["error invalid-hook:2"], false],
  [`"hooks": { "PreToolUse": ${FLAT} }`, ["error invalid-hook:2"], true],
  [`"PreToolUse": [{ "hooks": ${FLAT} }]`, ["error invalid-hook:2"], true],
  ['"model": 5', ["error invalid-setting:2"], true],
  ['"model": "haiku",', ["error invalid-json:2"], true],
];

const settings = (text: string) => project({ [SETTINGS]: `{ "permissions": { "deny": ["Write"] },\n${text} }` });

test.each(CASES)("settings with %s", (text, said, lost) => {
  const result = settings(text).json("validate");
  expect(verdicts(result)[SETTINGS] ?? []).toEqual(said);
  expect(result.diagnostics.some(({ message }) => message.includes("whole file"))).toBe(lost);
});

const SKIPPED = ["bash", "Bash(x", "Bash()", "Bash:*", "*", "mcp__db(x)", "WebFetch(a.test)", "Read(a:*)"];
const TAKEN = ["Bash(npm run *)", "Bash(echo (a))", "mcp__db__*", "WebFetch(domain:a.test)", "Edit(a)", "Write(a)"];
const rules = () =>
  project({ [SETTINGS]: JSON.stringify({ permissions: { allow: [...SKIPPED, ...TAKEN] } }, null, 2) });

test("each permission rule that the client skips is an error at its line", () => {
  expect(places(rules().json("validate"))).toEqual(SKIPPED.map((_, n) => `invalid-permission ${SETTINGS}:${n + 4}`));
});

test("a project's local settings and its servers are checked, also by their own paths", () => {
  const p = project({
    [CONFIG]: "name: shop\n",
    ".claude/settings.local.json": '{ "permissions": {\n"denny": ["Bash"],\n"deny": ["Write(.env)"],\n"later": 1 } }',
    ".mcp.json": '{ "mcpServers": { "db": {\n"comand": "db" } } }',
  });
  const expected = {
    ".claude/settings.local.json": ["error invalid-permission:2", "warning ignored-value:3", "warning unknown-field:4"],
    ".mcp.json": ["error invalid-server:2"],
  };
  expect(verdicts(p.json("validate"))).toEqual(expected);
  for (const [file, said] of Object.entries(expected))
    expect(verdicts(p.json("validate", file))).toEqual({ [file]: said });
});

test.each([
  [
    "endpoints:\n    lab:\n      url: http://localhost\n      keyEnv: sk-secret",
    "the name of the environment variable",
  ],
  ["endpoints: { lab: { url: http://localhost, keyEnv: sk-secret } }", "the name of the environment variable"],
  ["endpoints: { lab: { url: http://localhost, apiKey: sk-secret } }", 'unknown key "apiKey"'],
  ["endpoints: { lab: { url: 'ftp://me:sk-secret@localhost' } }", "must be an http or https URL"],
  ["defualt: lab", 'Did you mean "default"?'],
])("`models` with %j gets plain words, and no key is shown", (models, words) => {
  const p = project({ [CONFIG]: `models:\n  ${models}\n`, ".claude-src/agents/qa.md": agentFile("qa") });
  const { stdout, stderr } = p.run("compile");
  expect(stderr).toContain(words);
  expect(stdout + stderr).not.toContain("sk-secret");
});

describeWith(client, "the real client", () => {
  test.each(CASES.filter(([, said]) => said[0]?.startsWith("error")))(
    "obeys a deny rule beside %s, or not",
    (text, _, lost) => {
      expect(probe(settings(text).dir).tools.includes("Write")).toBe(lost);
    },
  );

  test("skips just those permission rules", () => {
    const p = rules();
    const { stdout } = claude(["doctor"], p);
    expect([...SKIPPED, ...TAKEN].filter((rule) => stdout.includes(`"${rule}" was skipped`))).toEqual(SKIPPED);
  });
});
