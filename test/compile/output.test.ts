import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { agent, CONFIG, skill } from "../support/agents.js";
import { places, project } from "../support/project.js";

const QA = ".claude/agents/qa.md";
const MANIFEST = ".claude/.agentcc.json";
const INTRO = ".claude-src/agents/qa/intro.md";

function compiled(more = {}) {
  const p = project({ ...agent("qa"), ...agent("dev"), ...skill("a"), ...more });
  expect(p.run("compile").status).toBe(0);
  return p;
}

const changes = ({ files }) =>
  files.filter(({ action }) => action !== "unchanged").map(({ action, path }) => `${action} ${path}`);
const backups = (p) => Object.values(p.files(".agentcc/backups"));

test("the manifest is versioned, one file a line, the same after a rebuild, and the state folder ignores itself", () => {
  const p = compiled();
  const text = p.read(MANIFEST);
  expect(JSON.parse(text)).toMatchObject({ version: 2, projects: [".."] });
  expect(text.match(/(?<=^ {4}").*(?=": "[0-9a-f]{64}",$)/gm)?.sort()).toEqual([
    "agents/dev.md",
    "agents/qa.md",
    "skills/a/SKILL.md",
  ]);
  p.remove(".claude");
  p.remove(".agentcc");
  p.run("compile");
  expect(p.read(MANIFEST)).toBe(text);
  expect(p.read(".agentcc/.gitignore")).toBe("*\n");
});

test("what is no longer wanted is pruned, and nothing else is touched", () => {
  const theirs = { ".claude/agents/mine.md": "Mine.", ".claude/settings.json": "{}" };
  const p = compiled(theirs);
  p.remove(".claude-src/agents/dev");
  p.remove(".claude-src/skills");
  expect(changes(p.json("compile"))).toEqual(["delete .claude/agents/dev.md", "delete .claude/skills/a/SKILL.md"]);
  expect(p.exists(".claude/skills")).toBe(false);
  expect(p.files()).toMatchObject(theirs);
});

describe.each([
  ["edited", () => compiled()],
  ["hand-written", () => project({ ...agent("qa"), ...agent("dev") })],
])("a file that is %s and in the way", (_, start) => {
  test("stops everything, until --force saves a copy", () => {
    const p = start();
    p.write({ [QA]: "My work.", ".claude-src/agents/dev/intro.md": "Changed." });
    const before = p.files(".claude");
    const refused = p.json("compile");
    expect(refused).toMatchObject({ status: 1, ok: false });
    expect(refused.diagnostics).toMatchObject([
      { code: "output-conflict", help: expect.stringContaining(".claude-src/agents/qa/") },
    ]);
    expect(changes(refused)).toContain(`conflict ${QA}`);
    expect(p.files(".claude")).toEqual(before);

    expect(p.run("compile", "--force", "--strict")).toMatchObject({
      status: 0,
      stderr: expect.stringContaining(".agentcc/backups/"),
    });
    expect(backups(p)).toEqual(["My work."]);
    expect(p.read(QA)).toContain("You test things.");
    expect(p.json("compile", "--check")).toMatchObject({ status: 0, diagnostics: [] });
  });
});

test("a folder, a file or a broken link on the way is a conflict too", () => {
  const p = project({
    ...agent("qa"),
    ...agent("dev"),
    ...skill("a"),
    [`${QA}/notes`]: "Notes.",
    ".claude/skills": "A file.",
  });
  fs.symlinkSync("nowhere", p.path(".claude/agents/dev.md"));
  expect(places(p.json("compile"))).toEqual(
    [".claude/agents/dev.md", QA, ".claude/skills"].map((file) => `output-conflict ${file}`),
  );
  expect(p.run("compile", "--force").status).toBe(0);
  expect(backups(p).sort()).toEqual(["A file.", "Notes."]);
  expect(p.run("compile", "--check").status).toBe(0);
});

test("a support file may become a folder, and a file again", () => {
  const p = compiled({ ".claude-src/skills/a/docs": "A file." });
  for (const name of ["docs/deep/one.md", "docs"]) {
    p.remove(".claude-src/skills/a/docs");
    p.write({ [`.claude-src/skills/a/${name}`]: "Text." });
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(p.files(".claude/skills")).toEqual(p.files(".claude-src/skills"));
  }
});

