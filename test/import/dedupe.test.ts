// `explain --repeats` and `import --dedupe`.
import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { commitAll } from "../git-life/support.js";
import { agent, CONFIG } from "../support/agents.js";
import { type Project, places, project } from "../support/project.js";
import { repeats } from "../support/repeats.js";

const SRC = ".claude-src";
const prose = (topic: string, lines = 14) => `Check the ${topic} before you report on any of it.\n`.repeat(lines);
const SAFETY = `## Safety rules\n\n${prose("secrets")}`;
const RENDER = '{% render "safety-rules" %}';
const prompt = (name: string, body: string) => `---\nname: ${name}\ndescription: Does ${name}\n---\n\n${body}`;
const agents = (body: (id: string) => string, top = SRC, ids = ["a", "b"]) =>
  Object.fromEntries(ids.map((id) => [`${top}/agents/${id}.md`, prompt(id, body(id))]));
const withSafety = (id: string) => `I am ${id}.\n\n${SAFETY}\n## Steps\n\nDo ${id}.\n`;

function output(p: Project) {
  expect(p.json("compile")).toMatchObject({ status: 0 });
  return p.files(".claude");
}

/** Deduplicates, and holds the result to the same output, with nothing left for a second run. */
function dedupe(p: Project) {
  const before = output(p);
  const result = p.json("import", "--dedupe");
  expect(result.status).toBe(0);
  expect(output(p)).toEqual(before);
  expect(p.json("import", "--dedupe").files).toEqual([]);
  return result;
}

describe("explain --repeats", () => {
  const script = "echo checking\n".repeat(30);
  const files = {
    ...agents((id) => `${prose(`${id} notes`)}\n${SAFETY}\nShort and shared.\n\n${id}\n\n${prose("tests", 20)}`),
    [`${SRC}/rules/r.md`]: SAFETY,
    ...Object.fromEntries(
      ["x", "y"].flatMap((id) => [
        [`${SRC}/skills/${id}/SKILL.md`, prompt(id, "Short and shared.\n")],
        [`${SRC}/skills/${id}/check.sh`, script],
      ]),
    ),
  };

  test("lists passages by their saving, and identical support files", () => {
    const p = project(files);
    const { repeats: found, copies } = p.json("explain", "--repeats");
    expect(found.map(({ name, text, places }) => [name, text, places.map((one) => `${one.file}:${one.line}`)])).toEqual(
      [
        ["safety-rules", SAFETY, [`${SRC}/agents/a.md:21`, `${SRC}/agents/b.md:21`, `${SRC}/rules/r.md:1`]],
        ["check-the-tests", prose("tests", 20), [`${SRC}/agents/a.md:42`, `${SRC}/agents/b.md:42`]],
      ],
    );
    expect(found.map(({ tokens, saving }) => saving / tokens)).toEqual([2, 1]);
    expect(copies).toMatchObject([{ files: [`${SRC}/skills/x/check.sh`, `${SRC}/skills/y/check.sh`], bytes: 420 }]);
    expect(p.run("explain", "--repeats").stdout).toMatch(
      /^safety-rules: \d+ tokens in 3 places, \d+ to save\n {2}> ## Safety.*\n {2}\.claude-src\/agents\/a\.md:21\n/,
    );
    expect(p.files()).toEqual(files);
  });

  test("takes no id, and `explain` without it needs one", () => {
    const p = project(files);
    expect([p.run("explain").status, p.run("explain", "a", "--repeats").status]).toEqual([2, 2]);
  });

  test.each([
    ["a fence", (id) => prompt(id, `\`\`\`\n${id}\n\n${SAFETY}\n${id}\n\`\`\`\n`), ".md"],
    [
      "frontmatter",
      (id) => `---\ndescription: |\n  ${id}\n\n${prose("x", 20).replace(/^C/gm, "  C")}\n---\n${id}\n`,
      ".md",
    ],
    ["a Liquid tag", (id) => prompt(id, `{% comment %}\n\n${SAFETY}\n{% endcomment %}\n`), ".md.liquid"],
    ["raw text", (id) => prompt(id, `{% raw %}${id}\n\n${SAFETY}\n{% endraw %}\n`), ".md.liquid"],
    ["trimmed space", (id) => prompt(id, `${prose("x")}\n{%- assign x = "${id}" %}\n`), ".md.liquid"],
    ["a text too short", (id) => prompt(id, prose("x", 8)), ".md"],
  ])("finds nothing in %s", (_, text, extension) => {
    const p = project(Object.fromEntries(["a", "b"].map((id) => [`${SRC}/commands/${id}${extension}`, text(id)])));
    expect(p.json("explain", "--repeats")).toMatchObject({ status: 0, repeats: [] });
  });
});

