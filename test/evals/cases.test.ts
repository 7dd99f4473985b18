// What needs no client: starting, checking and choosing cases, the built-in ones, statistics and stored results.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { fisherExact, wilsonInterval } from "../../src/features/test/statistics.js";
import { CaseStore } from "../../src/features/test/store.js";
import { places, project, repository } from "../support/project.js";
import { agent, EVALS, evalCase, markdown, says } from "./support.js";

const BASE = { ".claude-src/config.yaml": "name: shop\n", ...agent("helper", "Help.") };
/** So that no test here can start a client that the machine has. */
const NO_CLIENT = { AGENTCC_CLAUDE: "/no/such/client" };
const withCases = (files = {}) => project({ ...BASE, ...files }, NO_CLIENT);

test("`new eval` starts a case that is valid, and that `test` refuses until it is written", () => {
  const p = withCases();
  expect(places(p.json("test"))).toEqual(["no-cases"]);
  expect(p.run("new", "eval", "review/first").stdout).toContain("agentcc test review:first");
  const unwritten = [
    `placeholder ${EVALS}/review/first/graders/criteria.md:5`,
    `placeholder ${EVALS}/review/first/prompt.md:11`,
  ];
  expect(places(p.json("validate"))).toEqual(unwritten);
  const refused = p.json("test");
  expect([refused.status, places(refused)]).toEqual([1, unwritten]);
});