test("an edited output that is no longer wanted is left, and becomes the user's", () => {
  const p = compiled();
  p.write({ [QA]: "My work." });
  p.remove(".claude-src/agents/qa");
  expect(places(p.json("compile"))).toEqual([`output-kept ${QA}`]);
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(p.read(QA)).toBe("My work.");
});

test("a checkout that turned LF into CRLF is not an edit", () => {
  const p = compiled();
  for (const [name, text] of Object.entries(p.files(".claude")))
    p.write({ [`.claude/${name}`]: text.replaceAll("\n", "\r\n") });
  expect(p.json("compile", "--check")).toMatchObject({ status: 0, diagnostics: [] });
  p.write({ [INTRO]: "Changed." });
  expect(changes(p.json("compile"))).toEqual([`update ${QA}`]);
});

test("a script whose source loses its CRLF is updated", () => {
  const p = compiled({ ".claude-src/skills/a/go.sh": "one\r\n" });
  p.write({ ".claude-src/skills/a/go.sh": "one\n" });
  p.run("compile");
  expect(p.read(".claude/skills/a/go.sh")).toBe("one\n");
});

describe("the manifest", () => {
  test.each([
    ["cut short", (text) => text.slice(0, 60)],
    ["holding half of a merge conflict", (text) => `<<<<<<< HEAD\n${text}`],
    ["naming a path outside", (text) => text.replace("agents/dev.md", "../victim.md")],
  ])("proves nothing when %s", (_, mangle) => {
    const p = compiled();
    p.write({ "victim.md": p.read(".claude/agents/dev.md"), [MANIFEST]: mangle(p.read(MANIFEST)) });
    p.remove(".claude-src/agents/dev");
    const result = p.json("compile");
    expect([result.status, ...places(result), ...changes(result)]).toEqual([0, `manifest-damaged ${MANIFEST}`]);
    expect([p.exists("victim.md"), p.exists(".claude/agents/dev.md")]).toEqual([true, true]);
    expect(p.json("compile").diagnostics).toEqual([]);
  });

  test("of a newer format is not replaced", () => {
    const p = project({ ...agent("qa"), [MANIFEST]: '{ "version": 4 }' });
    expect(places(p.json("compile", "--force"))).toEqual([`unsupported-version ${MANIFEST}`]);
    expect(p.files(".claude")).toEqual({ ".agentcc.json": '{ "version": 4 }' });
  });

  test("reaches nothing through a link that leaves the project", () => {
    const p = compiled();
    fs.renameSync(p.path(".claude/agents"), p.path("../outside"));
    fs.symlinkSync(p.path("../outside"), p.path(".claude/agents"));
    const before = p.files("../outside");
    p.remove(".claude-src/agents/dev");
    p.write({ [INTRO]: "Changed." });
    expect(places(p.json("compile", "--force"))).toEqual(["bad-output .claude/agents"]);
    p.run("clean", "--force");
    expect(p.files("../outside")).toEqual(before);
  });
});

test.each([
  ["--check", 1, ""],
  ["--dry-run", 0, `  update ${QA}\nNothing was written: 1 to update, 2 unchanged.\n`],
  ["--diff", 0, expect.stringMatching(/^--- a\/.claude\/agents\/qa.md\n.*\n-You test things.\n\+Changed.\n/s)],
])("%s writes nothing", (flag, status, stdout) => {
  const p = compiled();
  p.write({ [INTRO]: "Changed." });
  const before = p.files();
  expect(p.run("compile", flag)).toMatchObject({ status, stdout });
  expect(p.files()).toEqual(before);
});

test("--output has a manifest of its own, and gives the same bytes", () => {
  const p = compiled();
  expect(p.json("compile", "--output", "../out").files[0]).toEqual({ path: "../out/agents/dev.md", action: "create" });
  const manifest = p.read(MANIFEST).replace('[".."]', '["../project"]');
  expect(p.files("../out")).toEqual({ ...p.files(".claude"), ".agentcc.json": manifest });
});

