// What holds for the clients together: one compile, each text in one place, and nothing left behind.
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { withAcme } from "../setup/support.js";
import { places, project } from "../support/project.js";
import { repeats } from "../support/repeats.js";
import { ALL_CLIENTS, compile, compiled, config, count, markdown, SOURCES, said } from "./support.js";

const outputsOf = (p) => Object.entries(p.files(".")).filter(([path]) => !/^\.(?:agentcc|claude-src)\//.test(path));
const holders = (p, text: string) => outputsOf(p).flatMap(([path, content]) => (content.includes(text) ? path : []));
const { "AGENTS.md": _, ...WITHOUT_OWN } = SOURCES;

test.each([
  [{}, [".claude/CLAUDE.md", "AGENTS.md"]],
  [{ "AGENTS.md": "Own.\n" }, ["AGENTS.md"]],
  [{ "AGENTS.md": "Own.\n", "CLAUDE.md": "Other.\n" }, [".claude/CLAUDE.md", "AGENTS.md"]],
  [{ "CLAUDE.md": "@AGENTS.md\n" }, ["AGENTS.md"]],
])("beside %j, the instructions and an always-on rule are in %j", (own, files) => {
  const p = compile(project({ ...config(["claude", "codex"]), ...WITHOUT_OWN, ...own }));
  expect([holders(p, "INSTRUCTIONS_TEXT"), holders(p, "ALWAYS_TEXT")]).toEqual([files, files]);
});

test("a CLAUDE.local.md that would switch AGENTS.md off is reported", () => {
  const p = compiled(["claude", "codex"], { "CLAUDE.local.md": "Mine.\n" });
  expect(places(p)).toContain("agents-md-ignored CLAUDE.local.md:1");
});

test("after any changes of clients and of the user's files, a compile gives what a first one would, and `clean` the original", () => {
  const own = fc.record(
    { "AGENTS.md": fc.constant("Own.\r\n"), "CLAUDE.md": fc.constant("Other.") },
    { requiredKeys: [] },
  );
  const step = fc.record({
    clients: fc.subarray(ALL_CLIENTS, { minLength: 1 }),
    more: fc.constantFrom("", "instructions: root\n", "overrides: { writer: { clients: { codex: false } } }\n"),
    notes: fc.constantFrom("", "\nclients: { gemini: false }"),
  });
  const filesOf = ({ clients, more, notes }) => ({
    ...config(clients, more),
    ".claude-src/skills/notes/SKILL.md": markdown(`name: notes\ndescription: ABOUT_notes${notes}`, "NOTES_TEXT"),
  });
  const property = fc.property(own, fc.array(step, { minLength: 2, maxLength: 3 }), (theirs, steps) => {
    const p = project({ ...WITHOUT_OWN, ...theirs });
    for (const one of steps) {
      p.write(filesOf(one));
      compile(p);
    }
    const fresh = compile(project({ ...WITHOUT_OWN, ...theirs, ...filesOf(steps.at(-1)) }));
    expect(outputsOf(p)).toEqual(outputsOf(fresh));
    expect(p.run("compile", "--check").status).toBe(0);
    p.run("clean");
    expect(Object.fromEntries(outputsOf(p))).toEqual(theirs);
  });
  fc.assert(property, { numRuns: repeats(50), endOnFailure: true });
}, 600_000);

test("a conflict in one client's folder writes nothing in any", () => {
  const p = project({ ...config(ALL_CLIENTS), ...SOURCES, ".gemini/agents/reader.md": "Mine.\n" });
  const before = outputsOf(p);
  expect(places(p.json("compile"))).toContain("output-conflict .gemini/agents/reader.md");
  expect(outputsOf(p)).toEqual(before);
});

test("a folder that was chosen with --output is not taken for a client's", () => {
  const p = project(SOURCES);
  p.run("compile", "--output", ".agents");
  const before = p.files(".agents");
  expect(p.json("compile").ok).toBe(true);
  expect(p.files(".agents")).toEqual(before);
});

test("a template sees its client, and a skill that differs goes to each one's own folder", () => {
  const p = compiled(["claude", "codex", "gemini"], {
    ".claude-src/skills/who/SKILL.md.liquid": markdown("description: D", "SKILL_FOR_{{ client }}"),
    ".claude-src/agents/who.md.liquid": markdown("name: who\ndescription: D", "AGENT_FOR_{{ client }}"),
    ".claude-src/rules/who.md.liquid": "RULE_FOR_{{ client }}\n",
  });
  for (const client of ["claude", "codex", "gemini"]) {
    expect(holders(p, `SKILL_FOR_${client}`)).toEqual([`.${client}/skills/who/SKILL.md`]);
    expect(holders(p, `AGENT_FOR_${client}`)).toEqual([expect.stringContaining(`.${client}/agents/who.`)]);
  }
  expect(said(p, "client-overlap", "gemini")).toContain("reads AGENTS.md too");
  expect(holders(p, "ABOUT_notes")).toContain(".agents/skills/notes/SKILL.md");
});

test("`false` leaves a client out, and says so where that client reads another's copy", () => {
  const p = compiled(["claude", "codex", "copilot"], {
    ".claude-src/agents/a.md": markdown("name: a\ndescription: D\nclients: { claude: false }", "NOT_FOR_CLAUDE"),
    ".claude-src/agents/b.md": markdown("name: b\ndescription: D\nclients: { copilot: false }", "NOT_FOR_COPILOT"),
  });
  expect(holders(p, "NOT_FOR_CLAUDE")).toEqual([".codex/agents/a.toml", ".github/agents/a.agent.md"]);
  expect(holders(p, "NOT_FOR_COPILOT")).toEqual([".claude/agents/b.md", ".codex/agents/b.toml"]);
  expect(p.read(".claude/agents/b.md")).not.toContain("clients");
  expect(places(p).join()).not.toContain("unknown-field");
  expect(said(p, "client-overlap", "copilot")).toContain('the agent "b"');
});

test.each(["agents/a.md", "skills/a/SKILL.md", "commands/a.md", "rules/a.md"])(
  "a misspelt client in %s is an error",
  (file) => {
    const text = markdown("name: a\ndescription: D\nclients: { codx: false }", "Text.");
    const result = project({ ...config(["codex"]), [`.claude-src/${file}`]: text }).json("compile");
    expect(result.diagnostics).toMatchObject([
      { severity: "error", line: 4, help: expect.stringContaining('"codex"') },
    ]);
  },
);

test("through a link between the skills folders, each skill is written once", () => {
  const p = project({ ...config(["claude", "codex"]), ...SOURCES });
  fs.mkdirSync(p.path(".agents/skills"), { recursive: true });
  fs.mkdirSync(p.path(".claude"));
  fs.symlinkSync("../.agents/skills", p.path(".claude/skills"));
  const paths = p.json("compile").files.map(({ path }) => path);
  expect(paths.filter((path) => path.endsWith("notes/SKILL.md"))).toHaveLength(1);
  expect(p.read(".agents/skills/notes/SKILL.md")).toContain("NOTES_TEXT");
  expect(p.run("compile", "--check").status).toBe(0);
  p.write({ ".claude-src/skills/x/SKILL.md": markdown("description: D\nclients: { codex: false }", "X.") });
  expect(places(p.json("compile"))).toContain("bad-output .claude-src/skills/x/SKILL.md");
});

test("a source's hook is announced once, also without Claude Code", () => {
  const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "true" }] }] };
  const p = withAcme(
    { "settings/guard.json": JSON.stringify({ hooks }) },
    "clients: [codex, gemini, opencode]\ninclude: { settings: [guard] }",
  );
  const announced = () => count(JSON.stringify(p.json("compile").diagnostics), '"update-hook"');
  expect([announced(), announced()]).toEqual([1, 0]);
});