const grader = (text: string) => ({ "graders/says.md": text });
test.each([
  [grader("---\ntype: regex\npattern: (?i)a\n---\n"), "graders/says.md:3", "not a valid pattern"],
  [grader("---\ntype: regex\n---\n\n[a\n"), "graders/says.md:5", "not a valid pattern"],
  [grader("\ufeff---\r\ntype: regex\r\npattern: a\r\nflags: ii\r\n---\r\n"), "graders/says.md:4", "flags"],
  [grader("---\ntype: regexp\n---\n"), "graders/says.md:2", 'id you mean "regex"'],
  [grader("It is polite.\n"), "graders/says.md:1", "`type` is required"],
  [grader("---\ntype: llm\n---\n"), "graders/says.md:2", "`criteria` is required"],
  [grader("---\ntype: tool_used\ntool: Read\nmax: 0\n---\n"), "graders/says.md:4", "min: 0"],
  [grader("---\ntype: tool_used\ntool: Bash\n---\n"), "graders/says.md:3", "does not allow Bash"],
  [
    grader("---\ntype: tool_order\nbefore: Read\nafter: { tool: Grep, input_match: '(' }\n---\n"),
    "graders/says.md:4",
    "pattern",
  ],
  [grader("---\ntype: file_exists\npath: ../x\n---\n"), "graders/says.md:3", "without `..`"],
  [{ "prompt.md": "---\nrun: 2\n---\nHi" }, "prompt.md:2", 'id you mean "runs"'],
  [{ "prompt.md": "---\nruns: 2\nHi" }, "prompt.md:1", "never ends"],
  [{ "prompt.md": "\n---\nruns: 2\n---\nHi" }, "prompt.md:1", "before the frontmatter"],
  [{ "prompt.md": "---\nruns: 2\n---\n" }, "prompt.md", "no request"],
  [{ "prompt.md": "---\nagent: helpr\n---\nHi" }, "prompt.md:2", 'id you mean "helper"'],
  [{ "prompt.md": "---\nagent: reviewer\n---\nHi" }, "prompt.md:2", "agentcc add agent reviewer"],
  [{ "prompt.md": "---\nenv: { PATH: x }\n---\nHi" }, "prompt.md:2", "EVAL_"],
  [{ "case.yaml": "graders:\n  - { name: says, type: llm, criteria: x }\n" }, "graders/says.md:2", "two graders"],
  [{ "case.yaml": "graders:\n  - name: a\n    type: regex\n    pattern: '('\n" }, "case.yaml:4", "pattern"],
])("a bad case is a located error in `validate` and `test`: %j", (files, place, words) => {
  const p = withCases(evalCase("a", {}, "Hi", says("x")));
  p.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${EVALS}/a/${name}`, text])));
  for (const command of ["validate", "test"]) {
    const result = p.json(command);
    expect([result.status, places(result).map((one) => one.split(" ")[1])]).toEqual([1, [`${EVALS}/a/${place}`]]);
    expect(`${result.diagnostics[0].message} ${result.diagnostics[0].help}`).toContain(words);
  }
  expect(p.exists(".agentcc/tests")).toBe(false);
});

test("misplaced files, a case for the client alone and a skill's bad cases are each reported", () => {
  const p = withCases({
    [`${EVALS}/loose.md`]: "Hi",
    ...evalCase("theirs", {}, "Hi", { same: { type: "baseline", baseline_file: "a.jsonl", criteria: "As good." } }),
    ".claude-src/skills/money/SKILL.md": markdown({ name: "money", description: "Money." }, "Use cents."),
    ".claude-src/skills/money/evals/evals.json":
      '{ "evals": [\n{ "id": 1, "prompt": "Add.", "expected_output": "2",\n"files": ["a.csv"] }] }',
  });
  expect(places(p.json("validate"))).toEqual([
    `unused-file ${EVALS}/loose.md`,
    `case-unsupported ${EVALS}/theirs/graders/same.md:2`,
    "skill-cases-invalid .claude-src/skills/money/evals/evals.json:3",
  ]);
  expect(p.json("test", "theirs").diagnostics).toMatchObject([{ code: "case-unsupported", severity: "error" }]);
  expect(places(p.json("test", "money:1"))).toEqual(["invalid-case .claude-src/skills/money/evals/evals.json:3"]);
});

test("a compile neither reads cases nor copies them", () => {
  const [plain, p] = [withCases(), withCases({ [`${EVALS}/a/prompt.md`]: "---\nbroken: [\n---\n" })];
  for (const one of [plain, p]) expect(one.json("compile")).toMatchObject({ status: 0, diagnostics: [] });
  expect(p.files(".claude")).toEqual(plain.files(".claude"));
  const recorded = Object.values(p.files(".agentcc")).join();
  expect(recorded).toContain("agents/helper.md");
  expect(recorded).not.toContain("/evals/");
});

test("cases are chosen by name, glob and tag, and with no client each run is an error", () => {
  const p = withCases({
    ...evalCase("team/a", { tags: ["quick"] }, "Hi", says("x")),
    [`${EVALS}/b/case.yaml`]: "runs: 2\nexecution: { prompt: Hi }\ngraders: [{ name: g, type: regex, pattern: x }]\n",
  });
  const names = (...args: string[]) => p.json("test", ...args).cases.map(({ name }) => name);
  expect(names("*")).toEqual(["b", "team:a"]);
  expect([names("team/*"), names("--tag", "quick"), names(`${EVALS}/team/a/`)]).toEqual(Array(3).fill(["team:a"]));
  expect(p.json("test", "teem:a").diagnostics).toMatchObject([{ help: expect.stringContaining('"team:a"') }]);
  expect(p.json("test", "b")).toMatchObject({
    status: 1,
    diagnostics: [{ code: "case-not-run", message: "Claude Code is not installed" }],
    cases: [{ passed: null, cached: false, runs: [{ status: "error" }, { status: "error" }] }],
  });
  expect(p.run("test", "--format", "junit").stdout).toContain('tests="2" failures="0" errors="2"');
  expect(places(p.json("test", "--against", "main"))).toEqual(["against-unusable"]);
  for (const flag of ["--runs=0", "--runs=1.5", "--max-cost=x", "--threshold=2", "--jobs="])
    expect(p.run("test", flag).status).toBe(2);
});

test("a plugin leaves out a case that holds a secret, and refuses an invalid one", () => {
  const p = withCases({ ...evalCase("a", {}, "Hi", says("x")), [`${EVALS}/a/files/.env`]: "KEY=1" });
  expect(places(p.json("plugin", "build"))).toEqual([`plugin-case-left-out ${EVALS}/a/prompt.md`]);
  expect(p.exists("marketplace/plugins/shop/evals")).toBe(false);
  p.write(evalCase("a", {}, "Hi", says("(")));
  expect(places(p.json("plugin", "build"))).toEqual([`invalid-case ${EVALS}/a/graders/says.md:3`]);
});

test("every built-in agent has a valid case, which a project can run by name or copy", () => {
  const p = project({ ".claude-src/config.yaml": "name: shop\n" }, NO_CLIENT);
  const ids = (kind: string) => p.json("list", kind)[kind].map(({ id }) => id);
  const [agents, cases] = [ids("agents"), ids("evals")];
  p.write({ ".claude-src/config.yaml": `extends: general\ninclude: { agents: [${agents}] }\n` });
  for (const id of agents) expect(cases.filter((name) => name.startsWith(`${id}-`))).not.toEqual([]);
  const result = p.json("test", ...cases);
  expect([places(result), result.cases.length]).toEqual([["case-not-run"], cases.length]);

  expect(p.run("eject", "eval", "debugger-fixes-the-cause").status).toBe(0);
  expect(p.exists(`${EVALS}/debugger-fixes-the-cause/files/scores.mjs`)).toBe(true);
  expect(p.json("test").cases).toHaveLength(1);
});

test("the statistics give published values", () => {
  // Fisher's tea tasting, and the first example of Newcombe (1998).
  expect(fisherExact({ passed: 3, runs: 4 }, { passed: 1, runs: 4 })).toBeCloseTo(34 / 70, 10);
  expect(wilsonInterval(81, 263)).toEqual([expect.closeTo(0.2553, 4), expect.closeTo(0.3662, 4)]);
  expect(fisherExact({ passed: 0, runs: 3 }, { passed: 3, runs: 3 })).toBeCloseTo(0.1, 10);
  expect(fisherExact({ passed: 50, runs: 50 }, { passed: 50, runs: 50 })).toBe(1);
});

test("results in format 1 are read, damaged or newer ones are not, and old ones are dropped", () => {
  const text = fs.readFileSync(path.join(repository, "test/fixtures/test-results-1.json"), "utf8");
  const batch = (day: number) => `202601${day}T000000000Z-aa`;
  const texts = [...Array(10).fill(text), text.slice(0, 50), text.replace('"version": 1', '"version": 2')];
  const p = project(
    Object.fromEntries(texts.map((one, at) => [`.agentcc/tests/a/${batch(10 + at)}/results.json`, one])),
  );
  const store = new CaseStore(p.dir, "a");
  expect(store.batches()).toHaveLength(10);
  expect(store.batches()[0]).toMatchObject({ name: batch(19), runs: JSON.parse(text).runs });
  store.prune([batch(10)]);
  expect([10, 11, 12].map((day) => p.exists(`.agentcc/tests/a/${batch(day)}`))).toEqual([true, false, true]);
});
