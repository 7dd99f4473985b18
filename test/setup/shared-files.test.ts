// Entries in files that the user and the client also edit.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { commitAll, merge } from "../git-life/support.js";
import { git } from "../plugin/support.js";
import { agent, CONFIG } from "../support/agents.js";
import { places, project, repository } from "../support/project.js";
import { deny, guards, hook, json, MANIFEST, read, SERVERS, SETTINGS, SOURCE, said } from "./support.js";

function compiled(source: object, theirs?: string | Buffer) {
  const p = project({ [SOURCE]: json(source), ...(theirs !== undefined && { [SETTINGS]: theirs }) });
  expect(p.json("compile").ok).toBe(true);
  return p;
}

describe("the user's bytes", () => {
  test.each([
    ['{"model":"opus","env":{"A":"1"}}', '{"model":"opus","env":{"A":"1"},"permissions": {"deny": ["Bash(a)"]}}'],
    [
      '{\r\n\t"permissions": {\r\n\t\t"deny": [\r\n\t\t\t"Bash(z)"\r\n\t\t]\r\n\t}\r\n}',
      '{\r\n\t"permissions": {\r\n\t\t"deny": [\r\n\t\t\t"Bash(z)",\r\n\t\t\t"Bash(a)"\r\n\t\t]\r\n\t}\r\n}',
    ],
    ['\ufeff{ "permissions": { "deny": [ ] } }\n', '\ufeff{ "permissions": { "deny": ["Bash(a)"] } }\n'],
    [
      '// top\n{\n    "model": "opus" // why\n    /* end */\n}\n',
      '// top\n{\n    "model": "opus", // why\n    "permissions": {\n        "deny": [\n            "Bash(a)"\n        ]\n    }\n    /* end */\n}\n',
    ],
    ["{}", json(deny("Bash(a)")).trimEnd()],
    ["", json(deny("Bash(a)"))],
  ])("%j stays around the entries, and `clean` gives it back", (theirs, merged) => {
    const p = compiled(deny("Bash(a)"), theirs);
    expect(p.read(SETTINGS)).toBe(merged);
    expect(p.run("compile", "--check").status).toBe(0);
    expect(p.json("clean").diagnostics).toEqual([]);
    expect(p.files(".claude")).toEqual({ "settings.json": theirs });
  });

  test("a comment is kept, with a warning that it voids the file, even beside an entry that goes", () => {
    const p = compiled(deny("Bash(a)", "Bash(b)"));
    p.write({
      [SETTINGS]: p.read(SETTINGS).replace('"Bash(a)",', '"Bash(a)", // risky'),
      [SOURCE]: json(deny("Bash(b)")),
    });
    expect(places(p.json("compile"))).toEqual([`invalid-json ${SETTINGS}:4`]);
    expect(p.read(SETTINGS)).toContain('[ // risky\n      "Bash(b)"\n    ]');
  });

  test("a file is removed only if agentcc made it and nothing is left in it", () => {
    const p = project({ [SOURCE]: json(deny("Bash(a)")), [SERVERS]: json({ mcpServers: { db: { command: "db" } } }) });
    p.run("compile");
    p.write({ [SETTINGS]: json({ ...read(p), model: "opus" }) });
    expect(p.json("clean").files).toEqual([
      { path: ".mcp.json", action: "delete" },
      { path: SETTINGS, action: "update" },
    ]);
    expect(p.files(".claude")).toEqual({ "settings.json": json({ model: "opus" }) });
  });

  test("a link to another file of the project is written through, with that file's mode", () => {
    const p = project({ [SOURCE]: json(deny("Bash(a)")), "team/settings.json": "{}", ".claude/x": "" });
    fs.chmodSync(p.path("team/settings.json"), 0o600);
    fs.symlinkSync("../team/settings.json", p.path(SETTINGS));
    p.run("compile");
    expect(read(p, "team/settings.json")).toEqual(deny("Bash(a)"));
    expect([fs.lstatSync(p.path(SETTINGS)).isSymbolicLink(), fs.statSync(p.path(SETTINGS)).mode & 0o777]).toEqual([
      true,
      0o600,
    ]);
  });

  test.each([
    ["../../outside.json", "out of the project"],
    [`../${SOURCE}`, "to a source"],
    ["gone.json", "nowhere"],
  ])("a link to %s is refused", (target, where) => {
    const p = project({ [SOURCE]: json(deny("Bash(a)")), "../outside.json": "{}", ".claude/x": "" });
    fs.symlinkSync(target, p.path(SETTINGS));
    expect(said(p.json("compile", "--force"))).toEqual([`bad-output: this link leads ${where}`]);
    expect(p.read("../outside.json")).toBe("{}");
  });
});

