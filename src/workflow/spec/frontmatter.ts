import type * as z from "zod";
import { withoutNulls } from "../../syntax/fields.js";
import { splitFrontmatter } from "../../syntax/frontmatter.js";
import { checkSchema } from "../../syntax/schema.js";
import { parseYaml } from "../../syntax/yaml.js";
import { type KeyPath, yamlPlaces } from "../../syntax/yaml-place.js";
import type { Findings, Word } from "./findings.js";
import { NODE_NAME } from "./node-name.js";

export interface Frontmatter<Data> {
  /** Undefined when it is missing or has an error. */
  data?: Data;
  bodyStart: number;
  /** A value, with where it stands. */
  word(text: string, path: KeyPath): Word;
}

/** Reads the frontmatter of a workflow's or an agent's spec, whose `name` must be the file's. */
export function readFrontmatter<Data extends { name?: string | undefined }>(
  findings: Findings,
  name: string,
  schema: z.ZodType<Data>,
): Frontmatter<Data> {
  const { file, text } = findings;
  const split = findings.attempt(() => splitFrontmatter(file, text));
  const yaml = split?.yaml ?? { file, text: "" };
  const placeOf = yamlPlaces(() => yaml);
  const word = (value: string, path: KeyPath): Word => {
    const { line = 1, column = 1, length = 1 } = placeOf(path, { text: value });
    const start = text.split("\n", line - 1).reduce((sum, row) => sum + row.length + 1, column - 1);
    return { text: value, start, end: start + length };
  };
  const unread = { bodyStart: text.length - (split?.body ?? text).length, word };
  const top = { start: 0, end: 0 };
  if (!NODE_NAME.test(name)) {
    findings.report(
      "spec-name",
      `"${name}" cannot be a spec's name`,
      top,
      "Name the file with up to 100 letters, digits, `-` and `_`.",
    );
    return unread;
  }
  if (!split) return unread;
  if (split.flaw === "unclosed" || (!split.yaml && !schema.safeParse({}).success)) {
    const message = split.flaw ? "the frontmatter is never closed" : "the spec has no frontmatter";
    findings.report(
      "spec-frontmatter",
      message,
      top,
      `Start the file with three lines: \`---\`, \`name: ${name}\` and \`---\`.`,
    );
    return unread;
  }
  const parsed = parseYaml(yaml);
  findings.diagnostics.push(...parsed.diagnostics);
  if (!parsed.data) return unread;
  const data = withoutNulls(parsed.data);
  // YAML reads a name such as 404 as a number.
  if (typeof data.name === "number" || typeof data.name === "boolean") data.name = String(data.name);
  const problems = checkSchema(schema, data, placeOf);
  findings.diagnostics.push(...problems);
  if (problems.some(({ severity }) => severity === "error")) return unread;
  if (typeof data.name === "string" && data.name !== name) {
    const help = `Write \`name: ${name}\`, or rename the file.`;
    findings.report(
      "spec-frontmatter",
      `the name is "${data.name}", but the file is ${name}.md`,
      word(data.name, ["name"]),
      help,
    );
  }
  return { ...unread, data: data as Data };
}
