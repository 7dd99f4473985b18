import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { textSource } from "../../src/fs/source-file.js";
import { formatLock, parseLock } from "../../src/project/lockfile.js";
import { places, project } from "../support/project.js";
import { agent, CONFIG, clone, LOCK, repository, user } from "./repository.js";

const qa = (body: string) => ({ "agents/qa.md": agent("qa", body) });

test("a lock in format 1 opens, and is written back the same", () => {
  const text = fs.readFileSync(new URL("../fixtures/lock-v1.yaml", import.meta.url), "utf8");
  const { sources, pluginSkills } = parseLock(textSource(LOCK, text));
  expect(sources[0]).toEqual({ url: "github:acme/prompts/claude", ref: "v2", commit: expect.stringMatching(/^0123/) });
  expect(pluginSkills[0]).toMatchObject({ id: "tools:deploy", description: "Ships a build: staging first" });
  expect(formatLock({ sources: sources.reverse(), pluginSkills: pluginSkills.reverse() })).toBe(text);
});

describe("the lock", () => {
  test("is written only by a run that succeeds and writes", () => {
    const { url } = repository(qa("One."));
    const p = user(url);
    expect(places(p.json("compile", "--check"))).toContain(`lock-stale ${LOCK}`);
    expect(p.json("compile", "--dry-run").files).toContainEqual({ path: LOCK, action: "create" });
    expect(p.json("compile", "--diff").diff).toContain(`+  - url: ${url}`);
    p.write({ ".claude/agents/qa.md": "Mine." });
    expect(places(p.json("compile"))).toEqual(["output-conflict .claude/agents/qa.md"]);
    p.write({ [CONFIG]: `sources: [${url}]\nagents: [nobody]`, "specs/workflows/.keep": "" });
    expect(p.run("compile").status).toBe(1);
    expect(p.exists(LOCK)).toBe(false);
  });

  test("fails --check when it is stale, though the output is current", () => {
    const repo = repository(qa("One."));
    const p = user(repo.url);
    p.run("compile");
    p.run("compile");
    const text = p.read(LOCK);
    p.remove(LOCK);
    expect(p.json("compile", "--check")).toMatchObject({
      status: 1,
      diagnostics: [{ code: "lock-stale", message: `the lock does not pin ${repo.url}` }],
    });
    expect(p.exists(LOCK)).toBe(false);

    p.write({ [LOCK]: text, [CONFIG]: `sources: ["${repo.url}#main"]\nagents: [qa]` });
    expect(p.json("compile", "--check").diagnostics).toMatchObject([
      { message: `the lock does not pin ${repo.url}#main, and still pins ${repo.url}` },
    ]);
    expect(p.read(LOCK)).toBe(text);
  });

  test("is left alone when only its line ends or comments differ, and goes with the last source", () => {
    const p = user(repository(qa("One.")).url);
    p.run("compile");
    const text = `# Ours.\n${p.read(LOCK)}`.replaceAll("\n", "\r\n");
    p.write({ [LOCK]: text });
    expect(p.run("compile").stdout).toBe("Up to date: 1 file.\n");
    expect(p.read(LOCK)).toBe(text);
    p.write({ [CONFIG]: "agents: []" });
    expect(p.json("compile").files).toContainEqual({ path: LOCK, action: "delete" });
    expect(p.exists(LOCK)).toBe(false);
  });

  test("pins a source from a flag, and keeps the pin that --agent-source stands in for", () => {
    const [usual, other] = [repository(qa("Usual.")), repository(qa("Other."))];
    const p = project({ [CONFIG]: `agentsSource: ${usual.url}\nagents: [qa]` });
    p.run("compile");
    const text = p.read(LOCK);
    usual.commit(qa("Newer."));
    p.run("compile", "--agent-source", other.url);
    expect(p.read(".claude/agents/qa.md")).toContain("Other.");
    expect(p.read(LOCK)).toContain(other.first);
    p.run("compile");
    expect(p.read(".claude/agents/qa.md")).toContain("Usual.");
    expect(p.read(LOCK)).toBe(text);
  });

  test("is what every other command works from", () => {
    const repo = repository(qa("One."));
    const p = user(repo.url, "name: shop");
    expect(p.run("plugin", "build", "--agent", "qa").status).toBe(0);
    expect(p.read(LOCK)).toContain(repo.first);
    repo.commit({ "agents/qa.md": agent("renamed", "Two.") });
    const mate = clone(p);
    for (const command of ["validate", "explain qa", "list agents", "plugin build --agent qa"])
      expect(mate.run(...command.split(" ")), command).toMatchObject({ status: 0 });
    expect(mate.run("list", "agents").stdout).not.toContain("renamed");
    expect(mate.read(LOCK)).toBe(p.read(LOCK));
  });

  test("is kept by workflow compile too", () => {
    const p = user(repository(qa("One.")).url);
    p.write({ "specs/workflows/.keep": "" });
    expect(places(p.json("compile", "--check")).filter((entry) => entry.startsWith("lock"))).toHaveLength(1);
    expect(places(p.json("workflow", "compile", "--all", "--check"))).toEqual([`lock-stale ${LOCK}`]);
    expect(p.run("workflow", "compile", "--all").status).toBe(0);
    expect(p.exists(LOCK)).toBe(true);
  });

  test.each([
    ["version: 2\n", "unsupported-version", 1],
    ["", "lock-damaged", 1],
    ["version: 1\nsources: [\n", "lock-damaged", 2],
    ["version: 1\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n", "unresolved-merge", 2],
    ["version: 1\nsources:\n  - url: x\n    commit: ../../outside\n", "lock-damaged", 4],
    [`version: 1\nsources:\n${`  - { url: x, commit: ${"a".repeat(40)} }\n`.repeat(2)}`, "lock-damaged", 4],
  ])("%j is reported, and never replaced", (text, code, line) => {
    const p = project({ [CONFIG]: "agents: []", [LOCK]: text });
    for (const command of ["compile", "update"]) expect(places(p.json(command))).toEqual([`${code} ${LOCK}:${line}`]);
    expect(p.read(LOCK)).toBe(text);
  });
});
