import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { editYaml } from "../../src/syntax/yaml-edit/patch.js";
import { repeats } from "../support/repeats.js";
import { styles, written } from "./styles.js";

const become = (text: string, wanted: object) =>
  editYaml("config.yaml", text, (data) => {
    for (const key of Object.keys(data)) delete data[key];
    Object.assign(data, wanted);
  });
const set = (text: string, more: object) => editYaml("config.yaml", text, (data) => Object.assign(data, more));

const word = fc.constantFrom("a", "bb", "c-d", "e.f", "g", "h");
const { tree } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    word,
    fc.boolean(),
    fc.constant(null),
    fc.array(tie("value"), { maxLength: 3 }),
    tie("tree"),
  ),
  tree: fc.dictionary(word, tie("value"), { maxKeys: 4, noNullPrototype: true }),
}));
const comments = (text: string) => (text.match(/# [^\r\n]*/g) ?? []).sort();

function collections(value: unknown): object[] {
  return typeof value === "object" && value !== null ? [value, ...Object.values(value).flatMap(collections)] : [];
}

test("adding to any list or mapping, then removing, gives the same bytes", () => {
  fc.assert(
    fc.property(
      tree,
      styles,
      fc.nat(),
      fc.constantFrom<unknown>("x", ["x"], { y: { z: ["x"] } }),
      (data, style, at, added) => {
        const text = written(data, style);
        const wanted = structuredClone(data);
        const all = collections(wanted);
        const target = all[at % all.length];
        if (Array.isArray(target)) target.push(added);
        else Object.assign(target as object, { fresh: added });
        const longer = become(text, wanted);
        expect(parse(longer)).toEqual(wanted);
        if (style.eol === "\r\n" && text.includes("\n")) expect(longer).not.toMatch(/(?<!\r)\n/);
        expect(become(longer, data)).toBe(text);
      },
    ),
    { numRuns: repeats(400) },
  );
});

test("any data can become any other, and no comment is lost", () => {
  fc.assert(
    fc.property(tree, tree, styles, (data, wanted, style) => {
      const text = written(data, style);
      const edited = become(text, wanted);
      expect(parse(edited) ?? {}).toEqual(wanted);
      expect(comments(edited)).toEqual(comments(text));
    }),
    { numRuns: repeats(400) },
  );
});

test("any text stays text", () => {
  const tricky = fc.constantFrom(
    "true",
    "1.0",
    "null",
    "a: b",
    "#x",
    "x #y",
    "*a",
    "0x1F",
    "a,b",
    "\u2028",
    "it's",
    "",
  );
  fc.assert(
    fc.property(fc.oneof(tricky, fc.string({ unit: "binary" })), (value) => {
      const wanted = { name: value, list: ["a", value], map: { [`k${value}`]: value } };
      expect(parse(set("name: 'x'\nlist: [a]\n", wanted))).toEqual(wanted);
    }),
  );
});

test.each([
  ["", { sanitize: false }, "sanitize: false\n"],
  ["# Mine\n", { a: "b" }, "# Mine\na: b\n"],
  ["a: 'b'  # why\n", { a: "c" }, "a: 'c'  # why\n"],
  ["a:\n    b: c\n", { d: { e: ["f"] } }, "a:\n    b: c\nd:\n    e: [f]\n"],
  ["a: # soon\n  # b: c\nz: 1\n", { a: { d: "e" } }, "a: # soon\n  d: e\n  # b: c\nz: 1\n"],
  ['a:\n- "b"\n', { a: ["b", "c"] }, 'a:\n- "b"\n- "c"\n'],
  ["a:\n  - b # why\n  - c\n", { a: ["c"] }, "a:\n  # why\n  - c\n"],
  ["a: |\n  text\n\n# end\n", { b: 1 }, "a: |\n  text\nb: 1\n\n# end\n"],
  ["a:\n  - name: x\n    url: y\n  - z\n", { a: ["z"] }, "a:\n  - z\n"],
  ["description: Use when: ever\n", { a: 1 }, "description: Use when: ever\na: 1\n"],
  ["a: &all [x]\nb: *all\n", { b: ["x", "y"] }, "a: &all [x]\nb: [x, y]\n"],
  ["a: &all [x]\nb: *all\n", { a: ["x", "y"] }, "a: &all [x, y]\nb: [x]\n"],
])("%j with %j", (text, more, expected) => {
  expect(set(text, more)).toBe(expected);
});

test("a change that the text cannot hold is refused", () => {
  expect(() => set("a: &all { x: 1 }\nb:\n  <<: *all\n  y: 2\n", { b: { y: 2 } })).toThrow("cannot be made safely");
  expect(() => set("a: [", { b: 1 })).toThrow("invalid YAML");
});
