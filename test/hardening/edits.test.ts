// An edit of an agent or a skill is applied without a whole build. It must end just as a whole build would.

import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { compile } from "agentcc";
import fc from "fast-check";
import { expect, test } from "vitest";
import { agent, CONFIG } from "../support/agents.js";
import { project } from "../support/project.js";
import { repeats } from "../support/repeats.js";

const AGENTS = ".claude-src/agents";
const QA = `${AGENTS}/team/qa`;
const SKILL = ".claude-src/skills/a";
const ALL_CLIENTS = "clients: [claude, codex, copilot, gemini, opencode, cursor]";

const PLAIN = ["Plain one.", "Zażółć two.", '\n\nA \\ and a\ttab, in """quotes""".\n\n'];
const PROSE = [
  ...PLAIN,
  "See [a](../skills/a/SKILL.md).",
  "Again, see [a](../skills/a/SKILL.md).",
  "See [b](../skills/b/SKILL.md).",
  "\nSee [b](../skills/b/SKILL.md).",
  "See [notes](../../shared.md).",
  "Read .claude/skills/a/more.md.",
  "Then read .claude/skills/a/more.md.",
  "",
  "TODO: more",
  "<open>",
  "Hidden\u202e text",
  "{{ vars.x }} {{ vars.missing }}",
  "{{ client }}",
  "Use `\u0024{name}` with $ARGUMENTS.",
  "It is in \u0024{CLAUDE_SKILL_DIR}.",
];
const HEADS = ["---\ndescription: One\n---\n", "---\ndescription: Two\n---\n"];

const FIELDS = [
  "description: One",
  "description: Two\ntitle: Tester",
  "# A note.\ndescription: Two",
  "description: One\ntools: [Read, Bash]",
  "description: One\ntools: [Read, Grep]",
  "tools: [Read, Bash]\ndescription: One",
  "description: One\ntools: [Read, Edit, Write, Reed]",
  "description: One\ndisallowedTools: [Skill]",
  "description: One\nmodel: haiku",
  "description: One\nskills: [react]",
  "description: One\ntemplate: agents",
  "description: One\nclients: { codex: false }",
  "description: One\nclients: { claude: false }",
  "description: One\nmaxTokens: 1000",
  "description: One\nhooks: { Stop: [{ hooks: [{ type: command, command: ls }] }] }",
  "description: One\nid: solo",
  "extends: solo",
  "extends: qa",
  "extends: qa\nmodel: opus",
  "broken: [",
];

const prose = fc.oneof(fc.constantFrom(...PLAIN), fc.constantFrom(...PROSE));
const withHead = fc.tuple(fc.constantFrom(0, 0, 0, 1), prose).map(([head, text]) => HEADS[head] + text);
const editOf = (weight, files, text) => ({
  weight,
  arbitrary: fc.record({
    file: fc.constantFrom(...files),
    text,
    saved: fc.constantFrom("in place", "by renaming", "with CRLF"),
  }),
});
const edit = fc.oneof(
  editOf(5, [`${QA}/intro.md`, `${QA}/examples.md.liquid`, `${AGENTS}/team/output-format.md`], prose),
  editOf(
    5,
    [`${QA}/agent.yaml`, `${AGENTS}/team/heir/agent.yaml`, `${AGENTS}/sequel/agent.yaml`],
    fc.oneof(fc.constantFrom(...FIELDS.slice(0, 5)), fc.constantFrom(...FIELDS)),
  ),
  editOf(2, [`${SKILL}/more.md`], prose),
  editOf(6, [`${AGENTS}/solo.md`, `${SKILL}/SKILL.md`, ".claude-src/skills/c.md"], withHead),
  editOf(
    1,
    [`${QA}/notes.md`, `${QA}/_notes.md`, `${QA}/critical-reminders.md`, `${SKILL}/_notes.md`],
    fc.constantFrom("Notes.", undefined),
  ),
);

