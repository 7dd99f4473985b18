import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { checkAgentFile } from "../../src/clients/claude/check/agent.js";
import { findReferences } from "../../src/clients/claude/references/find.js";
import { mayHaveReferences } from "../../src/clients/claude/references/hints.js";
import { locator } from "../../src/diagnostics/position.js";
import { textSource } from "../../src/fs/source-file.js";
import { sanitizePartial } from "../../src/kinds/agent/sanitize.js";
import { checkText } from "../../src/kinds/checks/text.js";
import { formatFrontmatter } from "../../src/syntax/format-frontmatter.js";
import { parseMarkdown } from "../../src/syntax/frontmatter.js";
import { stripDelimiters } from "../../src/syntax/liquid/delimiters.js";
import { maskCode } from "../../src/syntax/markdown/mask.js";
import { parsePlainYaml } from "../../src/syntax/plain-yaml.js";
import { formatToml, parseToml } from "../../src/syntax/toml.js";
import { parseMapping, parseYamlDocument } from "../../src/syntax/yaml.js";
import { FLOODS } from "../support/floods.mjs";
import { repeats } from "../support/repeats.js";

const from = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 25, size: "max" }).map((parts) => parts.join(""));

const YAML_PIECES = [
  ..."\n \"'#:-,[]{}\\&*!|>?%@`~=é",
  ...[
    "\n",
    "\n  ",
    "\n- ",
    ": ",
    "- ",
    " #",
    "---",
    "\t",
    "\r",
    "\u2028",
    "\u0085",
    "\ufeff",
    "a",
    "b",
    "key: ",
    "\nz: ",
  ],
  ...[
    "null",
    "true",
    "no",
    "1",
    "010",
    "0x1F",
    "0o7",
    "0b1",
    "1_000",
    "1e3",
    ".5",
    ".inf",
    "+",
    ".",
    "1:30",
    "2026-01-01",
    "<<",
    "__proto__",
  ],
];
const text = fc.oneof(from(...YAML_PIECES), fc.string({ unit: "binary" }));
const value = fc.letrec((self) => ({
  any: fc.oneof(
    { maxDepth: 2 },
    text,
    fc.integer(),
    fc.boolean(),
    fc.array(self("any"), { maxLength: 3 }),
    fc.dictionary(text, self("any"), { maxKeys: 3, noNullPrototype: true }),
  ),
})).any;

test("any text in any field reads back the same, in old and new YAML, with no --- to end it early", () => {
  const fields = fc.dictionary(fc.oneof(fc.constantFrom("name", "description", "hooks"), text), value, {
    minKeys: 1,
    maxKeys: 3,
    noNullPrototype: true,
  });
  fc.assert(
    fc.property(fields, (given) => {
      const written = formatFrontmatter(given);
      expect(written).not.toContain("---");
      for (const read of [
        parseMapping({ file: "", text: written }).value,
        parse(written),
        parse(written, { version: "1.1" }),
      ]) {
        expect(JSON.stringify(read)).toBe(JSON.stringify(given));
      }
    }),
    { numRuns: repeats(2000) },
  );
});

test("whenever the fast YAML parser answers, yaml gives the same answer", () => {
  const line = fc.tuple(
    fc.constantFrom("a: ", "b:", "\n  c: ", "d:\n  - ", "i:\n- j: ", "  k: ", "  - ", "e: [", "f: { g: ", '"h": ', ""),
    fc.array(fc.constantFrom(...YAML_PIECES), { maxLength: 4 }),
    fc.constantFrom("", "", "]", " }"),
  );
  const typed = fc
    .array(line, { minLength: 1, maxLength: 3 })
    .map((lines) => lines.map((parts) => parts.flat().join("")).join("\n"));
  const dumped = fc.dictionary(fc.constantFrom("a", "b"), value).map((data) => stringify(data));
  let answers = 0;
  fc.assert(
    fc.property(fc.oneof({ weight: 9, arbitrary: typed }, { weight: 1, arbitrary: dumped }), (source) => {
      const quick = parsePlainYaml(source);
      if (!quick) return true;
      answers++;
      const document = parseYamlDocument(source);
      return document.errors.length === 0 && isDeepStrictEqual(quick, document.toJS());
    }),
    { numRuns: Number(process.env.AGENTCC_TEST_RUNS ?? 20_000) },
  );
  expect(answers).toBeGreaterThan(1000);
});

