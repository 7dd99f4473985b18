// `.md.liquid` in every kind of Markdown source.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withAcme } from "../setup/support.js";
import { agent, CONFIG, split } from "../support/agents.js";
import { places, project } from "../support/project.js";
import { repeats } from "../support/repeats.js";

const QA = ".claude-src/agents/qa.md.liquid";
const SKILL = ".claude-src/skills/db/SKILL.md.liquid";
const EVIDENCE = ".claude-src/templates/evidence.liquid";
const withFields = (fields: string, body = "Text.") => `---\n${fields}\n---\n\n${body}\n`;

function compiled(files) {
  const p = project(files);
  expect(p.json("compile").diagnostics).toEqual([]);
  return p;
}

describe("a single-file agent and a skill", () => {
  const files = {
    [CONFIG]:
      "vars: { db: Postgres }\nstack: { qa: [{ id: db, preloaded: true }] }\noverrides: { qa: { vars: { model: opus } } }",
    [EVIDENCE]: "Cite {{ vars.db }}.",
    [QA]: withFields(
      "name: qa\ndescription: Tests {{ vars.db }}\nmodel: {{ vars.model }}",
      'I am {{ agent.name }}. {% render "evidence" %}',
    ),
    [SKILL]: withFields(
      "name: db\ndescription: About {{ vars.db }}\n# a note",
      '{% render "evidence" %} See [more](more.md).',
    ),
    ".claude-src/skills/db/more.md.liquid": "More on {{ vars.db }}.\n",
    ".claude-src/skills/flat.md.liquid": withFields("description: Flat", "{{ vars.db }}"),
  };

  test("use variables and fragments, in their frontmatter too", () => {
    const p = compiled(files);
    expect(p.files(".claude/skills")).toEqual({
      "db/SKILL.md": withFields(
        "name: db\ndescription: About Postgres\n# a note",
        "Cite Postgres. See [more](more.md).",
      ),
      "db/more.md": "More on Postgres.\n",
      "flat/SKILL.md": withFields("description: Flat", "Postgres"),
    });
    const { fields, body } = split(p.read(".claude/agents/qa.md"));
    expect(fields).toEqual({ name: "qa", description: "Tests Postgres", model: "opus" });
    expect(body).toMatch(/^\nI am qa. Cite Postgres.\n\n<skill name="db">.*Cite Postgres. See/s);
    expect(p.json("list", "skills").skills.find(({ id }) => id === "db").description).toBe("About Postgres");
    expect(p.json("validate").diagnostics).toEqual([]);
  });

  test("follow a change of a variable or a fragment", () => {
    const p = compiled(files);
    for (const change of [{ [CONFIG]: files[CONFIG].replace("Postgres", "SQLite") }, { [EVIDENCE]: "Quote it." }]) {
      p.write(change);
      p.run("compile");
      expect(p.files(".claude")).toEqual(compiled(Object.assign(files, change)).files(".claude"));
    }
    expect(p.read(".claude/skills/db/more.md")).toBe("More on SQLite.\n");
  });

  test("are ejected as templates, and get a stack's own variables in its plugin", () => {
    const p = withAcme(
      {
        "agents/qa.md.liquid": withFields("description: Tests {{ vars.db }}"),
        "skills/db/SKILL.md.liquid": withFields("name: db\ndescription: About {{ vars.db }}"),
        "stacks/one/stack.yaml": "agents: { qa: [db] }\nvars: { db: One }",
        "stacks/two/stack.yaml": "extends: one\nvars: { db: Two }",
      },
      "extends: one\nname: shop",
    );
    expect(p.run("plugin", "build", "--stack", "two", "-o", "out").status).toBe(0);
    expect(p.read("out/plugins/two/skills/db/SKILL.md")).toContain("About Two");
    expect(p.json("eject", "skill", "db").files).toEqual([{ path: SKILL, action: "create" }]);
    expect(p.json("eject", "agent", "qa").files).toEqual([{ path: QA, action: "create" }]);
    expect(p.read(SKILL)).toContain("{{ vars.db }}");
  });

  test("a template that a skill names in full is its own, and is copied", () => {
    const asset = "Dear {{ customer }},\n";
    const p = compiled({
      ".claude-src/skills/mail/SKILL.md": withFields("description: Mail", "Fill in `letter.md.liquid`."),
      ".claude-src/skills/mail/letter.md.liquid": asset,
    });
    expect(p.read(".claude/skills/mail/letter.md.liquid")).toBe(asset);
  });

  test.each([
    [{ [QA]: withFields("description: {{ vars.gone }}") }, `template-error ${QA}:2`],
    [{ [QA]: withFields("description: Tests", "One.\n{{ gone }}") }, `template-error ${QA}:6`],
    [{ [QA]: withFields("description: Tests\nname: {{ vars.a }}") }, `invalid-id ${QA}:3`],
    [{ [QA]: withFields("description: Tests\n{{ vars.keys }}") }, `template-error ${QA}:3`],
    [{ [SKILL]: withFields("description: Db", '{% render "gone" %}') }, `template-error ${SKILL}:5`],
    [
      { [SKILL]: withFields("description: Db", '{% render "evidence" %}'), [EVIDENCE]: "One.\nTODO: two" },
      `placeholder ${EVIDENCE}:2`,
    ],
    [
      { [SKILL]: withFields("description: Db", '{% render "evidence" %}'), [EVIDENCE]: "[a](gone.md)" },
      `dead-reference ${EVIDENCE}:1`,
    ],
    [
      { [SKILL]: withFields("description: Db"), ".claude-src/skills/db/a.md.liquid": "\n{{ gone }}" },
      "template-error .claude-src/skills/db/a.md.liquid:2",
    ],
    [
      { [SKILL]: withFields("description: Db", '{% render "evidence" %}'), [EVIDENCE]: '{% render "evidence" %}' },
      `template-limit ${EVIDENCE}:1`,
    ],
  ])("a mistake is reported where it stands: %#", (more, place) => {
    const p = project({ [CONFIG]: 'vars: { a: b, keys: "x: [\\n- y" }', ...more });
    expect(places(p.json("compile"))).toEqual([place]);
  });

  test("a circle of fragments is named", () => {
    const p = project({
      [QA]: withFields("description: Tests", '{% render "a" %}'),
      ".claude-src/templates/a.liquid": '{% render "b" %}',
      ".claude-src/templates/b.liquid": '\n{% render "a" %}',
    });
    expect(p.json("compile").diagnostics).toMatchObject([
      { message: expect.stringMatching(/a.liquid renders b.liquid renders a.liquid/) },
    ]);
  });
});

