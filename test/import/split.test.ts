import fc from "fast-check";
import { expect, test } from "vitest";
import { cutIntoPartials } from "../../src/features/import/sections.js";
import { checkText } from "../../src/kinds/checks/text.js";
import { split } from "../support/agents.js";
import { places, project } from "../support/project.js";
import { repeats } from "../support/repeats.js";
import { agentFile } from "./files.js";

const BODY = `# The Tester

You test {{ things }}.

## Rules
Never guess.

## Example of a bad test
Stays in the workflow, since the process follows it.

## Process
\`\`\`md
## Output format
\`\`\`

<examples>
## Not a section
</examples>

## Output Format
A table.

## Remember
Be brief.
`;

test("sections become partials, and the prompt keeps every line in its order", () => {
  const p = project({ ".claude/agents/qa.md": agentFile("qa", "# Read only\ntools: []\nflavour: mild", BODY) });
  expect(p.json("import", "--split").diagnostics).toEqual([]);
  expect(p.files(".claude-src/agents/qa")).toEqual({
    "agent.yaml":
      "name: qa\ndescription: Does the work of qa\n# Read only\ntools: []\nflavour: mild\ntitle: The Tester\nsanitize: false\n",
    "intro.md": "You test {{ things }}.\n",
    "critical-requirements.md": "## Rules\nNever guess.\n",
    "workflow.md": BODY.slice(BODY.indexOf("## Example of"), BODY.indexOf("\n<examples>")),
    "examples.md": "<examples>\n## Not a section\n</examples>\n",
    "output-format.md": "## Output Format\nA table.\n",
    "critical-reminders.md": "## Remember\nBe brief.\n",
  });
  expect(p.run("compile").status).toBe(0);
  const { fields, body } = split(p.read(".claude/agents/qa.md"));
  expect(fields).toEqual({ name: "qa", description: "Does the work of qa", tools: [], flavour: "mild" });
  const lines = (text) => text.split("\n").filter((line) => line && !/^<\/?\w+>$/.test(line));
  expect(lines(body)).toEqual(lines(BODY));
});

test("an agent that partials would change stays one file", () => {
  const p = project({
    ".claude/agents/a.md": agentFile("a"),
    ".claude/agents/b.md": agentFile("b", "extends: reviewer", BODY),
    ".claude/agents/c.md": agentFile("c", "permission_mode: bypassPermissions", BODY),
    ".claude/agents/d.md": agentFile("d", "tools:", BODY),
  });
  expect(places(p.json("import", "--split"))).toEqual(
    ["a", "b", "c", "d"].map((id) => `not-split .claude/agents/${id}.md`),
  );
  expect(Object.keys(p.files(".claude-src/agents"))).toEqual(["a.md", "b.md", "c.md", "d.md"]);
});

test("a split agent neither hides a category nor takes on its output format", () => {
  const p = project({
    ".claude-src/agents/output-format.md": "Reply in JSON.\n",
    ".claude/agents/review.md": agentFile("review", "", "One.\n\nTwo.\n"),
    ".claude/agents/review/web.md": agentFile("web", "", "One.\n\nTwo.\n"),
  });
  p.run("import", "--split");
  p.run("compile");
  expect(Object.keys(p.files(".claude/agents"))).toEqual(["review.md", "web.md"]);
  expect(p.read(".claude/agents/web.md")).not.toContain("JSON");
});

test("any prompt is cut without losing or moving text, or breaking a tag or a fence", () => {
  const line = fc.constantFrom(
    "",
    "Text.",
    "    code",
    "# Role",
    "## Rules",
    "## Examples",
    "## Output",
    "### Remember",
  );
  const { blocks } = fc.letrec<{ block: string; blocks: string }>((tie) => ({
    block: fc.oneof(
      { maxDepth: 3 },
      line,
      line,
      fc.tuple(fc.constantFrom("role", "examples"), tie("blocks")).map(([tag, text]) => `<${tag}>\n${text}\n</${tag}>`),
      fc.array(line).map((lines) => `\`\`\`\n${lines.join("\n")}\n<x>\n\`\`\``),
    ),
    blocks: fc.array(tie("block"), { maxLength: 8 }).map((parts) => parts.join("\n")),
  }));
  const lines = (text: string) => text.split("\n").filter(Boolean);
  let cut = 0;
  fc.assert(
    fc.property(blocks, (text) => {
      const partials = cutIntoPartials(text);
      if (!partials) return;
      cut++;
      expect(partials).toMatchObject({ intro: expect.stringMatching(/\S/), workflow: expect.stringMatching(/\S/) });
      expect(Object.values(partials).flatMap(lines)).toEqual(lines(text));
      expect(Object.values(partials).flatMap((partial) => checkText(partial, () => ({})))).toEqual([]);
    }),
    { numRuns: repeats(500) },
  );
  expect(cut).toBeGreaterThan(repeats(100));
});
