// Files that several skills link to.
import fs from "node:fs";
import { expect, test } from "vitest";
import { commitAll } from "../git-life/support.js";
import { withAcme } from "../setup/support.js";
import { agent, CONFIG, skill } from "../support/agents.js";
import { places, project } from "../support/project.js";

test("a linked file ships with each skill, with the files that it links to", () => {
  const p = project({
    [CONFIG]: "name: shop\nvars: { db: Postgres }\nstack: { qa: [{ id: a, preloaded: true }] }",
    ...agent("qa"),
    ...skill(
      "a",
      "Read [the guide](../../shared/guide.md#top), and run `../../shared/check.sh`.\n\n```\n[x](../../shared/guide.md)\n```",
    ),
    ...skill("b", "See [notes](docs/notes.md)."),
    ".claude-src/skills/b/docs/notes.md": "[guide]: ../../../shared/guide.md\n",
    ".claude-src/shared/guide.md": "See [more](deep/more.md) and [the site](https://example.com).\n",
    ".claude-src/shared/deep/more.md.liquid": "{{ vars.db }}, and [back](../guide.md).\n",
    ".claude-src/shared/check.sh": "#!/bin/sh\n",
    ".claude-src/shared/unlinked.md": "",
  });
  fs.chmodSync(p.path(".claude-src/shared/check.sh"), 0o755);
  expect(p.json("compile").diagnostics).toEqual([]);
  const linked =
    "Read [the guide](_shared/shared/guide.md#top), and run `_shared/shared/check.sh`.\n\n```\n[x](../../shared/guide.md)\n```";
  expect(p.files(".claude/skills/a")).toEqual({
    "SKILL.md": expect.stringContaining(linked),
    "_shared/shared/check.sh": "#!/bin/sh\n",
    "_shared/shared/deep/more.md": "Postgres, and [back](../guide.md).\n",
    "_shared/shared/guide.md": p.read(".claude-src/shared/guide.md"),
  });
  expect(p.read(".claude/agents/qa.md")).toContain(linked);
  expect(p.read(".claude/skills/b/docs/notes.md")).toBe("[guide]: ../_shared/shared/guide.md\n");
  expect(fs.statSync(p.path(".claude/skills/a/_shared/shared/check.sh")).mode & 0o100).toBe(0o100);

  p.write({ ".claude-src/shared/guide.md": "Short.\n" });
  p.run("compile");
  expect(p.files(".claude/skills/b/_shared")).toEqual({ "shared/guide.md": "Short.\n" });
  expect(p.json("plugin", "build", "--skill", "b", "-o", "out").diagnostics).toEqual([]);
  expect(p.read("out/plugins/b/skills/b/_shared/shared/guide.md")).toBe("Short.\n");
});

test("another skill's file is copied only when that skill is not shipped", () => {
  const acme = {
    ...skill("a", "[API](../b/api.md)", "skills"),
    ...skill("b", "B.", "skills"),
    "skills/b/api.md": "API.\n",
  };
  const p = withAcme(acme, "stack: { qa: [a] }\nskills: [b]", agent("qa"));
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(p.files(".claude/skills/a")).toEqual({ "SKILL.md": acme["skills/a/SKILL.md"] });
  expect(p.run("compile", "qa", "--check").status).toBe(0);
  p.run("remove", "skill", "b");
  expect(p.read(".claude/skills/a/_shared/skills/b/api.md")).toBe("API.\n");
  expect(p.run("eject", "skill", "a").status).toBe(0);
  expect(p.run("compile", "--check").status).toBe(0);
});

test.each(["../../../outside.md", "../../.env", "../../private.md", "../../escape.md"])(
  "%s is not shipped, and is reported",
  (link) => {
    const p = project({
      ...skill("a", `[it](${link})`),
      "../outside.md": "",
      ".claude-src/.env": "",
      ".claude-src/private.md": "",
      ".gitignore": "private.md\n",
    });
    fs.symlinkSync(p.path("../outside.md"), p.path(".claude-src/escape.md"));
    commitAll(p);
    expect(places(p.json("compile"))).toEqual(["dead-reference .claude-src/skills/a/SKILL.md:6"]);
    expect(Object.keys(p.files(".claude/skills"))).toEqual(["a/SKILL.md"]);
  },
);