describe("frontmatter", () => {
  test("holds any text of a variable, however it is quoted", () => {
    const pieces = [
      ": ",
      " #",
      "\n",
      "\n---\n",
      "'",
      '"',
      "\\",
      "[",
      "{{ x }}",
      "- ",
      "tools: Bash",
      "é",
      "true",
      "7",
      " ",
      "word",
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }).map((parts) => parts.join(""));
    const forms = fc.constantFrom(
      ["For {{ vars.x }}.", (x) => `For ${x}.`],
      ['"For {{ vars.x }}"', (x) => `For ${x}`],
      ["'{{ vars.x }}.'", (x) => `${x}.`],
      ["{{ vars.x | append: '.' }}", (x) => `${x}.`],
      ["{{ vars.x | append: '.' | json }}", (x) => `${x}.`],
      ["|-\n  For {{ vars.x }}.", (x) => `For ${x}.`],
    );
    const property = fc.property(texts, forms, (x, [form, meant]) => {
      const text = withFields(`description: ${form}\nmodel: opus`, "Body.");
      const p = project({
        [CONFIG]: JSON.stringify({ vars: { x } }),
        [QA]: text,
        [SKILL]: text,
        ".claude-src/commands/c.md.liquid": text,
      });
      expect(p.run("compile").status).toBe(0);
      for (const file of ["agents/qa.md", "skills/db/SKILL.md", "commands/c.md"]) {
        const { fields, body } = split(p.read(`.claude/${file}`));
        expect([{ ...fields, name: undefined }, body]).toEqual([{ description: meant(x), model: "opus" }, "\nBody.\n"]);
      }
    });
    fc.assert(property, { numRuns: repeats(150), endOnFailure: true });
  }, 300_000);

  test("keeps the type of a number or a list, and the text of what was valid", () => {
    const command = withFields("description: {{ vars.n }} things\nallowed-tools: {{ vars.yaml }}\n{{ vars.line }}");
    const p = compiled({
      [CONFIG]: 'vars: { n: 5, tools: [Read, Grep], yaml: "[Read]", line: "model: opus", paths: ["**/*.ts"] }',
      [QA]: withFields("description: {{ vars.n }}\nmaxTurns: {{ vars.n }}\ntools: {{ vars.tools }}"),
      ".claude-src/commands/c.md.liquid": command,
      ".claude-src/rules/r.md.liquid": withFields("paths:\n{% for path in vars.paths %}  - {{ path }}\n{% endfor %}"),
      ...agent("other"),
    });
    expect(split(p.read(".claude/agents/qa.md")).fields).toEqual({
      name: "qa",
      description: "5",
      maxTurns: 5,
      tools: "Read, Grep",
    });
    expect(p.read(".claude/commands/c.md")).toBe(
      withFields("description: 5 things\nallowed-tools: [Read]\nmodel: opus"),
    );
    expect(split(p.read(".claude/rules/r.md")).fields).toEqual({ paths: ["**/*.ts"] });
  });
});