async function compiled(config) {
  const p = project({
    ...agent("team/qa"),
    [CONFIG]: `${config}\nvars: { x: 1 }\nstack: { qa: [{ id: a, preloaded: true }, c], solo: [a] }`,
    [`${SKILL}/SKILL.md`]: `${HEADS[0]}Know this.`,
    [`${SKILL}/more.md`]: "More.",
    ".claude-src/skills/c.md": `${HEADS[0]}Know that, in \${CLAUDE_SKILL_DIR}.`,
    ".claude-src/shared.md": "Shared.",
    [`${QA}/examples.md.liquid`]: "{{ vars.x }}",
    [`${AGENTS}/team/output-format.md`]: "Be brief.",
    [`${AGENTS}/team/heir/agent.yaml`]: "extends: qa",
    [`${AGENTS}/solo.md`]: `${HEADS[0]}Work alone.`,
    [`${AGENTS}/sequel/agent.yaml`]: "extends: solo",
    ...agent("warned", { "intro.md": "TODO: write this" }),
  });
  // Files this new are never trusted.
  await sleep(25);
  await compile({ project: p.dir });
  return p;
}

function outputsOf(p) {
  return Object.fromEntries(Object.entries(p.files()).filter(([name]) => !/^\.(?:claude-src|agentcc)\//.test(name)));
}

/** Compiles, compares with a clean compile, and says whether files were updated with or without a whole build. */
async function compileAgain(p) {
  const fresh = project();
  fs.cpSync(p.path(".claude-src"), fresh.path(".claude-src"), { recursive: true });
  const clean = await compile({ project: fresh.dir });
  await sleep(25);
  const lastBuild = () => fs.statSync(p.path(".agentcc/cache/prompts-_claude.results")).ino;
  const [before, built] = [outputsOf(p), lastBuild()];
  const cached = await compile({ project: p.dir });
  expect([cached.ok, cached.diagnostics]).toEqual([clean.ok, clean.diagnostics]);
  const after = outputsOf(p);
  expect(after).toEqual(clean.ok ? outputsOf(fresh) : before);
  const names = Object.keys({ ...before, ...after });
  const changed = names.filter((name) => !name.endsWith(".agentcc.json") && after[name] !== before[name]);
  const actionOf = (name) => (name in before ? (name in after ? "update" : "delete") : "create");
  const reported = cached.files.flatMap(({ path, action }) => (action === "unchanged" ? [] : `${action} ${path}`));
  expect(reported.sort()).toEqual(changed.map((name) => `${actionOf(name)} ${name}`).sort());
  if (!clean.ok) return "failed";
  return changed.length === 0 ? "none" : lastBuild() === built ? "short" : "whole";
}

test("any edits of agents and skills end equal to a clean compile, though many need no whole build", async () => {
  const seen = { short: 0, whole: 0, none: 0, failed: 0 };
  const check = async (edits, config) => {
    const p = await compiled(config);
    for (const { file, text, saved } of edits) {
      const old = p.exists(file) ? p.read(file) : "";
      if (text === undefined) fs.rmSync(p.path(file), { force: true });
      else if (saved === "by renaming") {
        p.write({ [`${file}.tmp`]: text });
        fs.renameSync(p.path(`${file}.tmp`), p.path(file));
      } else p.write({ [file]: saved === "with CRLF" ? text.replaceAll("\n", "\r\n") : text });
      const outcome = await compileAgain(p);
      seen[outcome]++;
      // Or else the edits that follow would only fail too.
      if (outcome === "failed") p.write({ [file]: old });
    }
  };
  const configs = fc.constantFrom(
    "",
    ALL_CLIENTS,
    ALL_CLIENTS,
    "clients: [codex, gemini]",
    "preload: frontmatter",
    "maxTokens: 110",
    "diagnostics: { placeholder: off }",
  );
  const edits = fc.array(edit, { minLength: 8, maxLength: 12 });
  await fc.assert(fc.asyncProperty(edits, configs, check), { numRuns: repeats(12), endOnFailure: true });
  expect(seen.short).toBeGreaterThan(repeats(12));
  expect(seen.whole).toBeGreaterThan(0);
});

test.each(["", ALL_CLIENTS])("the text of an agent or a skill needs no whole build, with %j", async (config) => {
  const p = await compiled(config);
  for (const file of [
    `${QA}/intro.md`,
    `${AGENTS}/solo.md`,
    `${SKILL}/SKILL.md`,
    `${SKILL}/more.md`,
    ".claude-src/skills/c.md",
  ]) {
    fs.appendFileSync(p.path(file), PLAIN.join("\n"));
    expect([file, await compileAgain(p)]).toEqual([file, "short"]);
  }
});

test.each(["", ALL_CLIENTS])(
  "nor do an agent's fields, a new link, or its text after those, with %j",
  async (config) => {
    const p = await compiled(config);
    for (const [file, text] of [
      [`${QA}/agent.yaml`, "description: Another"],
      [`${QA}/intro.md`, "You test again."],
      [`${QA}/workflow.md`, "See [a](../skills/a/SKILL.md)."],
      [`${AGENTS}/solo.md`, `${HEADS[1]}Work alone.`],
      [`${QA}/intro.md`, "You test more."],
    ]) {
      p.write({ [file]: text });
      expect([file, await compileAgain(p)]).toEqual([file, "short"]);
    }
  },
);

test.each([
  [`${QA}/agent.yaml`, FIELDS.slice(3)],
  [`${QA}/intro.md`, PROSE.slice(3)],
  [`${SKILL}/SKILL.md`, [...PROSE.slice(3).map((text) => HEADS[0] + text), `${HEADS[1]}Know this.`]],
  [`${SKILL}/more.md`, PROSE.slice(3)],
])("each edit of %s that may reach further, and its undoing, end equal to a clean compile", async (file, texts) => {
  // Without the summaries of losses, which would send most edits to a whole build.
  const p = await compiled(`${ALL_CLIENTS}\ndiagnostics: { left-out: off, not-enforced: off }`);
  const original = p.read(file);
  const outcomes = new Set();
  for (const text of texts.flatMap((one) => [one, original])) {
    p.write({ [file]: text });
    outcomes.add(await compileAgain(p));
  }
  expect(outcomes).toContain("whole");
  expect(outcomes).toContain("short");
});

test("a summary of losses follows the line that it points at", async () => {
  const p = await compiled(ALL_CLIENTS);
  const outcomes = [];
  for (const fields of [
    "description: One\nmodel: opus",
    "description: Two\nmodel: opus",
    "model: opus\ndescription: Two",
  ]) {
    p.write({ [`${QA}/agent.yaml`]: fields });
    outcomes.push(await compileAgain(p));
  }
  expect(outcomes).toEqual(["whole", "short", "none"]);
});

test("a new field that a client loses takes a whole build, which reports it", async () => {
  const p = await compiled(ALL_CLIENTS);
  p.write({ [`${AGENTS}/solo.md`]: "---\ndescription: One\nmaxTurns: 3\n---\nWork alone." });
  expect(await compileAgain(p)).toBe("whole");
});

test("a new fragment among the agents is no edit of their text", async () => {
  const p = project({
    ...agent("qa"),
    [`${AGENTS}/qa/examples.md.liquid`]: '{% render "_part" %}',
    [`${AGENTS}/_templates/other.liquid`]: "Other.",
    ".claude/templates/_part.liquid": "The lower one.",
  });
  await sleep(25);
  await compile({ project: p.dir });
  p.write({ [`${AGENTS}/_templates/_part.liquid`]: "The higher one." });
  await compile({ project: p.dir });
  expect(p.read(".claude/agents/qa.md")).toContain("The higher one.");
});

test("an edit does not replace an output that was edited too", async () => {
  const p = project(agent("qa"));
  await sleep(25);
  await compile({ project: p.dir });
  p.write({ [`${AGENTS}/qa/intro.md`]: "You test more.", ".claude/agents/qa.md": "My own work." });
  expect((await compile({ project: p.dir })).diagnostics).toMatchObject([{ code: "output-conflict" }]);
  expect(p.read(".claude/agents/qa.md")).toBe("My own work.");
});