const markdown = from(
  ..."<>/`~{}%\\ \nx",
  "\n\n",
  "```",
  "<a>",
  "</a>",
  "<b c='d'>",
  "<!--",
  "-->",
  "{{",
  "}}",
  "{%",
  "%}",
  "---\n",
  "    ",
  "- ",
);

test("the sanitizer leaves no delimiter in metadata, and keeps a partial's code, words and lines", () => {
  fc.assert(
    fc.property(markdown, (source) => {
      expect(stripDelimiters(source)).not.toMatch(/\{[{%]|[%}]\}/);
      const { value: clean, diagnostics: warnings } = sanitizePartial(source, locator("f", source));
      expect(clean.replace(/[{}%]/g, "")).toBe(source.replace(/[{}%]/g, ""));
      expect(warnings.length > 0).toBe(clean !== source);
      for (const code of maskCode(source).prose.matchAll(/\0+/g))
        expect(clean).toContain(source.slice(code.index, code.index + code[0].length));
    }),
    { numRuns: repeats(3000) },
  );
});

test("the validator never throws, and points inside the text", () => {
  fc.assert(
    fc.property(fc.oneof(markdown, text), fc.oneof(markdown, text), (head, body) => {
      const source = textSource("f", `---\n${head}\n---\n${body}`);
      const lines = source.text().split("\n").length;
      return checkAgentFile(source).diagnostics.every(({ line = 1 }) => line >= 1 && line <= lines);
    }),
    { numRuns: repeats(3000) },
  );
});

test("the quick look for references passes over no text that has one", () => {
  const prose = from(
    ..."`* \n/",
    "qa",
    " agent",
    "skill ",
    "subagent",
    "use ",
    ".claude/",
    "a.md",
    "see `references/",
    "[a](",
    ")",
  );
  let found = 0;
  fc.assert(
    fc.property(prose, (body) => {
      if (findReferences(parseMarkdown("f", body)).length === 0) return true;
      found++;
      return mayHaveReferences(body);
    }),
    { numRuns: repeats(5000) },
  );
  expect(found).toBeGreaterThan(100);
});

test("any text of several lines reads back the same from TOML", () => {
  fc.assert(
    fc.property(from(...'"""\\\n\r\t\0\x7fé#a'), (given) => {
      const fields = { text: `\n${given}` };
      expect(parseToml("f", formatToml(fields)).value?.data).toEqual(fields);
    }),
    { numRuns: repeats(2000) },
  );
});

/** How many of each diagnostic a flood gives, and what the sanitizer leaves of it if it changes it. */
const FLOOD_RESULTS = {
  "open tags": [{ "xml-unclosed": 1000 }],
  "tags on one line": [{ "xml-unclosed": 1000 }],
  "closers for other tags": [{ "xml-unclosed": 500, "xml-unopened": 500 }],
  backticks: [{ "broken-fence": 1 }],
  "nested braces": [{ "delimiter-stripped": 1 }, (source) => source.replace(/[{}]/g, "")],
  "braces that join up": [{ "delimiter-stripped": 1 }, () => ""],
  "blanks between braces": [{ "delimiter-stripped": 1 }, (source) => source.slice(2, -2)],
  placeholders: [{ placeholder: 3000 }],
};

// Anything quadratic would take hours at this length. `npm run bench -- text` shows the growth.
test.each(Object.entries(FLOODS))("a megabyte of %s is sanitized and validated", (name, flood) => {
  const [expected = {}, left = (text) => text] = FLOOD_RESULTS[name] ?? [];
  const source = flood(2 ** 20);
  const { value: clean, diagnostics: found } = sanitizePartial(source, locator("f", source));
  const counts = {};
  for (const { code } of [...found, ...checkText(clean, locator("f", clean))]) counts[code] = (counts[code] ?? 0) + 1;
  expect(counts).toEqual(expected);
  // A failing `toBe` would spend minutes on the diff.
  expect(clean === left(source), "the sanitized text").toBe(true);
});
