import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { compile } from "agentcc";
import { describe, expect, test, vi } from "vitest";
import { CONFIG, skill } from "../support/agents.js";
import { project, repository } from "../support/project.js";

const PROSE = [
  "Plain one.",
  "Plain two.",
  "\n\nPlain two.",
  "See [a](../skills/a/SKILL.md).",
  "Again, see [a](../skills/a/SKILL.md).",
];

describe("a build that is large enough for threads", () => {
  test("gives the same bytes and diagnostics as smaller builds", async () => {
    const ids = Array.from({ length: 900 }, (_, index) => `a${String(index).padStart(3, "0")}`);
    const prose = (index) =>
      `${index % 9 === 7 ? "TODO: more" : PROSE[index % 5]} Zażółć ${index}.\n`.repeat(index % 9 === 7 ? 1 : 200);
    const p = project({
      ...skill("a"),
      "cores.cjs": 'require("node:os").availableParallelism = () => 4;',
      [CONFIG]: 'stack: { "*": [{ id: a, preloaded: true }] }',
      ...Object.fromEntries(
        ids.map((id, index) => [`.claude-src/agents/${id}.md`, `---\ndescription: One\n---\n${prose(index)}`]),
      ),
    });
    p.env.NODE_DEBUG = "agentcc";
    const thirds = [ids.slice(0, 300), ids.slice(300, 600), ids.slice(600)];
    const inParts = [];
    for (const agents of thirds) inParts.push(...(await compile({ project: p.dir, agents })).diagnostics);
    const files = p.files(".claude/agents");
    let threaded = [];
    // The main thread waits for no other, so on a busy machine it may do all the work itself.
    await vi.waitFor(
      () => {
        for (const folder of [".claude", ".agentcc"]) fs.rmSync(p.path(folder), { recursive: true });
        const { stdout, stderr } = spawnSync(
          process.execPath,
          ["--require", p.path("cores.cjs"), path.join(repository, "dist/agentcc.cjs"), "compile", "--json"],
          { cwd: p.dir, env: p.env, encoding: "utf8" },
        );
        threaded = JSON.parse(stdout).diagnostics;
        expect(stderr).toMatch(/other threads rendered [1-9]/);
      },
      { timeout: 120_000 },
    );
    expect(p.files(".claude/agents")).toEqual(files);
    expect(threaded).toHaveLength(100);
    expect(threaded).toEqual(inParts);
  });
});
