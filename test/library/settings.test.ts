import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { agent, CONFIG, skill } from "../support/agents.js";
import { client, probe } from "../support/claude.js";
import { describeWith } from "../support/needs.js";
import { type Files, type Project, project, repository, scratch, writeFiles } from "../support/project.js";

const PIECES = fs.readdirSync(path.join(repository, "settings")).map((name) => name.replace(/\.json$/, ""));
const SLOW = { timeout: 300_000 };
const UGLY = "const  a=1\n";
const PRETTY = "const a = 1;\n";
const WORKFLOW = {
  "specs/agents/counter.md": "Count the words.\n",
  "specs/workflows/count.md": `---
name: count
---

## Inputs
- text: string (required)

## Tasks

### 1. Count
**Node:** \`counter\` (agent)
**Input:** text
**Output:** \`counted: { words: number }\`
**Return:**
  - words: counted.words

## Outputs
- words: number
`,
};

function withPiece(id: string, files: Files = {}) {
  const p = project({ [CONFIG]: "name: shop\n", ...agent("qa"), ...files });
  expect(p.json("add", "settings", id).ok).toBe(true);
  expect(p.json("compile", "--strict")).toMatchObject({ status: 0 });
  return p;
}

/** Runs a compiled hook as the client does after or before a Write. */
function runHook(p: Project, id: string, file: string) {
  const input = JSON.stringify({
    cwd: p.dir,
    tool_name: "Write",
    tool_input: { file_path: path.resolve(p.dir, file) },
  });
  const env = { ...p.env, CLAUDE_PROJECT_DIR: p.dir };
  const { status, stderr } = spawnSync(process.execPath, [p.path(`.claude/hooks/${id}.mjs`)], { input, env });
  return { status, stderr: String(stderr) };
}

function installBiome(p: Project) {
  p.write({ "biome.json": "{}" });
  fs.mkdirSync(p.path("node_modules"), { recursive: true });
  fs.symlinkSync(path.join(repository, "node_modules/@biomejs"), p.path("node_modules/@biomejs"));
}

test("no stack turns a piece on, and the manual has them all", () => {
  const manual = fs.readFileSync(path.join(repository, "docs/library.md"), "utf8");
  expect(PIECES.filter((id) => !manual.includes(`\`${id}\``))).toEqual([]);
  for (const stack of fs.readdirSync(path.join(repository, "stacks"))) {
    const p = project({ [CONFIG]: `extends: ${stack}\n` });
    expect(p.json("compile").ok).toBe(true);
    expect([p.exists(".claude/settings.json"), p.exists(".claude/hooks")]).toEqual([false, false]);
  }
});

test.each(PIECES)("%s brings only its own script, and compiles to the same once ejected", (id) => {
  const p = withPiece(id);
  const scripts = id === "deny-secrets" ? [] : [`${id}.mjs`];
  expect(Object.keys(p.files(".claude/hooks"))).toEqual(scripts);
  const before = p.files(".claude");
  expect(p.json("eject", "settings", id)).toMatchObject({ ok: true, diagnostics: [] });
  expect(JSON.parse(p.read(`.claude-src/settings/${id}.json`)).description).toMatch(/^[A-Z].*\.$/);
  expect(Object.keys(p.files(".claude-src/hooks"))).toEqual(scripts);
  expect(p.json("compile", "--strict").diagnostics).toEqual([]);
  expect(p.files(".claude")).toEqual(before);
  expect(p.json("validate", "--strict").diagnostics).toEqual([]);
});

