// What the real client makes of a compiled set-up.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CONFIG } from "../support/agents.js";
import { claude, client, probe } from "../support/claude.js";
import { describeWith } from "../support/needs.js";
import { type Files, project, repository, writeFiles } from "../support/project.js";
import { deny, guards, hook, json, makeExecutable, read, SETTINGS, SOURCE, withAcme } from "./support.js";

const count = (text: string, part: string) => text.split(part).length - 1;
const reading = (p, file: string) => ({ calls: [{ name: "Read", input: { file_path: p.path(file) } }] });
const PLUGIN = ["$", "{CLAUDE_PLUGIN_ROOT}"].join("");

function compiled(files: Files) {
  const p = project(files);
  expect(p.json("compile").diagnostics).toEqual([]);
  return p;
}

describeWith(client, "the real client", () => {
  test("gets a rule at the start, and a path rule only after a matching read, however it was saved", () => {
    const scoped = (text: string) => `---\npaths: ["api/**"]\n---\n${text}\n`;
    const p = compiled({
      ".claude-src/rules/always.md": "ALWAYS-TEXT\n",
      ".claude-src/rules/api/plain.md": scoped("PLAIN-TEXT"),
      ".claude-src/rules/api/notepad.md": `\ufeff${scoped("NOTEPAD-TEXT").replaceAll("\n", "\r\n")}`,
      ".claude-src/rules/api/wide.md": Buffer.from(`\ufeff${scoped("WIDE-TEXT")}`, "utf16le"),
      "api/a.ts": "a",
      "web/b.ts": "b",
    });
    const sent = (file: string) => {
      const { text } = probe(p.dir, reading(p, file));
      return ["ALWAYS", "PLAIN", "NOTEPAD", "WIDE"].map((name) => count(text, `${name}-TEXT`));
    };
    expect(sent("web/b.ts")).toEqual([1, 0, 0, 0]);
    expect(sent("api/a.ts")).toEqual([1, 1, 1, 1]);
  });

  test("obeys a hook, a deny rule and a style, beside the user's own settings", () => {
    const p = project({
      [SOURCE]: json({
        outputStyle: "terse",
        ...deny("Read(./secret.txt)"),
        ...guards(hook('"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh', {}, "Read")),
      }),
      ".claude-src/hooks/guard.sh": "#!/bin/sh\nif grep -q guarded; then echo HOOK-SAYS-NO >&2; exit 2; fi\n",
      ".claude-src/output-styles/terse.md": "STYLE-TEXT\n",
      [SETTINGS]: json(deny("Read(./theirs.txt)")),
      ...Object.fromEntries(["secret", "theirs", "guarded", "open"].map((name) => [`${name}.txt`, `CONTENT-${name}`])),
    });
    makeExecutable(p, ".claude-src/hooks/guard.sh");
    const calls = ["secret", "theirs", "guarded", "open"].flatMap((name) => reading(p, `${name}.txt`).calls);
    const seen = () =>
      [...new Set(probe(p.dir, { hooks: true, calls }).text.match(/CONTENT-\w+|HOOK-SAYS-NO|STYLE-TEXT/g))].sort();
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(seen()).toEqual(["CONTENT-open", "HOOK-SAYS-NO", "STYLE-TEXT"]);
    p.run("clean");
    expect(seen()).toEqual(["CONTENT-guarded", "CONTENT-open", "CONTENT-secret"]);
  });

  test("runs the hook and offers the server's tool of a plugin that is a source, from a path with a space", () => {
    const p = withAcme(
      {
        "hooks/hooks.json": json(guards(hook(`sh ${PLUGIN}/hooks/guard.sh`, {}, "Read"))),
        "hooks/guard.sh": 'cat "$CLAUDE_PLUGIN_ROOT/hooks/reason.txt" >&2; exit 2\n',
        "hooks/reason.txt": "HOOK-SAYS-NO",
        ".mcp.json": json({ local: { command: process.execPath, args: [`${PLUGIN}/server.mjs`] } }),
        "server.mjs": fs.readFileSync(path.join(repository, "test/support/mcp-server.mjs")),
      },
      "include: { settings: [acme:hooks], mcp: [local] }",
    );
    expect(p.run("compile").status).toBe(0);
    const moved = p.path("../my project");
    fs.cpSync(p.dir, moved, { recursive: true });
    const { text, tools } = probe(moved, { hooks: true, servers: true, ...reading(p, CONFIG) });
    expect(text).toContain("HOOK-SAYS-NO");
    expect([...tools, text].join()).toContain("mcp__local__ping");
  });

  test("may rewrite settings.json, and the entries are still known", () => {
    const p = compiled({
      [SOURCE]: json({ ...deny("Bash(a)"), ...guards(hook("true", { timeout: 5 })) }),
      [SETTINGS]: '{\n\t"model": "opus"\n}',
    });
    const marketplace = { name: "local", owner: { name: "Test" }, plugins: [] };
    writeFiles(p.path("../market"), { ".claude-plugin/marketplace.json": json(marketplace) });
    expect(claude(["plugin", "marketplace", "add", p.path("../market"), "--scope", "project"], p).status).toBe(0);
    expect(p.read(SETTINGS)).not.toContain("\t");
    expect(p.json("compile", "--check").diagnostics).toEqual([]);
    p.run("clean");
    expect(Object.keys(read(p))).toEqual(["model", "extraKnownMarketplaces"]);
  });

  test.each([
    [{ "AGENTS.md": "AGENTS-TEXT\n" }, [1, 0]],
    [{ "AGENTS.md": "AGENTS-TEXT\n", "CLAUDE.md": "THEIR-TEXT @AGENTS.md\n" }, [1, 1]],
    [{ "AGENTS.md": "AGENTS-TEXT\n", "CLAUDE.md": "THEIR-TEXT\n" }, [0, 1]],
  ])("with `instructions: root` and back, gets from %j what it got before, once", (theirs, before) => {
    const p = project({
      ...theirs,
      ".claude-src/CLAUDE.md": "OWN-TEXT @../docs/a.md\n",
      "docs/a.md": "IMPORTED-TEXT\n",
    });
    const sent = () => {
      const { text } = probe(p.dir);
      return ["AGENTS", "THEIR", "OWN", "IMPORTED"].map((name) => count(text, `${name}-TEXT`));
    };
    expect(sent()).toEqual([...before, 0, 0]);
    for (const place of ["root", "folder"]) {
      p.write({ [CONFIG]: `instructions: ${place}` });
      expect(p.json("compile").diagnostics).toEqual([]);
      expect(p.run("compile", "--check").status).toBe(0);
      expect(sent()).toEqual([...before, 1, 1]);
    }
  });
});
