import fs from "node:fs";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { agentFile } from "../import/files.js";
import { build, git, shop } from "../plugin/support.js";
import { CONFIG, skill } from "../support/agents.js";
import { type Files, type Project, places, project, writeFiles } from "../support/project.js";
import { commitAll, MANIFEST } from "./support.js";

const MONEY = ".claude-src/skills/money";
const IGNORES = { ".gitignore": ".env\n*.local.md\nnode_modules/\n*.log\n" };
const PUBLIC = ["SKILL.md", "examples/total.md"];
const inMoney = (files: Files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${MONEY}/${name}`, text]));
const PRIVATE = inMoney({ ".env": "KEY=1", "notes.local.md": "Mine.", "node_modules/a/index.js": "", "run.log": "" });
const packaged = (p: Project, id = "money") => Object.keys(p.files(`marketplace/plugins/shop/skills/${id}`));
const codes = (result) => result.diagnostics.map(({ code }) => code);

test("ignored files are not in the plugin, its archive or its version, and one warning that passes --strict says so", () => {
  const p = shop("", IGNORES);
  build(p);
  commitAll(p);
  p.write(PRIVATE);
  const result = p.json("plugin", "build", "--zip", "--strict");
  expect(result).toMatchObject({
    status: 0,
    plugins: [{ version: "1.0.0" }],
    diagnostics: [{ code: "plugin-ignored-file" }],
  });
  expect(result.diagnostics[0].message).toContain(`${MONEY}/.env, ${MONEY}/node_modules, ${MONEY}/notes.local.md`);
  expect(packaged(p)).toEqual(PUBLIC);
  const zipped = Object.keys(unzipSync(fs.readFileSync(p.path("marketplace/archives/shop-1.0.0.zip"))));
  expect(zipped.filter((name) => name.startsWith("skills/money/"))).toEqual(
    PUBLIC.map((name) => `skills/money/${name}`),
  );
});

test("every kind of ignore file counts, as it does for git", () => {
  const p = shop("", {
    ".gitignore": "dist/\n*.py[cod]\n\\#*\n",
    ".claude-src/.gitignore": "/skills/money/a.txt\n",
    ...inMoney({ ".gitignore": "!dist/\n/b.txt\n", "examples/.gitignore": "*.tmp\n" }),
  });
  git(p, ".", "init");
  writeFiles(p.home, { ".gitconfig": "[core]\n\texcludesFile = ~/ignored\n", ignored: "c.txt\n" });
  const names = [
    "a.txt",
    "b.txt",
    "c.txt",
    "d.txt",
    "dist/e.js",
    "examples/b.txt",
    "examples/deep/f.tmp",
    "g.tmp",
    "h.pyc",
    "#i",
  ];
  p.write({ ".git/info/exclude": "d.txt\n", ...inMoney(Object.fromEntries(names.map((name) => [name, ""]))) });
  build(p);
  expect(packaged(p)).toEqual(git(p, MONEY, "ls-files", "--others", "--exclude-standard").trim().split("\n"));
  expect(packaged(p)).toContain("dist/e.js");
});

test.each(["outside git", "untracked"])("a secret that is %s is not packaged, and fails --strict", (where) => {
  const p = shop();
  if (where === "untracked") commitAll(p);
  const key = `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}\n-----END PRIVATE KEY-----\n`;
  p.write({
    ".env": "KEY=1",
    ...inMoney({ ".env.production": "", "credentials.json": "{}", "a.pem": key, ".env.example": "" }),
  });
  fs.symlinkSync("../../../.env", p.path(`${MONEY}/settings`));
  expect(p.run("plugin", "build", "--strict").status).toBe(1);
  expect(codes(p.json("plugin", "build"))).toEqual(["plugin-secret-file"]);
  expect(packaged(p)).toEqual([".env.example", ...PUBLIC]);
});

test("a tracked link does not publish the ignored secret that it leads to", () => {
  const p = shop("", { ...IGNORES, ".env": "KEY=1" });
  fs.symlinkSync("../../../.env", p.path(`${MONEY}/settings`));
  commitAll(p);
  expect(codes(p.json("plugin", "build"))).toEqual(["plugin-secret-file"]);
  expect(packaged(p)).toEqual(PUBLIC);
});

test("a file that git tracks is packaged, whatever its name", () => {
  const p = shop("", { ...IGNORES, ...inMoney({ ".env": "PORT=1", "run.log": "" }) });
  commitAll(p);
  git(p, MONEY, "add", "-f", ".env", "run.log");
  expect(p.json("plugin", "build").diagnostics).toEqual([]);
  expect(packaged(p)).toEqual([".env", ...PUBLIC, "run.log"]);
});

test.each([
  ["vendor/team", ["SKILL.md", "guide.md"]],
  ["node_modules/team", ["SKILL.md", "guide.md", "run.log"]],
])("a skill of the ignored source %s is packaged, without its secrets", (source, files) => {
  const p = project({
    ".gitignore": "vendor/\nnode_modules/\n*.log\n",
    [CONFIG]: `name: shop\nsources: [./${source}]\nskills: [tax]\n`,
    ...skill("tax", "Tax.", `${source}/skills`),
    ...Object.fromEntries(["guide.md", "run.log", ".env"].map((name) => [`${source}/skills/tax/${name}`, "Text."])),
  });
  commitAll(p);
  build(p);
  expect(packaged(p, "tax")).toEqual(files);
});

test("a compile copies, updates, prunes and cleans ignored files, and the manifest never shows them", () => {
  const p = shop("", IGNORES);
  p.run("compile");
  commitAll(p);
  const compile = () => {
    expect(p.json("compile")).toMatchObject({ status: 0, diagnostics: [] });
    expect(git(p, ".", "status", "--porcelain")).toBe("");
  };
  p.write(PRIVATE);
  compile();
  p.write(inMoney({ ".env": "KEY=2" }));
  p.remove(`${MONEY}/run.log`);
  compile();
  expect(p.files(".claude/skills/money")).toEqual(p.files(MONEY));

  p.write({ ".claude/skills/money/notes.local.md": "Edited." });
  expect(places(p.json("clean"))).toEqual(["output-kept .claude/skills/money/notes.local.md"]);
  expect(p.files(".claude")).toEqual({ "skills/money/notes.local.md": "Edited." });
});

test("the manifest follows a change to .gitignore or to git's index alone", () => {
  const p = shop("", inMoney({ "run.log": "" }));
  git(p, ".", "init");
  const recorded = () => {
    // The second run leaves a snapshot, if the first could not.
    expect([p.run("compile").status, p.run("compile").status]).toEqual([0, 0]);
    return p.read(MANIFEST).includes("run.log");
  };
  expect(recorded()).toBe(true);
  p.write(IGNORES);
  expect(recorded()).toBe(false);
  git(p, MONEY, "add", "-f", "run.log");
  expect(recorded()).toBe(true);
});

test("a skill that git ignores by itself stays out of the manifest, and is packaged only for an agent that needs it", () => {
  const p = shop("", { ".gitignore": "mine/\n" });
  p.run("compile");
  commitAll(p);
  p.write(skill("mine"));
  p.run("compile");
  expect([p.exists(".claude/skills/mine/SKILL.md"), git(p, ".", "status", "--porcelain")]).toEqual([true, ""]);
  expect(places(p.json("plugin", "build", "--all"))).toEqual(["plugin-ignored-file .claude-src/skills/mine/SKILL.md"]);
  expect(Object.keys(p.files("marketplace")).join()).not.toContain("mine");
  p.write({ ".claude-src/agents/user.md": agentFile("user", "skills: [mine]") });
  expect(places(p.json("plugin", "build"))).toEqual(["plugin-ignored-skill .claude-src/skills/mine/SKILL.md"]);
});

test("an ignored agent, command or root CLAUDE.md changes nothing that is committed, and is never packaged", () => {
  const p = shop("", { ".gitignore": "*.local.md\nprivate*\n/CLAUDE.md\n", "AGENTS.md": "Theirs.\n" });
  p.run("compile");
  commitAll(p);
  p.write({
    ".claude-src/commands/me.local.md": "Mine.\n",
    ".claude-src/agents/private-one.md": agentFile("private-one"),
    "CLAUDE.md": "Mine.\n",
  });
  expect(p.json("compile").diagnostics).toEqual([]);
  expect([p.exists(".claude/agents/private-one.md"), git(p, ".", "status", "--porcelain")]).toEqual([true, ""]);
  expect(p.json("plugin", "build", "--all", "--strict").status).toBe(0);
  expect(JSON.stringify(p.files("marketplace"))).not.toMatch(/private-one|me\.local/);
});

test("import and compile warn when an ignored file's copy is not ignored", () => {
  const p = project({
    ".gitignore": ".claude/skills/a/.env\n",
    ...skill("a", "A.", ".claude/skills"),
    ".claude/skills/a/.env": "KEY=1\n",
  });
  commitAll(p);
  expect(places(p.json("import"))).toEqual(["copy-not-ignored .claude/skills/a/.env"]);
  p.write({ ".gitignore": ".claude-src/skills/a/.env\n" });
  expect(places(p.json("compile"))).toEqual(["copy-not-ignored .claude-src/skills/a/.env"]);
  p.write({ ".gitignore": ".env\n" });
  expect(places(p.json("compile"))).toEqual([]);
});

test("an agent's guard for Codex is not published without a warning when git ignores all agents", () => {
  const p = project({
    ".gitignore": ".claude-src/agents/\n",
    [CONFIG]: "clients: [codex]\n",
    ".claude-src/agents/qa.md": "---\ndescription: Tests\ntools: [Read]\n---\nYou test.\n",
  });
  commitAll(p);
  expect(places(p.json("compile"))).toContain("copy-not-ignored .claude-src/agents/qa.md");
});
