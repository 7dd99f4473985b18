import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { split } from "../support/agents.js";
import { client, probe } from "../support/claude.js";
import { copyCorpus, corpus, sampleProject } from "../support/corpus.js";
import { describeWith } from "../support/needs.js";
import { project, scratch } from "../support/project.js";

const SETS = ["voltagent", "wshobson/cicd-automation", "wshobson/incident-response"];

/** A project whose .claude/ holds a set, as if it had been written by hand. */
function handWritten(set: string) {
  const p = project();
  for (const part of ["agents", "skills", "commands"])
    if (fs.existsSync(path.join(corpus as string, set, part))) copyCorpus(`${set}/${part}`, p.path(`.claude/${part}`));
  return p;
}

const bodyOf = (text: string) => text.slice(text.indexOf("\n---\n") + 5);
const nameOf = (text: string) => /^name: (.*)/m.exec(text)?.[1] as string;

/** Some of the corpus's links lead nowhere as published. */
function expectClean({ status, diagnostics }) {
  expect([status, diagnostics.filter(({ code }) => code !== "dead-reference")]).toEqual([0, []]);
}

describeWith({ "the corpus": corpus }, "importing real prompts", () => {
  test.each(SETS)("%s compiles to valid YAML and the same bodies", (set) => {
    const p = handWritten(set);
    const agents = Object.values(p.files(".claude/agents"));
    const copies = [p.files(".claude/skills"), p.files(".claude/commands")];
    expectClean(p.json("import"));
    expectClean(p.json("compile"));
    expect(Object.keys(p.files(".claude/agents"))).toHaveLength(agents.length);
    for (const text of agents) {
      const output = p.read(`.claude/agents/${nameOf(text)}.md`);
      expect(parse(output.split("---\n")[1] as string).name).toBe(nameOf(text));
      expect(bodyOf(output)).toBe(bodyOf(text));
    }
    expect([p.files(".claude/skills"), p.files(".claude/commands")]).toEqual(copies);
  });

  test.each(SETS)("%s splits with every line in its order", (set) => {
    const [whole, parts] = [project(), project()];
    whole.run("import", path.join(corpus as string, set));
    expectClean(parts.json("import", path.join(corpus as string, set), "--split"));
    for (const p of [whole, parts]) expectClean(p.json("compile"));
    for (const [file, text] of Object.entries(whole.files(".claude/agents"))) {
      const [before, after] = [split(text), split(parts.read(`.claude/agents/${file}`))];
      const frame = new RegExp(
        `^(?:</?(?:role|requirements|workflow|examples|output_format|reminders)>|# ${before.fields.name}|\\s*)$`,
      );
      const lines = (body: string) => body.split("\n").flatMap((line) => (frame.test(line) ? [] : line.trimEnd()));
      expect(after.fields).toEqual(before.fields);
      expect(lines(after.body)).toEqual(lines(before.body));
    }
  });

  test("agents-inc compiles to the same bytes once its repeats are fragments", { timeout: 120_000 }, () => {
    const p = sampleProject();
    expect([p.run("import").status, p.run("compile").status]).toEqual([0, 0]);
    const before = p.files(".claude");
    const { deduped, diagnostics } = p.json("import", "--dedupe");
    expect(diagnostics.filter(({ code }) => code === "not-deduped")).toEqual([]);
    expect(deduped.bytes.before - deduped.bytes.after).toBeGreaterThan(20_000);
    expect(p.run("compile").status).toBe(0);
    expect(p.files(".claude")).toEqual(before);
    expect(p.json("explain", "--repeats").repeats).toEqual([]);
  });

  test("agents-inc gives the same agents as a folder and as a project", () => {
    const [sample, p] = [sampleProject(), project()];
    sample.run("compile");
    const before = sample.files(".claude/agents");
    expect(sample.json("import")).toMatchObject({ status: 0, imported: { length: 24 } });
    expect(sample.run("compile").status).toBe(0);
    expect(sample.files(".claude/agents")).toEqual(before);
    expect(p.json("import", path.join(corpus as string, "agents-inc")).imported).toHaveLength(42);
    copyCorpus("agents-inc/config.yaml", p.path(".claude-src/config.yaml"));
    expect(p.run("compile").status).toBe(0);
    expect(p.files(".claude/agents")).toEqual(before);
  });
});

describeWith({ "the corpus": corpus, ...client }, "what the client loads before and after an import", () => {
  /** The main thread's listing holds each agent's description and tools, and each skill's and command's description. */
  function loaded(dir: string, agent: string) {
    const { agents, skills, commands, text } = probe(dir);
    const { system, tools, model } = probe(dir, { agent });
    const listing = text.split("\n").filter((line) => /^- [\w:.-]+: /.test(line));
    const prompt = system.find((block) => block.length > 1000)?.split("\n\nNotes:")[0];
    return {
      agents: agents.sort(),
      skills: skills.sort(),
      commands: commands.sort(),
      listing: listing.sort(),
      prompt,
      tools,
      model,
    };
  }

  test.each([
    ["voltagent", "growth-loops"],
    ["wshobson/cicd-automation", "cicd-automation-cloud-architect"],
    ["wshobson/incident-response", "incident-response-debugger"],
    ["agents-inc", "web-pm"],
  ])("%s", { timeout: 240_000 }, (set, agent) => {
    const p = set === "agents-inc" ? sampleProject() : handWritten(set);
    if (set === "agents-inc") p.run("compile");
    const before = loaded(p.dir, agent);
    expect(before.prompt).toBeDefined();
    expect(before.listing.some((line) => line.startsWith(`- ${agent}: `))).toBe(true);
    expect([p.run("import").status, p.run("compile").status]).toEqual([0, 0]);
    expect(loaded(p.dir, agent)).toEqual(before);
  });

  test("a plugin's parts are the project's, without their prefix", { timeout: 240_000 }, () => {
    const plugin = scratch();
    copyCorpus("wshobson/incident-response", plugin);
    const p = project();
    const before = probe(p.dir, { pluginDirs: [plugin] });
    expect([p.run("import", plugin).status, p.run("compile").status]).toEqual([0, 0]);
    const after = probe(p.dir);
    for (const kind of ["agents", "skills", "commands"] as const)
      expect(after[kind].sort()).toEqual(before[kind].map((name) => name.replace("incident-response:", "")).sort());
  });
});