test("AGENTS.md has every rule that any of its readers is to get", () => {
  const p = compiled(["codex", "gemini"], {
    ".claude-src/rules/a.md": markdown("clients: { codex: false }", "RULE_A"),
    ".claude-src/rules/b.md": markdown("clients: { gemini: false }", "RULE_B"),
  });
  expect(p.read("AGENTS.md")).toMatch(/INSTRUCTIONS_TEXT\s+RULE_A\s+ALWAYS_TEXT\s+RULE_B/);
  expect(places(p).filter((place) => place.startsWith("client-overlap"))).toHaveLength(2);
});

test("the user's equal CLAUDE.md, AGENTS.md and GEMINI.md stay equal, and each client is sent to one", () => {
  const p = compiled(ALL_CLIENTS, { "CLAUDE.md": "OWN_TEXT\n", "GEMINI.md": "OWN_TEXT\n" });
  expect(holders(p, "INSTRUCTIONS_TEXT")).toEqual(["AGENTS.md", "CLAUDE.md", "GEMINI.md"]);
  expect([p.read("CLAUDE.md"), p.read("GEMINI.md")]).toEqual([p.read("AGENTS.md"), p.read("AGENTS.md")]);
  expect(p.read(".gemini/settings.json")).not.toContain("AGENTS.md");
  expect(places(p).join()).not.toContain("client-overlap");
});

test("a CLAUDE.md that is a link to AGENTS.md has the text once, as clients come and go", () => {
  const p = project(SOURCES);
  fs.symlinkSync("AGENTS.md", p.path("CLAUDE.md"));
  for (const clients of [["claude"], ["claude", "codex"], ["claude"]]) {
    p.write(config(clients, "instructions: root"));
    compile(p);
    expect(count(p.read("AGENTS.md"), "INSTRUCTIONS_TEXT"), String(clients)).toBe(1);
    expect(p.run("compile", "--check").status).toBe(0);
  }
});

test("a compile of one agent writes the guard that it needs, and leaves the rest", () => {
  const p = compile(
    project({ ...config(["codex"]), ".claude-src/agents/a.md": markdown("name: a\ndescription: D", "A.") }),
  );
  p.write({
    ".claude-src/agents/a.md": markdown("name: a\ndescription: D", "CHANGED"),
    ".claude-src/agents/b.md": markdown("name: b\ndescription: D\ntools: Read", "B."),
  });
  p.run("compile", "b");
  expect(places(p.json("compile", "--check")).filter((place) => place.startsWith("output"))).toEqual([
    "output-stale .codex/agents/a.toml",
  ]);
});

test.each([
  ["[codex]", "invalid-value"],
  ["{ claude: { model: opus } }", "invalid-value"],
  ["[acme, initech]", "unknown-field"],
])("`clients: %s` in a rule is %s", (value, code) => {
  const p = project({ ".claude-src/rules/a.md": markdown(`clients: ${value}`, "Text.") });
  expect(places(p.json("compile"))).toEqual([`${code} .claude-src/rules/a.md:2`]);
});