describe("whose an entry is", () => {
  test("one that the user had first stays theirs", () => {
    const theirs = json({ model: "opus", ...deny("Bash(a)") });
    const p = compiled({ model: "opus", ...deny("Bash(a)", "Bash(b)") }, theirs);
    expect(read(p).permissions.deny).toEqual(["Bash(a)", "Bash(b)"]);
    p.write({ [SOURCE]: "{}" });
    p.run("compile");
    expect(p.files(".claude")).toEqual({ "settings.json": theirs });
  });

  test("the user's other value is a conflict, which --force settles after a backup", () => {
    const p = project({ ...agent("qa"), [SOURCE]: json({ model: "opus" }), [SETTINGS]: '{\n"model": "haiku"\n}' });
    const before = p.files(".claude");
    const refused = p.json("compile");
    expect(places(refused)).toEqual([`output-conflict ${SETTINGS}:2`]);
    expect(refused.diagnostics[0].help).toContain(`${SOURCE}:2`);
    expect(p.files(".claude")).toEqual(before);
    expect(places(p.json("compile", "--force"))).toEqual([`output-backed-up ${SETTINGS}`]);
    expect(p.read(SETTINGS)).toBe('{\n"model": "opus"\n}');
    expect(Object.values(p.files(".agentcc/backups"))).toEqual(['{\n"model": "haiku"\n}']);
  });

  test("an edited hook is a conflict and is never doubled, until the source has the edit too", () => {
    const p = compiled(guards(hook("true")));
    const edited = json(guards(hook("true", { timeout: 9 })));
    p.write({ [SETTINGS]: edited });
    expect(said(p.json("compile"))).toEqual([
      "output-conflict: this entry of `hooks.PreToolUse` was edited after it was generated",
    ]);
    p.write({ [SOURCE]: edited });
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(p.read(SETTINGS)).toBe(edited);
    p.run("clean");
    expect(p.exists(".claude")).toBe(false);
  });

  test("--force puts an edited hook back in its place", () => {
    const source = guards(hook("a"), hook("b"), hook("c"));
    const p = compiled(source);
    p.write({ [SETTINGS]: json(guards(hook("a"), hook("b", {}, "Edit"), hook("c"))) });
    p.run("compile", "--force");
    expect(p.read(SETTINGS)).toBe(json(source));
  });

  test("an edited entry that is no longer wanted is left, and becomes the user's", () => {
    const p = compiled({ model: "opus", ...guards(hook("true")) });
    const edited = json({ ...guards(hook("true", { timeout: 9 })), model: "haiku" });
    p.write({ [SETTINGS]: edited, [SOURCE]: "{}" });
    expect(places(p.json("compile"))).toEqual([`output-kept ${SETTINGS}:4`, `output-kept ${SETTINGS}:16`]);
    expect(p.files(".claude")).toEqual({ "settings.json": edited });
  });

  test("a deleted deny rule is stale, and comes back", () => {
    const p = compiled(deny("Bash(a)", "Bash(b)"));
    p.write({ [SETTINGS]: json(deny("Bash(b)", "Bash(mine)")) });
    expect(places(p.json("compile", "--check"))).toEqual([`output-stale ${SETTINGS}`]);
    expect(p.run("compile", "--diff").stdout).toContain('+      "Bash(a)",\n       "Bash(b)",');
    p.run("compile");
    expect(read(p)).toEqual(deny("Bash(a)", "Bash(b)", "Bash(mine)"));
  });

  test("a key may turn from a value into an object and back, whatever its name", () => {
    const p = compiled({ attribution: false });
    const odd = JSON.parse('{"-a/~b": "1", "__proto__": "2", "": "3", "q\\"": "4"}');
    for (const source of [{ attribution: { pr: "" }, env: odd }, { attribution: true }, { availableModels: [] }]) {
      p.write({ [SOURCE]: json(source) });
      expect(p.json("compile").diagnostics).toEqual([]);
      expect(Object.entries(read(p).env ?? {}).sort()).toEqual(Object.entries(source.env ?? {}).sort());
      expect({ ...read(p), env: undefined }).toEqual({ ...source, env: undefined });
    }
  });

  test("a compile of one agent leaves the entries alone, and so does a misnamed source", () => {
    const p = compiled(deny("Bash(a)"));
    p.write({ ...agent("qa"), [SOURCE]: "{}" });
    expect(p.json("compile", "qa").files).toEqual([{ path: ".claude/agents/qa.md", action: "create" }]);
    fs.renameSync(p.path(SOURCE), p.path(".claude-src/settings.jsonc"));
    expect(places(p.json("compile"))).toEqual(["unused-file .claude-src/settings.jsonc"]);
    expect(read(p)).toEqual(deny("Bash(a)"));
    p.run("clean");
    expect(p.exists(".claude")).toBe(false);
  });
});