describe("guard-generated", () => {
  const guarded = (more: Files = {}) =>
    withPiece("guard-generated", {
      [CONFIG]: "agents: [qa, planner]\n",
      ...skill("money"),
      ".claude-src/CLAUDE.md": "Prices are in pence.\n",
      ".claude/agents/mine.md": "---\nname: mine\ndescription: By hand\n---\nText.\n",
      ...more,
    });

  test("names the source of each generated file, and lets every other file be", () => {
    const p = guarded(WORKFLOW);
    for (const [file, advice] of Object.entries({
      ".claude/agents/qa.md": "Edit .claude-src/agents/qa instead",
      ".claude/agents/planner.md": "`agentcc eject agent planner`",
      ".claude/skills/money/SKILL.md": "Edit .claude-src/skills/money/SKILL.md instead",
      ".claude/CLAUDE.md": "Edit .claude-src/CLAUDE.md instead",
      ".claude/hooks/guard-generated.mjs": "Copy it to .claude-src/hooks/guard-generated.mjs",
      ".claude/.agentcc.json": "Run `agentcc compile`",
      "generated/workflows/count.ts": "Edit specs/workflows/count.md instead",
    }))
      expect(runHook(p, "guard-generated", file), file).toEqual({ status: 2, stderr: expect.stringContaining(advice) });
    for (const file of [".claude/settings.json", ".claude/agents/mine.md", ".claude-src/CLAUDE.md", "new/agents/qa.md"])
      expect(runHook(p, "guard-generated", file), file).toEqual({ status: 0, stderr: "" });
  });

  test("guards the other clients' files too", () => {
    const p = guarded({ ".codex/agents/mine.toml": "", ".github/workflows/ci.yml": "" });
    p.write({ [CONFIG]: `${p.read(CONFIG)}clients: [claude, codex, copilot, gemini, opencode, cursor]\n` });
    expect(p.json("compile").status).toBe(0);
    const run = (file: string) => runHook(p, "guard-generated", file);
    const refused = (advice: string) => ({ status: 2, stderr: expect.stringContaining(advice) });
    const agents = [".codex/agents/qa.toml", ".github/agents/qa.agent.md"];
    for (const file of [...agents, ...[".gemini", ".opencode", ".cursor"].map((dir) => `${dir}/agents/qa.md`)])
      expect(run(file), file).toEqual(refused("Edit its source in .claude-src instead"));
    expect(run(".agents/skills/money/SKILL.md")).toEqual(refused("Edit .claude-src/skills/money/SKILL.md instead"));
    const shared = ["AGENTS.md", ".codex/config.toml", ".gemini/settings.json"];
    for (const file of [...shared, ".codex/agents/mine.toml", ".github/workflows/ci.yml"])
      expect(run(file), file).toEqual({ status: 0, stderr: "" });
  });

  test("holds through a link, for a deleted file, and during a merge", () => {
    const p = guarded();
    fs.symlinkSync(".claude/CLAUDE.md", p.path("NOTES.md"));
    p.remove(".claude/agents/qa.md");
    p.write({ ".claude/.agentcc.json": `<<<<<<< ours\n${p.read(".claude/.agentcc.json")}=======\n>>>>>>> theirs\n` });
    for (const file of ["NOTES.md", ".claude/agents/qa.md"]) expect(runHook(p, "guard-generated", file).status).toBe(2);
  });
});

