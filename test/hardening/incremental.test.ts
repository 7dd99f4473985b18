import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { compile } from "agentcc";
import fc from "fast-check";
import { expect, test } from "vitest";
import { agent, CONFIG, skill, TEMPLATES } from "../support/agents.js";
import { project, readFiles, repository, scratch } from "../support/project.js";
import { repeats } from "../support/repeats.js";

const AGENTS = ".claude-src/agents";
const SCRIPT = ".claude-src/skills/a/go.sh";

// Each file with the texts it may take. Several have one length, so that size cannot give a change away.
const TEXTS: Record<string, string[]> = {
  [CONFIG]: [
    "stack: { qa: [{ id: a, preloaded: true }, react] }\nvars: { x: 1 }",
    "stack: { qa: [{ id: a, preloaded: true }, react] }\nvars: { x: 2 }",
    "\n\nstack: { qa: [{ id: a, usage: '{{ u }}' }] }\npreload: both\nsanitize: false",
    "sources: [team]\nstack: { qa: [{ id: a, usage: '{{ u }}' }], solo: [react] }\nrules: { placeholder: off }",
    "extends: general\nagents: [qa, debugger]\noverrides: { qa: { model: opuss } }",
    "broken: [",
  ],
  [`${AGENTS}/team/qa/agent.yaml`]: [
    "description: One",
    "description: Two",
    "extends: debugger",
    "id: renamed\ndescription: D",
  ],
  [`${AGENTS}/team/qa/intro.md`]: ["Intro one.", "Intro two.", "TODO: {{ x }}", "<open>"],
  [`${AGENTS}/team/qa/examples.md`]: ["Plain."],
  [`${AGENTS}/team/qa/examples.md.liquid`]: ['{{ vars.x | default: 0 }} {% render "part" %}'],
  [`${AGENTS}/team/output-format.md`]: ["Format one.", "Format two."],
  [`${AGENTS}/solo.md`]: ["---\ndescription: a: b\n---\nOne", "---\ndescription: a: b\n---\nTwo"],
  [`${AGENTS}/debugger/agent.yaml`]: ["extends: debugger\ncolor: red"],
  [`${TEMPLATES}/part.liquid`]: ["own one", "own two"],
  [`${TEMPLATES}/agent.liquid`]: ['{% layout "builtin/agent" %}{% block title %}T{% endblock %}'],
  ".claude/templates/part.liquid": ["legacy"],
  ".claude-src/skills/a/SKILL.md": ["Skill one.", "Skill two.", "---\ndescription: x\n---\n!`ls` FIXME: x"],
  ".claude-src/skills/a/metadata.yaml": ["usageGuidance: one", "requires: [b]"],
  [SCRIPT]: ["echo 1", "echo 2"],
  ".claude-src/skills/react.md": ["Our own React."],
  "team/skills/react/SKILL.md": ["The team's one.", "The team's two."],
  ".claude-src/commands/go.md.liquid": ["{{ vars.x | default: 0 }}"],
  ".claude-src/CLAUDE.md": ["Notes one.", "Notes two."],
};

const START = {
  ...agent("team/qa"),
  ...skill("a"),
  [SCRIPT]: "echo 1",
  [CONFIG]: TEXTS[CONFIG][0],
  [`${AGENTS}/solo.md`]: TEXTS[`${AGENTS}/solo.md`][0],
  ".claude/templates/part.liquid": "legacy",
  "team/skills/README.md": "",
};

const edit = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.constantFrom(
      ...Object.entries(TEXTS).flatMap(([file, texts]) => texts.map((text) => ({ file, text }))),
    ),
  },
  { weight: 2, arbitrary: fc.constantFrom(...Object.keys(TEXTS).map((remove) => ({ remove }))) },
  { weight: 1, arbitrary: fc.constantFrom({ mode: 0o755 }, { mode: 0o644 }) },
  { weight: 1, arbitrary: fc.constantFrom({ remove: ".claude/agents/qa.md" }, { remove: ".agentcc" }) },
);

