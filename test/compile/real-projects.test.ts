import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { agent, split } from "../support/agents.js";
import { client, probe } from "../support/claude.js";
import { copyCorpus, corpus, sampleProject } from "../support/corpus.js";
import { describeWith } from "../support/needs.js";
import { project, repository } from "../support/project.js";

test("the example compiles with no diagnostic", () => {
  const p = project();
  fs.cpSync(path.join(repository, "examples/bookshop/.claude-src"), p.path(".claude-src"), { recursive: true });
  expect(p.json("compile", "--strict")).toMatchObject({ ok: true, diagnostics: [] });
  expect(p.read(".claude/agents/api-reviewer.md")).toContain("pnpm test");
});

describeWith({ "the corpus": corpus }, "public prompts", () => {
  test("the sample project compiles, and a second run writes nothing", () => {
    const p = sampleProject();
    const first = p.json("compile");
    expect(first.ok).toBe(true);
    expect(first.files).toHaveLength(18);
    expect(new Set(first.diagnostics.map(({ code }) => code))).toEqual(
      new Set(["broken-fence", "dead-reference", "unused-file"]),
    );
    expect(p.read(".claude/agents/pattern-scout.md")).toContain("${{ secrets.TURBO_TOKEN }}");

    const times = () => Object.keys(p.files(".claude")).map((name) => fs.statSync(p.path(`.claude/${name}`)).ctimeMs);
    const before = times();
    expect(p.json("compile").diagnostics).toEqual(first.diagnostics);
    expect(times()).toEqual(before);
    expect(p.run("compile", "--check").status).toBe(0);
  });

  test.each(["voltagent", "wshobson/cicd-automation", "wshobson/incident-response"])(
    "the agents of %s keep their bodies",
    (set) => {
      const p = project();
      copyCorpus(`${set}/agents`, p.path(".claude-src/agents"));
      expect(p.json("compile").ok).toBe(true);
      const bodies = (dir: string) =>
        Object.values(p.files(dir))
          .map((text) => text.slice(text.indexOf("\n---\n") + 5))
          .sort();
      expect(bodies(".claude/agents")).toEqual(bodies(".claude-src/agents"));
      for (const text of Object.values(p.files(".claude/agents")))
        expect(split(text).fields.description).toBeTypeOf("string");
    },
  );
});

describeWith({ ...client, "the corpus": corpus }, "the sample project in Claude Code", () => {
  test.each(["subagent", "main"] as const)("all agents load, and a preloaded skill is sent once to a %s", (mode) => {
    const p = sampleProject();
    const names = p.json("compile").files.map((file) => path.basename(file.path, ".md"));
    const seen = probe(p.dir, { agent: "web-developer", mode });
    expect(seen.agents).toEqual(expect.arrayContaining(names));
    expect(seen.warnings).toEqual([]);
    expect(seen.tools).toContain("Skill");
    const times = (id: string) =>
      seen.text.split(split(p.read(`.claude/skills/${id}/SKILL.md`)).body.trim()).length - 1;
    expect([times("web-framework-react"), times("web-state-zustand")]).toEqual([1, 0]);
  });
});

describeWith(client, "frontmatter in Claude Code", () => {
  test("an awkward description is read back whole, and the keys after it survive", () => {
    const description = `Ticket #12: a --- b, "quoted" and 'single', café ☕ ${"long ".repeat(40)}\nsecond line`;
    const p = project(
      agent("qa", { "agent.yaml": JSON.stringify({ description, tools: ["Read", "Bash(npm run *)"] }) }),
    );
    p.run("compile");
    expect(probe(p.dir).text).toContain(description);
    expect(probe(p.dir, { agent: "qa" }).tools.sort()).toEqual(["Bash", "Read"]);
  });
});
