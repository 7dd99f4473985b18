import fs from "node:fs";
import { expect, test } from "vitest";
import { readBridged } from "../../src/clients/portable/bridge/read.js";
import { readOnlyWorkspace } from "../../src/fs/workspace.js";
import { project, repository } from "../support/project.js";
import { compile, config } from "./support.js";

const SETTINGS = {
  permissions: { deny: ["Read(.env*)", "Read(!.env.example)"], ask: ["Bash(git push *)"] },
  hooks: {
    PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "./guard", if: "Bash(git *)", timeout: 5 }] }],
    SessionStart: [{ matcher: "startup", hooks: [{ type: "command", command: "./greet" }] }],
  },
};
const fixture = (job: string) => fs.readFileSync(`${repository}/test/fixtures/bridge-${job}-1.json`, "utf8");

test("the bridge's data is written as version 1", () => {
  const made = compile(project({ ...config(["gemini"]), ".claude-src/settings.json": JSON.stringify(SETTINGS) }));
  for (const job of ["hooks", "rules"]) expect(made.read(`.gemini/agentcc-${job}/hooks.json`)).toBe(fixture(job));
});

test("version 1 of the bridge's data gives its hooks and rules back", () => {
  const { dir } = project({
    ".gemini/agentcc-hooks/hooks.json": fixture("hooks"),
    ".gemini/agentcc-rules/hooks.json": fixture("rules"),
  });
  const read = (folder: string, job: number | string) =>
    readBridged(readOnlyWorkspace(dir).disk, ".gemini", `node .gemini/agentcc-${folder}/run.mjs ${job}`);
  for (const [index, [event, [value]]] of Object.entries(SETTINGS.hooks).entries())
    expect(read("hooks", index)).toEqual([{ keys: ["hooks", event], value }]);
  expect(read("rules", "rules")).toEqual(
    Object.entries(SETTINGS.permissions).flatMap(([list, rules]) =>
      rules.map((value) => ({ keys: ["permissions", list], value })),
    ),
  );
});
