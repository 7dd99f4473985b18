import { describe, expect, test } from "vitest";
import { CONFIG } from "../support/agents.js";
import { type Files, type Project, places, project } from "../support/project.js";
import { ACME, WITH_SOURCE, WITH_STACK } from "./setup.js";

const OWN: Files = Object.fromEntries(
  Object.entries(ACME).flatMap(([path, text]) =>
    /stacks|skills/.test(path) ? [] : [[path.replace("acme", ".claude-src"), text]],
  ),
);

const holds = (p: Project, file: string, text: string) => p.exists(file) && p.read(file).includes(text);

describe.each([
  ["rule", "rules", "tone", ".claude/rules/tone.md", "Be brief."],
  ["output-style", "outputStyles", "terse", ".claude/output-styles/terse.md", "few words"],
  ["settings", "settings", "acme:settings", ".claude/settings.json", "npm test"],
  ["settings", "settings", "acme:hooks", ".claude/settings.json", "guard.sh"],
  ["mcp", "mcp", "tracker", ".mcp.json", "tracker.example"],
])("%s (%s) %s", (kind, key, sourceId, file, text) => {
  const state = (p: Project, id: string) => {
    const { layer, used } = p.json("list", key)[key].find((entry) => entry.id === id);
    return [layer, used, holds(p, file, text)];
  };

  test("is added from a source, and removed without a trace", () => {
    const p = project(WITH_SOURCE);
    expect(state(p, sourceId)).toEqual(["acme", false, false]);
    expect(places(p.json("eject", kind, sourceId))).toEqual(["eject-changes-output"]);
    expect(p.json("add", kind, sourceId).saved).toBe(true);
    expect(state(p, sourceId)).toEqual(["acme", true, true]);
    expect(p.json("remove", kind, sourceId).saved).toBe(true);
    expect([p.read(CONFIG), p.exists(file)]).toEqual([WITH_SOURCE[CONFIG], false]);
  });

  test("is removed from a stack, brought back and ejected", () => {
    const p = project(WITH_STACK);
    p.run("remove", kind, sourceId);
    expect(state(p, sourceId)).toEqual(["acme", false, false]);
    p.run("add", kind, sourceId);
    expect(p.read(CONFIG)).toBe(WITH_STACK[CONFIG]);
    expect(p.json("eject", kind, sourceId)).toMatchObject({ ok: true, diagnostics: [] });
    expect(state(p, sourceId)).toEqual(["project", true, true]);
    expect(p.json("compile", "--check").ok).toBe(true);
  });

  test("is left out when it is the project's own, and its file stays", () => {
    const [p, id] = [project(OWN), sourceId.replace("acme:", "")];
    expect(p.run("remove", kind, id).stdout).toContain("It stays in .claude-src/");
    expect(state(p, id)).toEqual(["project", false, false]);
    expect(p.files()).toMatchObject(OWN);
    p.run("add", kind, id);
    expect(state(p, id)).toEqual(["project", true, true]);
    for (const command of ["eject", "new"])
      expect(p.json(command, kind, id).diagnostics[0].code).toBe("already-exists");
  });
});

test("a new one of each compiles, and warns until it is filled in", () => {
  const p = project();
  for (const args of ["rule api:errors", "output-style terse", "settings guards", "mcp one", "mcp two"])
    expect(p.json("new", ...args.split(" "))).toMatchObject({ ok: true, diagnostics: [] });
  const { ok, diagnostics } = p.json("compile");
  expect([ok, ...new Set(diagnostics.map(({ code, file }) => `${code} ${file.slice(12)}`).sort())]).toEqual([
    true,
    ...["mcp.json", "output-styles/terse.md", "rules/api/errors.md", "settings/guards.json"].map(
      (file) => `placeholder ${file}`,
    ),
  ]);
  expect(Object.keys(JSON.parse(p.read(".mcp.json")).mcpServers)).toEqual(["one", "two"]);
});

test.each([
  ["mcp mine", "already-exists .mcp.json"],
  ["mcp a/b", "invalid-id"],
  ["rule agentcc-instructions", "invalid-id"],
])("new %s is refused", (args, place) => {
  const p = project({ ".mcp.json": '{ "mcpServers": { "mine": { "command": "x" } } }' });
  expect(places(p.json("new", ...args.split(" ")))).toEqual([place]);
  expect(p.exists(".claude-src")).toBe(false);
});

test("eject adds a server to the project's file and keeps its text, and copies a hook's script", () => {
  const start = '{\n\t"//": "Ours",\n\t"mcpServers": {\n\t\t"own":   {"command": "own"}';
  const p = project({ ...WITH_STACK, ".claude-src/.mcp.json": `${start}\n\t}\n}\n` });
  expect(p.json("eject", "mcp", "tracker").files).toEqual([{ path: ".claude-src/.mcp.json", action: "update" }]);
  expect(p.read(".claude-src/.mcp.json")).toContain(`${start},\n\t\t"tracker": {`);
  expect(p.json("eject", "settings", "acme:hooks").files.map(({ path }) => path)).toEqual([
    ".claude-src/settings/acme/hooks.json",
    ".claude-src/hooks/guard.sh",
  ]);
});

test("adding a style says how to apply it, until a setting names it", () => {
  const p = project(WITH_SOURCE);
  expect(p.run("add", "output-style", "terse").stdout).toContain('put "outputStyle": "Terse" in');
  p.write({ ".claude-src/settings.json": '{ "outputStyle": "Terse" }' });
  expect(p.run("add", "output-style", "terse").stdout).not.toContain("outputStyle");
});

test("list leaves out a kind with nothing in it, and says so when asked for that kind", () => {
  const p = project();
  expect(p.run("list").stdout).not.toMatch(/^(?:rules|outputStyles|mcp)$/m);
  expect(p.json("list").rules).toEqual([]);
  expect(p.run("list", "rules").stdout).toMatch(/^There are no rules .*\n`agentcc new rule NAME` starts one/);
  p.write({ ".claude-src/mcp.json": "{ oops" });
  expect(p.json("list", "mcp")).toMatchObject({ status: 0, diagnostics: [{ file: ".claude-src/mcp.json" }] });
});