describe("a shared file that cannot be merged", () => {
  test.each([
    ['{\n"model": "opus",\n}', "invalid-json", 2, "this comma follows a last item"],
    ['{\n"model": ', "invalid-json", 2, "it ends too early"],
    ["[]", "invalid-json", 1, "not a valid JSON object"],
    ['{\n<<<<<<< ours\n"a": 1\n=======\n"a": 2\n>>>>>>> theirs\n}', "unresolved-merge", 2, "unresolved merge"],
    [json(guards(hook("mine", { timeout: "5" }))), "invalid-hook", 10, "deny rules included"],
  ])("%j stops the compile, even with --force", (theirs, code, line, cause) => {
    const p = project({ ...agent("qa"), [SOURCE]: json(deny("Bash(a)")), [SETTINGS]: theirs });
    expect(p.json("compile", "--force")).toMatchObject({
      status: 1,
      diagnostics: [{ code, file: SETTINGS, line, message: expect.stringContaining(cause) }],
    });
    expect(p.files(".claude")).toEqual({ "settings.json": theirs });
  });

  test("is of no concern to a project that has no entries for it", () => {
    const p = project({ ...agent("qa"), [SETTINGS]: "{", ".mcp.json": "{" });
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(read(p, MANIFEST).version).toBe(2);
  });

  test("one that another program saves during the compile is left, and the next compile completes", () => {
    const preload = path.join(repository, "test/setup/save-meanwhile.cjs");
    const p = project(
      { [SOURCE]: json(deny("Bash(a)")), [SETTINGS]: "{}" },
      { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` },
    );
    expect(places(p.json("compile"))).toEqual([`edit-conflict ${SETTINGS}`]);
    expect(Object.keys(p.files(".claude"))).toEqual([".agentcc.json", "settings.json"]);
    expect(p.read(SETTINGS)).toBe('{"model": "saved"}');
    p.env.NODE_OPTIONS = "";
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(read(p)).toEqual({ model: "saved", ...deny("Bash(a)") });
  });
});

describe("the manifest", () => {
  test("in format 3, with a write pending, is understood", () => {
    const p = project({
      [CONFIG]: "",
      [MANIFEST]: fs.readFileSync(path.join(repository, "test/fixtures/manifest-3.json")),
      ".claude/rules/written.md": "written\n",
      [SETTINGS]: `{"model": "opus", "permissions": {"deny": ["Bash(written)", "Bash(pending)"], "ask": ["Bash(theirs)"]},${json(guards(hook("node a/b.js"))).slice(1)}`,
      ".mcp.json": json({ mcpServers: { db: { command: "db" } } }),
      "CLAUDE.md": "Theirs.\n\n<!-- agentcc:start instructions -->\n\nwritten\n\n<!-- agentcc:end instructions -->\n",
    });
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(p.files(".claude")).toEqual({
      "settings.json": '{"permissions": {"deny": [ ], "ask": ["Bash(theirs)"]}\n}\n',
    });
    expect([p.read("CLAUDE.md"), p.exists(".mcp.json")]).toEqual(["Theirs.\n", false]);
  });

  test("goes back to format 2 with the last entry", () => {
    const p = project({ ...agent("qa"), [SOURCE]: json(deny("Bash(a)")) });
    p.run("compile");
    expect(read(p, MANIFEST).version).toBe(3);
    p.remove(SOURCE);
    p.run("compile");
    expect(read(p, MANIFEST).version).toBe(2);
  });

  test("merges when two branches add entries, and a clone with CRLF is clean", () => {
    const p = compiled({ env: { M: "1" }, ...deny("Bash(m)") });
    const adding = (name: string, piece: object) => () =>
      p.write({ [`.claude-src/settings/${name}.json`]: json(piece) });
    expect(merge(p, adding("a", { env: { A: "1" } }), adding("b", deny("Bash(b)")))).toEqual([]);
    expect(p.json("compile", "--check").diagnostics).toEqual([]);
    commitAll(p);
    git(p, ".", "clone", "-c", "core.autocrlf=true", ".", "../clone");
    expect(p.runIn("../clone", "compile").stdout).toBe("Up to date: 1 file.\n");
  });
});

describe("instructions: root", () => {
  const files = { [CONFIG]: "instructions: root\n", ".claude-src/CLAUDE.md": "Ours. @../docs/a.md\n", "docs/a.md": "" };
  const block = (text: string) => `<!-- agentcc:start instructions -->\n\n${text}\n\n<!-- agentcc:end instructions -->`;

  test.each(["Theirs.\n", "Theirs.", "Theirs.\r\n\r\n", "", `\`\`\`\n${block("An example.")}\n\`\`\`\n`])(
    "adds a block to %j, and takes it out again",
    (theirs) => {
      const p = project({ ...files, "CLAUDE.md": theirs });
      expect(p.json("compile").diagnostics).toEqual([]);
      expect(p.read("CLAUDE.md").startsWith(theirs)).toBe(true);
      expect(p.read("CLAUDE.md").replaceAll("\r", "")).toContain(block("Ours. @docs/a.md"));
      p.write({ [CONFIG]: "" });
      p.run("compile");
      expect([p.read("CLAUDE.md"), p.read(".claude/CLAUDE.md")]).toEqual([theirs, "Ours. @../docs/a.md\n"]);
    },
  );

  test("the block stays where the user put it, and an edit inside it is a conflict", () => {
    const p = project(files);
    p.run("compile");
    p.write({ "CLAUDE.md": `Above.\n\n${p.read("CLAUDE.md")}\nBelow.\n`, ".claude-src/CLAUDE.md": "New.\n" });
    p.run("compile");
    expect(p.read("CLAUDE.md")).toBe(`Above.\n\n${block("New.")}\n\nBelow.\n`);
    p.write({ "CLAUDE.md": p.read("CLAUDE.md").replace("New.", "Edited.") });
    expect(places(p.json("compile"))).toEqual(["output-conflict CLAUDE.md:3"]);
    p.run("clean", "--force");
    expect(p.read("CLAUDE.md")).toBe("Above.\n\nBelow.\n");
  });

  test("a lost marker is an error, and the file is left", () => {
    const theirs = "Theirs.\n<!-- agentcc:start instructions -->\nMore of theirs.\n";
    const p = project({ ...files, "CLAUDE.md": theirs });
    expect(places(p.json("compile", "--force"))).toEqual(["output-unreadable CLAUDE.md:2"]);
    expect(p.read("CLAUDE.md")).toBe(theirs);
  });

  test("a broken import is reported at its source", () => {
    const p = project({ ...files, ".claude-src/CLAUDE.md": "Ours.\n@../docs/gone.md\n" });
    expect(places(p.json("compile"))).toEqual(["dead-reference .claude-src/CLAUDE.md:2"]);
  });
});

describe("the record of entries", () => {
  test("its loss is reported once, and does not fail --strict", () => {
    const p = compiled({ ...deny("Bash(a)", "Bash(b)") });
    fs.rmSync(p.path(MANIFEST));
    p.write({ [SOURCE]: json(deny("Bash(a)", "Bash(b)", "Bash(c)")) });
    const result = p.json("compile", "--strict");
    expect([result.ok, ...places(result)]).toEqual([true, `entry-not-owned ${SETTINGS}:4`]);
    expect(p.json("compile").diagnostics).toEqual([]);
  });

  test("a block that it no longer knows is reported", () => {
    const p = project({ [CONFIG]: "instructions: root", ".claude-src/CLAUDE.md": "Be exact.\n" });
    p.run("compile");
    fs.rmSync(p.path(".claude"), { recursive: true });
    p.write({ [CONFIG]: "instructions: folder" });
    expect(places(p.json("compile"))).toEqual(["output-kept CLAUDE.md:1"]);
  });

  test("it stays with a file that git ignores, so a pull takes a permission back in every clone", () => {
    const allow = (...rules: string[]) => json({ permissions: { allow: rules } });
    const p = project({ ".gitignore": `${SETTINGS}\n`, [SOURCE]: allow("Bash(a)", "Bash(b)"), ...agent("qa") });
    commitAll(p);
    p.run("compile");
    const manifest = p.read(MANIFEST);
    expect(manifest).not.toContain("settings.json");
    p.write({ [SOURCE]: allow("Bash(b)") });
    expect(p.json("compile").diagnostics).toEqual([]);
    expect([read(p).permissions.allow, p.read(MANIFEST)]).toEqual([["Bash(b)"], manifest]);
    p.run("clean");
    expect(fs.existsSync(p.path(SETTINGS))).toBe(false);
  });

  test("a command that the user puts first in agentcc's hook is an edit, and the hook is not doubled", () => {
    const p = compiled(guards(hook("ours")));
    const edited = json(guards({ matcher: "Bash", hooks: [...hook("theirs").hooks, ...hook("ours").hooks] }));
    p.write({ [SETTINGS]: edited });
    expect(p.json("compile").diagnostics).toMatchObject([{ code: "output-conflict" }]);
    expect(p.read(SETTINGS)).toBe(edited);
  });
});
