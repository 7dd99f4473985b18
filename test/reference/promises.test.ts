// What a release promises: programs and files written against it keep working.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { commands, globalOptions } from "../../src/cli/table/index.js";
import { catalogue } from "../../src/diagnostics/catalogue.js";
import { agent, CONFIG, skill, TEMPLATES } from "../support/agents.js";
import { project, repository } from "../support/project.js";
import { schemas } from "./schemas.js";

const fixture = (name: string) => path.join(repository, "test/fixtures", name);

async function exported() {
  const entries = {
    agentcc: await import("agentcc"),
    "agentcc/workflow": await import("agentcc/workflow"),
    "agentcc/react": await import("agentcc/react"),
  };
  const members = (value) =>
    [...Object.keys(value), ...Object.getOwnPropertyNames(value.prototype ?? {})].filter(
      (key) => key !== "constructor",
    );
  return Object.entries(entries).flatMap(([entry, names]) =>
    Object.entries(names).flatMap(([name, value]) => [
      `export ${entry} ${name}`,
      ...(/^[A-Z]/.test(name) && entry !== "agentcc/react"
        ? members(value)
            .filter((key) => isPublic(name, key))
            .map((key) => `export ${entry} ${name}.${key}`)
        : []),
    ]),
  );
}

function isPublic(owner: string, member: string) {
  const types = path.join(repository, "dist/types");
  const declarations = fs
    .readdirSync(types, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".d.ts"));
  return !declarations
    .map((file) => fs.readFileSync(path.join(types, file), "utf8"))
    .some((text) => text.includes(`class ${owner} `) && new RegExp(`private (\\w+ )*${member}\\b`).test(text));
}

function flags() {
  const options = (owner: string, list) =>
    list.flatMap(({ flags, name, choices = [] }) => [
      ...(flags?.match(/(?<![\w<])--?[\w-]+/g) ?? []).map((flag) => `flag ${owner} ${flag}`),
      ...choices.map((choice) => `choice ${owner} ${flags ?? name} ${choice}`),
    ]);
  return [
    ...options("*", globalOptions),
    ...commands
      .filter(({ hidden }) => !hidden)
      .flatMap((spec) => [
        `command ${spec.name}`,
        ...options(
          spec.name,
          [...(spec.arguments ?? []), ...(spec.options ?? [])].filter(({ hidden }) => !hidden),
        ),
      ]),
  ];
}

function routes() {
  const table = fs.readFileSync(path.join(repository, "src/workflow/server/routes.ts"), "utf8");
  return (table.match(/(?<=^ {2}")[A-Z]+ \/[^"]*/gm) ?? []).map((route) => `route ${route}`);
}

function templateVariables() {
  const names =
    "frontmatter intro workflow examples criticalRequirementsTop criticalReminders outputFormat preloadedSkills dynamicSkills preloadedSkillIds vars".split(
      " ",
    );
  const keys = (name: string, value: string) =>
    `{% for pair in ${value} %}variable ${name}.{{ pair[0] }}\n{% endfor %}`;
  const p = project({
    ...agent("qa"),
    ...skill("a"),
    [CONFIG]: "stack: { qa: [a] }",
    [`${TEMPLATES}/agent.liquid`]: [
      "---\n{{ frontmatter }}\n---\n",
      ...names.map((name) => `{% assign used = ${name} %}variable ${name}\n`),
      ...[keys("agent", "agent"), keys("project", "project"), keys("skills[]", "skills[0]")],
    ].join(""),
  });
  expect(p.json("compile").diagnostics).toEqual([]);
  const blocks =
    fs.readFileSync(path.join(repository, "templates/agent.liquid"), "utf8").match(/(?<=\{% )block \w+/g) ?? [];
  return [...(p.read(".claude/agents/qa.md").match(/^variable .*/gm) ?? []), ...blocks];
}

test("nothing that was promised has gone, and whatever is new is recorded", async () => {
  const current = [
    ...(await exported()),
    ...flags(),
    ...Object.keys(catalogue).map((code) => `code ${code}`),
    ...Object.entries(await schemas()).flatMap(([name, schema]) =>
      Object.keys(schema.shape).map((key) => `key ${name} ${key}`),
    ),
    ...templateVariables(),
    ...routes(),
  ].sort();
  // Checked before the snapshot, so that updating the snapshot cannot erase a promise.
  const promised = fs.readFileSync(fixture("promises.txt"), "utf8").split("\n").filter(Boolean);
  expect(promised.filter((line) => !current.includes(line))).toEqual([]);
  await expect(`${[...new Set(current)].join("\n")}\n`).toMatchFileSnapshot(fixture("promises.txt"));
});

test("a config in format 1 opens whole", () => {
  const p = project({
    ...agent("qa"),
    ...skill("changelog"),
    "team/skills/README.md": "",
    [CONFIG]: fs.readFileSync(fixture("config-1.yaml")),
  });
  // It keeps the command fix-bug, and leaves out the reviewer that this calls.
  expect(p.json("compile")).toMatchObject({ ok: true, diagnostics: [{ code: "unknown-name", subject: "reviewer" }] });
  expect(Object.keys(p.files(".claude/agents"))).toEqual(["debugger.md", "qa.md", "web-developer.md"]);
  expect(Object.keys(p.files(".claude/commands"))).toEqual(["fix-bug.md"]);
  expect(p.read(".claude/agents/web-developer.md")).toMatch(/^model: opus$.*^skills:$.*Usage: when a page changes/ms);
});

test("a manifest in format 1, with a write pending, is understood", () => {
  const p = project({
    [CONFIG]: "",
    ".claude/.agentcc.json": fs.readFileSync(fixture("manifest-1.json")),
    ".claude/agents/written.md": "written\n",
    ".claude/agents/pending.md": "pending\n",
    ".claude/agents/theirs.md": "written\n",
  });
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(Object.keys(p.files(".claude"))).toEqual(["agents/theirs.md"]);
});
