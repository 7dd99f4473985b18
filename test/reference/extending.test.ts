// CLAUDE.md says how to add a kind. This test follows it.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CONFIG, skill } from "../support/agents.js";
import { places, project, repository, scratch } from "../support/project.js";

/** A build of agentcc with the three snippets of "Adding a kind" in it. Returns its bin. */
function buildWithNotes() {
  const dir = scratch();
  for (const name of ["src", "scripts", "templates", "package.json", "tsconfig.json"])
    fs.cpSync(path.join(repository, name), path.join(dir, name), { recursive: true });
  fs.symlinkSync(path.join(repository, "node_modules"), path.join(dir, "node_modules"), "junction");
  const guide = fs.readFileSync(path.join(repository, "CLAUDE.md"), "utf8");
  const [kind, row, emitter] = [...guide.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
  const edit = (file: string, change: (text: string) => string) =>
    fs.writeFileSync(path.join(dir, file), change(fs.readFileSync(path.join(dir, file), "utf8")));
  fs.writeFileSync(path.join(dir, "src/kinds/note.ts"), kind);
  edit("src/kinds/registry.ts", (text) => text.replace(/^\] as const;/m, `${row}$&`));
  edit("src/clients/claude/emit.ts", (text) =>
    `import { noteKind } from "../../kinds/note.js";\n${text}`.replace("} satisfies Emitters", `${emitter}$&`),
  );
  execFileSync(process.execPath, ["scripts/build.mjs"], { cwd: dir });
  return path.join(dir, "dist/agentcc.cjs");
}

test("one file, one registry row and one emitter add a kind to every command", () => {
  const bin = buildWithNotes();
  const p = project({
    [CONFIG]: "name: shop\nsources: [team]\nextends: ours\n",
    ".claude-src/stacks/ours/stack.yaml": "notes: [tone]\n",
    "team/notes/tone.md": "Be brief.\n",
    "team/notes/db/naming.md.liquid": "Tables of {{ project.name }} are plural.\n",
    ...skill("a"),
  });
  const json = (...args: string[]) =>
    JSON.parse(
      spawnSync(process.execPath, [bin, ...args, "--json"], { cwd: p.dir, env: p.env, encoding: "utf8" }).stdout,
    );

  expect(json("compile").diagnostics).toEqual([]);
  expect(p.files(".claude/notes")).toEqual({ "tone.md": "Be brief.\n" });
  expect(json("list", "notes").notes).toMatchObject([
    { id: "db:naming", used: false },
    { id: "tone", used: true },
  ]);

  expect(json("explain", "tone").definition).toMatchObject({
    kind: "note",
    reasons: [{ text: "The stack ours lists it", line: 1 }],
    files: [{ path: ".claude/notes/tone.md" }],
    tokens: 4,
  });

  expect([json("add", "note", "db/naming").ok, json("remove", "note", "tone").ok]).toEqual([true, true]);
  expect(p.read(CONFIG)).toMatch(/^include:\n {2}notes: \[db:naming\]\nexclude:\n {2}notes: \[tone\]$/m);
  expect(p.files(".claude/notes")).toEqual({ "db/naming.md": "Tables of shop are plural.\n" });
  expect(json("add", "note", "tome").diagnostics).toMatchObject([
    { code: "unknown-id", help: 'Did you mean "tone"? `agentcc list notes` shows them all.' },
  ]);

  expect(json("eject", "note", "db:naming").files).toMatchObject([{ path: ".claude-src/notes/db/naming.md.liquid" }]);
  expect(json("new", "note", "mine").files).toMatchObject([{ path: ".claude-src/notes/mine.md" }]);
  expect(places(json("compile"))).toEqual(["placeholder .claude-src/notes/mine.md:1"]);
  expect(json("validate").checked).toContain(".claude-src/notes/mine.md");

  // It has no emitter in the scope of a plugin.
  expect(places(json("plugin", "build"))).toEqual([
    "unsupported-kind .claude-src/notes/db/naming.md.liquid",
    "unsupported-kind .claude-src/notes/mine.md",
  ]);
});