describe("format-on-edit", () => {
  const format = (p: Project, file: string, text = UGLY) => {
    p.write({ [file]: text });
    expect(runHook(p, "format-on-edit", file).status).toBe(0);
    return p.read(file);
  };

  test("formats a file of any name, and none that is generated, broken or outside the project", () => {
    const p = withPiece("format-on-edit", { ...skill("money"), ".claude-src/skills/money/a.js": UGLY });
    installBiome(p);
    for (const file of ["src/a.ts", "--version.js", "a b; touch made $(touch made).js", "app/[id]/page.tsx"])
      expect(format(p, file), file).toBe(PRETTY);
    expect(p.exists("made")).toBe(false);
    for (const file of [".claude/skills/money/a.js", "../outside.js", "notes.txt"]) expect(format(p, file)).toBe(UGLY);
    expect(format(p, "broken.ts", "const  = (\n")).toBe("const  = (\n");
    expect(runHook(p, "format-on-edit", "absent.ts").status).toBe(0);
  });

  test("needs a formatter that is both configured and installed", () => {
    const p = withPiece("format-on-edit", { "biome.json": "{}" });
    expect(format(p, "a.ts")).toBe(UGLY);
    installBiome(p);
    p.remove("biome.json");
    expect(format(p, "a.ts")).toBe(UGLY);
  });

  const PRETTIER = "node_modules/prettier/bin.cjs";
  test.each([
    [{ ".prettierrc": "" }, "a.md", "prettier --write --ignore-unknown FILE"],
    [{ "package.json": '{ "prettier": {} }' }, "a.ts", "prettier --write --ignore-unknown FILE"],
    [{ "biome.json": '{ "formatter": { "enabled": false } }', ".prettierrc": "" }, "a.ts", "prettier --write"],
    [{ "pyproject.toml": "[tool.ruff.lint]\n" }, "a.py", "ruff format --force-exclude FILE"],
    [{ "pyproject.toml": "[tool.ruff]\n[tool.black]\n" }, "a.py", "black --quiet FILE"],
    [{ "go.mod": "", ".prettierrc": "" }, "a.go", "gofmt -w FILE"],
    [{ "Cargo.toml": 'edition = "2021"\n' }, "a.rs", "rustfmt --edition 2021"],
    [{ "pyproject.toml": "[project]\n" }, "a.py", undefined],
  ])("with %j, chooses for %s", (config, name, call) => {
    const p = withPiece("format-on-edit", config);
    // Each stand-in records how it was called.
    const record = (tool: string) =>
      `require("fs").writeFileSync(${JSON.stringify(p.path("call"))}, ["${tool}", ...process.argv.slice(2)].join(" "));`;
    p.write({ [PRETTIER]: record("prettier"), "node_modules/prettier/package.json": '{ "bin": "bin.cjs" }' });
    for (const file of [".venv/bin/ruff", "bin/black", "bin/gofmt", "bin/rustfmt"]) {
      p.write({ [file]: `#!${process.execPath}\nrequire("fs").readFileSync(0);${record(path.basename(file))}` });
      fs.chmodSync(p.path(file), 0o755);
    }
    p.env.PATH = p.path("bin");
    expect(format(p, `src/${name}`)).toBe(UGLY);
    if (call) expect(p.read("call")).toContain(call.replace("FILE", p.path(`src/${name}`)));
    else expect(p.exists("call")).toBe(false);
  });
});

describeWith(client, "in the real client", () => {
  /** Lets the scripted model write, and the hooks find Node. */
  function run(p: Project, calls: { name: string; input: object }[], pluginDirs: string[] = []) {
    const env = { PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin` };
    const home = scratch();
    writeFiles(home, { ".claude/settings.json": JSON.stringify({ env, permissions: { allow: ["Edit", "Write"] } }) });
    return probe(p.dir, { home, hooks: true, calls, pluginDirs }).text;
  }
  const read = (file_path: string) => ({ name: "Read", input: { file_path } });
  const write = (file_path: string, content: string) => ({ name: "Write", input: { file_path, content } });

  test("deny-secrets hides secrets at any depth, and not their samples", SLOW, () => {
    const secrets = [".env", ".env.local", "api/.env.production", "certs/tls.key", "deploy/id_rsa", "credentials.json"];
    const harmless = [".env.example", "api/.env.local.sample", "deploy/id_rsa.pub", "src/secrets.ts", "src/env.ts"];
    const files = [...secrets, ...harmless];
    const p = withPiece("deny-secrets", Object.fromEntries(files.map((file) => [file, `<in ${file}>`])));
    const text = run(p, [...files.map((file) => read(p.path(file))), { name: "Bash", input: { command: "cat .env" } }]);
    expect(files.filter((file) => text.includes(`<in ${file}>`))).toEqual(harmless);
  });

  test("guard-generated refuses the edit, and the model learns what to edit", SLOW, () => {
    const p = withPiece("guard-generated", WORKFLOW);
    const file = "generated/workflows/count.ts";
    const before = p.read(file);
    const text = run(p, [read(p.path(file)), write(p.path(file), "Changed"), write(p.path("notes.md"), "Written")]);
    expect(text).toContain("Edit specs/workflows/count.md instead");
    expect([p.read(file), p.read("notes.md")]).toEqual([before, "Written"]);
  });

  test("format-on-edit formats what the model writes, from a project and from a plugin", SLOW, () => {
    const p = withPiece("format-on-edit");
    expect(p.json("plugin", "build", "--strict").diagnostics).toEqual([]);
    const other = project();
    for (const [user, plugins] of [
      [p, []],
      [other, [p.path("marketplace/plugins/shop")]],
    ] as const) {
      installBiome(user);
      const text = run(user, [write(user.path("bad.ts"), "const = ("), write(user.path("a.ts"), UGLY)], [...plugins]);
      expect(user.read("a.ts")).toBe(PRETTY);
      expect(text).not.toContain("Not formatted");
    }
  });
});
