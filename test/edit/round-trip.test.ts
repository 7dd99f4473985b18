import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { chooseSkill } from "../../src/features/edit/choices/skills.js";
import { applyRequest } from "../../src/features/edit/request.js";
import { editingWorkspace } from "../../src/features/edit/workspace.js";
import { openProject } from "../../src/project/load.js";
import { resolveProject } from "../../src/project/resolve.js";
import { copyOf } from "../../src/syntax/yaml-edit/patch.js";
import { agent, CONFIG, skill } from "../support/agents.js";
import { project } from "../support/project.js";
import { repeats } from "../support/repeats.js";
import { styles, written } from "./styles.js";

const SOURCES = {
  ...agent("qa"),
  ...skill("own"),
  ...skill("theirs", "Theirs.", "team/skills"),
  ".claude-src/stacks/base/stack.yaml":
    "agents:\n  planner: { tests: [vitest, { id: zod, preloaded: true }], added: react }\n  tester: [vitest]\ncommands: [fix-bug]\n",
};
const AGENTS = ["planner", "tester", "qa", "debugger"];
const SKILLS = ["vitest", "zod", "react", "pytest", "own"];

const some = (ids: string[]) => fc.shuffledSubarray(ids, { maxLength: 2 });
const partly = <T extends Record<string, fc.Arbitrary<unknown>>>(shape: T) =>
  fc.record(shape, { requiredKeys: [], noNullPrototype: true });
const entry = fc.oneof(
  fc.constantFrom(...SKILLS),
  fc.record({ id: fc.constantFrom(...SKILLS), preloaded: fc.boolean() }, { noNullPrototype: true }),
);
const entries = fc.oneof(fc.array(entry, { maxLength: 2 }), entry, fc.constant(null));
const given = fc.oneof(
  some(SKILLS),
  fc.constant("pytest"),
  fc.constant(null),
  partly({ tests: entries, more: entries }),
);
const selection = { agents: some(AGENTS), skills: some(SKILLS), commands: some(["fix-bug", "add-tests"]) };
const configs = partly({
  extends: fc.constant("base"),
  agents: fc.shuffledSubarray(AGENTS),
  stack: fc.oneof(partly({ planner: given, tester: given, debugger: given }), fc.constantFrom("base", null)),
  include: fc.oneof(partly(selection), fc.constant(null)),
  exclude: partly({ ...selection, skillsOf: partly({ planner: some(SKILLS) }) }),
  commands: selection.commands,
  sources: fc.constant([]),
});
const requests = fc.oneof(
  fc.record({ kind: fc.constant("agent"), id: fc.constantFrom(...AGENTS) }),
  fc.record({ kind: fc.constant("command"), id: fc.constantFrom("fix-bug", "add-tests") }),
  fc.record({ kind: fc.constant("skill"), id: fc.constantFrom(...SKILLS) }),
  fc.record({
    kind: fc.constant("skill"),
    id: fc.constantFrom(...SKILLS),
    agent: fc.constantFrom("planner", "tester", "qa"),
    preload: fc.constantFrom(true, undefined),
  }),
  fc.constant({ kind: "source", id: "team" } as const),
);

async function opener(dir: string) {
  const base = await openProject(editingWorkspace(dir));
  return (data: object) => ({
    ...base,
    config: copyOf(Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null))),
  });
}

/** Every agent's skills, and how each reaches it. */
function skillsByAgent(sources: Parameters<typeof resolveProject>[0]) {
  const pairs = resolveProject(sources).agents.map(({ id, skills }) => [
    id,
    Object.fromEntries(skills.map(({ skill, delivery }) => [skill.id, delivery])),
  ]);
  return Object.fromEntries(pairs);
}

test("add and then remove give the same bytes, however the config is written", async () => {
  const { dir, read } = project(SOURCES);
  const open = await opener(dir);
  await fc.assert(
    fc.asyncProperty(configs, styles, requests, async (data, style, request) => {
      if ("agent" in request) {
        const has = skillsByAgent(open(data))[request.agent];
        fc.pre(has && !has[request.id]);
      }
      const text = written(data, style);
      fs.writeFileSync(path.join(dir, CONFIG), text);
      const added = await applyRequest(dir, { ...request, adding: true, cwd: dir });
      expect(added.ok).toBe(true);
      fc.pre(added.saved);
      expect(read(CONFIG)).not.toBe(text);
      await applyRequest(dir, { ...request, adding: false, cwd: dir });
      expect(read(CONFIG)).toBe(text);
    }),
    { numRuns: repeats(40) },
  );
}, 180_000);

test("a choice of skill changes that skill of that agent, and nothing else", async () => {
  const open = await opener(project(SOURCES).dir);
  const uses = fc.constantFrom("off", "dynamic", "preloaded");
  fc.assert(
    fc.property(configs, fc.constantFrom(...AGENTS), fc.constantFrom(...SKILLS), uses, (data, id, name, use) => {
      const sources = open(data);
      const expected = skillsByAgent(sources);
      fc.pre(id in expected);
      expected[id][name] = { off: undefined, dynamic: "dynamic", preloaded: "embedded" }[use];
      chooseSkill(sources, id, name, use);
      expect(skillsByAgent(sources)).toEqual(expected);
    }),
    { numRuns: repeats(1000) },
  );
});