test.each([".", ".claude-src", ".claude-src/agents/out", ".claude/templates", "link/out", "file"])(
  "--output %s is refused",
  (dir) => {
    const p = project({ ...agent("qa"), file: "" });
    fs.symlinkSync(".claude-src", p.path("link"));
    expect(p.json("compile", "-o", dir)).toMatchObject({ status: 1, diagnostics: [{ code: "bad-output" }], files: [] });
  },
);

test("an edit to a built-in agent's output is sent to eject, not into the installed package", () => {
  const p = project({ [CONFIG]: "agents: [planner]" });
  p.run("compile");
  p.write({ ".claude/agents/planner.md": "Edited." });
  const help = expect.stringMatching(/keep to a copy made by `agentcc eject` \(this comes from the built-in agents\//);
  expect(p.json("compile").diagnostics).toMatchObject([{ code: "output-conflict", help }]);
});

test("naming an agent builds it and its skills, and leaves the rest", () => {
  const p = compiled({ [CONFIG]: "stack: { qa: [a] }" });
  p.write({ [INTRO]: "Changed.", ...skill("a", "New."), ...agent("broken", { "intro.md": "<a>" }) });
  p.remove(".claude-src/agents/dev");
  expect(changes(p.json("compile", "qa"))).toEqual([`update ${QA}`, "update .claude/skills/a/SKILL.md"]);
  expect(p.json("compile", "qq").diagnostics).toMatchObject([{ code: "unknown-agent" }]);
  p.remove(".claude-src/agents/broken");
  expect(changes(p.json("compile"))).toEqual(["delete .claude/agents/dev.md"]);
});

test("clean removes our files even when the sources are broken, and keeps edited ones unless forced", () => {
  const p = compiled();
  p.write({ [QA]: "My work.", [CONFIG]: "[" });
  expect(changes(p.json("clean", "--dry-run"))).toHaveLength(2);
  expect(places(p.json("clean"))).toEqual([`output-kept ${QA}`]);
  expect(p.files(".claude")).toEqual({ "agents/qa.md": "My work." });

  const forced = compiled();
  forced.write({ [QA]: "My work." });
  forced.run("clean", "--force");
  expect([forced.exists(".claude"), backups(forced)]).toEqual([false, ["My work."]]);
});

test("a compile into another job's folder prunes nothing of that job's", () => {
  const p = compiled({ [CONFIG]: "name: shop\nauthor: Shop\n" });
  expect(p.run("plugin", "build").status).toBe(0);
  const { ".agentcc.json": _, ...built } = p.files("marketplace");
  expect(p.run("compile", "-o", "marketplace").status).toBe(0);
  expect(p.files("marketplace")).toMatchObject(built);
  expect(p.run("plugin", "build", "--check").status).toBe(0);

  expect(p.run("compile", "-o", "generated").status).toBe(0);
  fs.mkdirSync(p.path("specs/workflows"), { recursive: true });
  expect(changes(p.json("compile"))).toEqual([]);
});

test("a source that is a link to its own output is refused, so the only copy is never pruned", () => {
  const mine = skill("mine", "My work.", ".claude/skills");
  const p = compiled(mine);
  fs.symlinkSync(p.path(".claude/skills/mine"), p.path(".claude-src/skills/mine"));
  expect(places(p.json("compile", "--force"))).toEqual(["bad-output .claude-src/skills/mine/SKILL.md"]);
  fs.unlinkSync(p.path(".claude-src/skills/mine"));
  expect(p.run("compile").status).toBe(0);
  expect(p.files()).toMatchObject(mine);
});

test("a hand-written agent with the name of a compiled one is an error, wherever its file is", () => {
  const named = (name) => `---\nname: ${name}\ndescription: Mine\n---\nMine.\n`;
  const p = compiled({ ".claude/agents/team/old.md": named("other") });
  p.write({ ".claude/agents/team/old.md": named("qa"), ".claude/agents/mine.md": named("dev") });
  const faults = ["duplicate-id .claude/agents/mine.md:2", "duplicate-id .claude/agents/team/old.md:2"];
  expect(places(p.json("compile"))).toEqual(faults);
  expect(places(p.json("validate"))).toEqual(faults);
});