describe("import --dedupe", () => {
  test("imports, moves a passage into a fragment, and says what that saved", () => {
    const p = project(agents(withSafety, ".claude", ["a", "b", "c"]));
    const before = p.files(".claude/agents");
    const { stdout } = p.run("import", "--dedupe");
    expect(stdout).toContain("Moved 1 repeated passage from 3 sources into .claude-src/templates/.");
    const size = (files) => Object.values(files).join("").length;
    const share = 100 * (1 - (size(p.files(`${SRC}/agents`)) + SAFETY.length) / size(before));
    expect(stdout).toContain(`from 2.3 KB to 1.0 KB, which is ${share.toFixed(1)}% smaller`);
    expect(p.files(`${SRC}/templates`)).toEqual({ "safety-rules.md.liquid": SAFETY });
    expect(Object.keys(p.files(`${SRC}/agents`))).toEqual(["a.md.liquid", "b.md.liquid", "c.md.liquid"]);
    expect(p.read(`${SRC}/agents/a.md.liquid`)).toBe(prompt("a", `I am a.\n\n${RENDER}\n## Steps\n\nDo a.\n`));
    output(p);
    expect(p.files(".claude/agents")).toEqual(before);
  });

  test("takes every kind of Markdown source, with its mode, and backs each up", () => {
    const files = {
      [CONFIG]: "vars: { db: Postgres }\ninstructions: root\nstack: { qa: [{ id: s, preloaded: true }] }",
      [`${SRC}/CLAUDE.md`]: withSafety("all"),
      ...agent("qa", { "workflow.md": withSafety("qa") }),
      [`${SRC}/skills/s/SKILL.md`]: prompt("s", withSafety("[s](../../shared/guide.md)")),
      [`${SRC}/skills/s/more.md`]: withSafety("more"),
      [`${SRC}/shared/guide.md`]: withSafety("guide"),
      [`${SRC}/commands/c.md.liquid`]: prompt("c", `{% if true %}{{ vars.db }}{% endif %}\n${SAFETY}`),
      [`${SRC}/rules/r.md`]: withSafety("r"),
      [`${SRC}/output-styles/o.md`]: prompt("o", withSafety("o")),
    };
    const p = project(files);
    fs.chmodSync(p.path(`${SRC}/skills/s/more.md`), 0o755);
    const { deduped, diagnostics } = dedupe(p);
    expect([diagnostics, deduped.fragments]).toMatchObject([[], [{ name: "safety-rules", places: 8 }]]);
    expect(p.read("CLAUDE.md")).toContain(withSafety("all"));
    expect(fs.statSync(p.path(".claude/skills/s/more.md")).mode & 0o100).toBe(0o100);
    expect(p.files(deduped.backup)).toEqual(
      Object.fromEntries(Object.entries(files).filter(([, text]) => text.includes(SAFETY))),
    );
  });

  test("escapes what only looks like Liquid", () => {
    const text = (id: string) =>
      `---\ndescription: Fills {{ ${id} }} in\n---\n\nEnd ${id} with {% endraw %}.\n\n${SAFETY}\n\`\`\`\n\${{ ${id} }}\n\n{{ b }}\n\`\`\`\n`;
    const p = project({ [`${SRC}/commands/a.md`]: text("a"), [`${SRC}/agents/b.md`]: text("b") });
    expect(dedupe(p).deduped.sources).toHaveLength(2);
    expect(p.read(`${SRC}/commands/a.md.liquid`)).toBe(
      `---\ndescription: Fills {% raw %}{{ a }}{% endraw %} in\n---\n\nEnd a with {{ "{%" }} endraw %}.\n\n${RENDER}\n\`\`\`\n{% raw %}\${{ a }}\n\n{{ b }}{% endraw %}\n\`\`\`\n`,
    );
  });

  test("keeps a BOM, CRLF and the lack of a final newline", () => {
    const windows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    const p = project({
      [`${SRC}/agents/a.md`]: windows(prompt("a", withSafety("a"))),
      [`${SRC}/skills/s/SKILL.md`]: windows(prompt("s", withSafety("s"))),
      [`${SRC}/rules/r.md`]: SAFETY.trimEnd(),
    });
    expect(dedupe(p).deduped.sources).toHaveLength(3);
    expect(p.read(`${SRC}/skills/s/SKILL.md.liquid`)).toBe(
      windows(prompt("s", `{% keep_encoding -%}\nI am s.\n\n${RENDER}\n## Steps\n\nDo s.\n`)),
    );
    expect(p.read(`${SRC}/agents/a.md.liquid`)).not.toContain("keep_encoding");
  });

  test("leaves alone, saying so, what would compile differently, and what git or a link depends on", () => {
    const p = project({
      ...agents(withSafety),
      // Only a plain partial loses its delimiters.
      ...agent("qa", { "workflow.md": withSafety("{{ qa }}") }),
      [`${SRC}/rules/mixed.md`]: `One.\r\n\n${SAFETY}`,
      [`${SRC}/rules/private.md`]: withSafety("private"),
      [`${SRC}/rules/target.md`]: withSafety("target"),
      ".gitignore": "private.md\n",
    });
    fs.symlinkSync("target.md", p.path(`${SRC}/rules/link.md`));
    commitAll(p);
    const result = dedupe(p);
    expect(result.deduped.sources).toEqual([`${SRC}/agents/a.md.liquid`, `${SRC}/agents/b.md.liquid`]);
    expect(places(result).sort()).toEqual(
      ["agents/qa/workflow", "rules/link", "rules/mixed", "rules/private", "rules/target"].map(
        (name) => `not-deduped ${SRC}/${name}.md`,
      ),
    );
  });

  test("moves nothing in a project that does not compile", () => {
    const files = { ...agents(withSafety), [`${SRC}/rules/r.md.liquid`]: "{{ gone }}" };
    const p = project(files);
    for (const more of [[], ["--dry-run"]]) {
      const result = p.json("import", "--dedupe", ...more);
      expect([result.status, places(result).sort()]).toEqual([
        1,
        ["not-deduped", `template-error ${SRC}/rules/r.md.liquid:1`],
      ]);
    }
    expect(p.files(SRC)).toEqual(project(files).files(SRC));
  });

  test("a name is never one that a template has, and a later import uses the fragment", () => {
    const p = project({
      ...agents((id) => `${withSafety(id)}\n# Skills\n\n${prose("skills")}`),
      [`${SRC}/agents/_templates/Safety-Rules.liquid`]: "Other.",
    });
    const names = dedupe(p).deduped.fragments.map(({ name }) => name);
    expect(names).toEqual(["safety-rules-check", "skills-check-the-skills"]);
    p.write(agents(withSafety, ".claude", ["c"]));
    expect(p.json("import", "--dedupe").deduped.fragments).toEqual([{ name: "safety-rules-check", places: 1 }]);
  });

  test("importing the same folder again finds nothing new", () => {
    const skill = { "../theirs/skills/s/SKILL.md": prompt("s", withSafety("s")), "../theirs/skills/s/a.md": SAFETY };
    const p = project({ ...agents(withSafety, "../theirs"), ...skill });
    expect(p.json("import", "../theirs", "--dedupe").deduped.sources).toHaveLength(4);
    expect(p.json("import", "../theirs", "--dedupe")).toMatchObject({ diagnostics: [], files: [] });
  });

  test("--dry-run and --diff write nothing, and show what a run does", () => {
    const files = agents(withSafety, ".claude");
    const p = project(files);
    const planned = p.json("import", "--dedupe", "--dry-run");
    expect(p.run("import", "--diff").stdout).toContain(`+++ b/${SRC}/agents/a.md\n`);
    expect([p.files(), p.exists(".agentcc")]).toEqual([files, false]);
    expect(p.json("import", "--dedupe").files).toEqual(planned.files);

    const earlier = project(agents(withSafety));
    const { stdout } = earlier.run("import", "--dedupe", "--diff");
    expect(stdout).toContain(`--- a/${SRC}/agents/a.md\n+++ b/${SRC}/agents/a.md.liquid\n`);
    expect(stdout).toContain(`\n+${RENDER}\n`);
    expect(earlier.files()).toEqual(agents(withSafety));
  });

  test("any documents compile to the same bytes, and none is left alone", () => {
    const bits = ["{{", "}}", "{%", "%}", "{", "%", "-", "$", '"', "`", " ", "\n", "word", "é", "\u00a0", "{{ x }}"];
    const tags = ["{% raw %}", "{% endraw %}", "{%- endraw -%}", "{%endraw", '{% render "x" %}', "{% keep_encoding %}"];
    const noise = fc.array(fc.constantFrom(...bits, ...tags), { maxLength: 6 }).map((parts) => parts.join(""));
    const block = fc.tuple(noise, noise, fc.nat(5)).map(([start, end, shape]) => {
      const long = `${start}\n${prose(`case ${shape}`, 7 * (shape % 3))}${end}`;
      return shape === 5 ? `\`\`\`\n${long}\n\n${start}\n\`\`\`` : shape === 3 ? `## ${start}` : long;
    });
    const document = fc.record({
      folder: fc.constantFrom("agents", "commands", "skills"),
      head: noise,
      picks: fc.array(fc.tuple(fc.nat(3), fc.constantFrom("\n\n", "\n\n", "\n", "\n \n", "\n\n\n")), { minLength: 2 }),
      end: fc.constantFrom("", "\n"),
      lineEnd: fc.constantFrom("\n", "\r\n"),
      mark: fc.constantFrom("", "\ufeff"),
    });
    let moved = 0;
    const property = fc.property(
      fc.array(block, { minLength: 4, maxLength: 4 }),
      fc.array(document, { minLength: 3, maxLength: 5 }),
      (pool, documents) => {
        const files = documents.map(({ folder, head, picks, end, lineEnd, mark }, index) => {
          const body = picks.map(([pick, gap]) => gap + pool[pick]).join("");
          const text = `---\ndescription: ${JSON.stringify(`For ${head}.`)}\n---${body}${end}`;
          return [`${SRC}/${folder}/n${index}.md`, mark + text.replaceAll("\n", lineEnd)];
        });
        const { deduped, diagnostics } = dedupe(project(Object.fromEntries(files)));
        expect(diagnostics).toEqual([]);
        moved += deduped.fragments.length;
      },
    );
    fc.assert(property, { numRuns: repeats(100), endOnFailure: true });
    expect(moved).toBeGreaterThan(repeats(50));
  }, 300_000);
});