function outputOf(dir: string) {
  const files = readFiles(path.join(dir, ".claude"));
  return Object.entries(files).map(([name, text]) => [
    name,
    text,
    fs.statSync(path.join(dir, ".claude", name)).mode & 0o111,
  ]);
}

test("any sequence of edits and cached compiles ends equal to a clean compile", async () => {
  const seen = { failed: 0, rebuiltInPart: 0 };
  const check = async (rounds) => {
    const p = project(START);
    for (const edits of [[], ...rounds]) {
      for (const step of edits) {
        if ("file" in step) p.write({ [step.file]: step.text });
        else if ("remove" in step) fs.rmSync(p.path(step.remove), { force: true, recursive: true });
        else if (p.exists(SCRIPT)) fs.chmodSync(p.path(SCRIPT), step.mode);
      }
      const fresh = project();
      for (const dir of [".claude-src", "team", ".claude/templates"]) {
        if (p.exists(dir)) fs.cpSync(p.path(dir), fresh.path(dir), { recursive: true });
      }
      const clean = await compile({ project: fresh.dir });
      // Files this new are never trusted, and the cache would go untested.
      await sleep(25);
      const before = outputOf(p.dir);
      const cached = await compile({ project: p.dir });
      expect([cached.ok, cached.diagnostics]).toEqual([clean.ok, clean.diagnostics]);
      expect(outputOf(p.dir)).toEqual(clean.ok ? outputOf(fresh.dir) : before);
      const actions = new Set(cached.files.map(({ action }) => action));
      if (!clean.ok) seen.failed++;
      else if (actions.has("unchanged") && actions.size > 1) seen.rebuiltInPart++;
      expect((await compile({ project: p.dir })).diagnostics).toEqual(clean.diagnostics);
    }
  };
  const rounds = fc.array(fc.array(edit, { minLength: 1, maxLength: 3 }), { minLength: 6, maxLength: 10 });
  await fc.assert(fc.asyncProperty(rounds, check), { numRuns: repeats(20) });
  // Edits that always broke the project, or changed nothing, would prove nothing.
  expect(seen.failed).toBeGreaterThan(0);
  expect(seen.rebuiltInPart).toBeGreaterThan(repeats(20));
});

/** The sources that a compile opens, as the file system module sees them. */
function reads(p) {
  const log = path.join(scratch(), "reads");
  p.env.NODE_OPTIONS = `--require ${JSON.stringify(path.join(repository, "test/hardening/trace.cjs"))}`;
  p.env.TRACE_READS = log;
  expect(p.run("compile").status).toBe(0);
  const paths = fs.readFileSync(log, "utf8").split("\n");
  return [
    ...new Set(
      paths.filter((file) => file.includes(".claude-src")).map((file) => path.relative(p.path(".claude-src"), file)),
    ),
  ].sort();
}

test("an unchanged source is not read again, even after a file's time is put back", () => {
  const p = project({ ...agent("qa"), ...agent("dev"), ...skill("a"), [CONFIG]: "stack: { dev: [a] }" });
  expect(reads(p)).toHaveLength(8);
  expect(reads(p)).toEqual([]);
  const intro = p.path(`${AGENTS}/qa/intro.md`);
  const { atime, mtime } = fs.statSync(intro);
  fs.writeFileSync(intro, "You test thangs.\n");
  fs.utimesSync(intro, atime, mtime);
  expect(reads(p)).toEqual(["agents/qa/intro.md", "agents/qa/workflow.md"]);
});

test("another version of the tool, or a damaged cache, reuses nothing", () => {
  const p = project(agent("qa"));
  for (const damage of [(text) => text.replace(/^\["[^"]*"/, '["0.0.0"'), (text) => text.slice(0, -9), () => ""]) {
    p.run("compile");
    for (const [name, text] of Object.entries(p.files(".agentcc/cache")))
      p.write({ [`.agentcc/cache/${name}`]: damage(text) });
    expect(reads(p)).toHaveLength(3);
  }
});
