import * as z from "zod";
import type { Code } from "../diagnostics/catalogue.js";
import { hideCredentials } from "../diagnostics/credentials.js";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { didYouMean } from "../diagnostics/suggest.js";
import { type Fields, isMapping } from "./fields.js";
import type { KeyPath, PlaceOf } from "./yaml-place.js";

/** An object schema whose unknown keys are reported with the nearest known one. */
export function keys<Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).join(" ");
  return z.strictObject(shape, { error: (issue) => (issue.code === "unrecognized_keys" ? known : undefined) });
}

export interface SchemaCodes {
  unknown: Code;
  invalid: Code;
}

/** Checks `data` against `schema`. Schemas never transform, so data with no error can be used as it is. */
export function checkSchema(
  schema: z.ZodType,
  data: unknown,
  placeOf: PlaceOf,
  codes: SchemaCodes = { unknown: "unknown-key", invalid: "invalid-value" },
): Diagnostic[] {
  const report = (issue: z.core.$ZodIssue, above: KeyPath): Diagnostic[] => {
    const path = [...above, ...(issue.path as KeyPath)];
    if (issue.code === "unrecognized_keys") return issue.keys.map((key) => unknownKey(key, path, issue.message));
    const branch = issue.code === "invalid_union" ? closestBranch(issue.errors) : undefined;
    if (branch) return branch.flatMap((inner) => report(inner, path));
    const value = path.reduce<unknown>((parent, step) => (parent as Fields | undefined)?.[step], data);
    const name = `\`${path.join(".")}\``;
    if (value === undefined) {
      return [diagnostic("missing-field", `${name} is required`, placeOf(path), `Add ${name}, as ${expected(issue)}.`)];
    }
    // Where a key may be any category, one skill written without its list reads as categories.
    if (path.at(-1) === "preloaded" && typeof value === "boolean") {
      const help = "Put the skill in a list, as in `qa: [{ id: react, preloaded: true }]`.";
      return [diagnostic(codes.invalid, `${name} is read as a category of skills`, placeOf(path, "key"), help)];
    }
    const message = `${name} must be ${expected(issue)}, not ${shown(value)}`;
    return [diagnostic(codes.invalid, message, placeOf(path), advice(issue, value))];
  };
  const unknownKey = (key: string, path: KeyPath, known: string): Diagnostic => {
    // Did-you-mean would suggest `disallowedTools` here, which means the opposite.
    const meansTools = /^allowed[-_]?tools$/i.test(key) && known.split(" ").includes("tools");
    const help = meansTools ? "An agent's field is `tools`." : didYouMean(key, known.split(" ")) || "Remove it.";
    const message =
      codes.unknown === "unknown-field"
        ? `Claude Code ignores the field "${key}"`
        : `unknown key "${hideCredentials(key)}"`;
    return diagnostic(codes.unknown, message, placeOf([...path, key], "key"), help);
  };
  return schema.safeParse(data, { jitless: true }).error?.issues.flatMap((issue) => report(issue, [])) ?? [];
}

/** Of a union's branches, the one whose outer shape the value has. */
function closestBranch(branches: z.core.$ZodIssue[][]): z.core.$ZodIssue[] | undefined {
  const fits = (issue: z.core.$ZodIssue): boolean =>
    issue.path.length > 0 ||
    issue.code === "unrecognized_keys" ||
    (issue.code === "invalid_union" && closestBranch(issue.errors) !== undefined);
  return branches.find((issues) => issues.every(fits));
}

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "keys and values",
  record: "keys and values",
};

function expected(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_type") return KINDS[issue.expected] ?? issue.expected;
  if (issue.code === "invalid_value") return `one of ${issue.values.join(", ")}`;
  if (issue.code === "too_small") return issue.origin === "number" ? "above zero" : "some text";
  if (issue.code !== "invalid_union") return issue.message;
  return [...new Set(issue.errors.flatMap((branch) => branch.slice(0, 1).map(expected)))].join(" or ");
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isMapping(value)) return "keys and values";
  return value === null || value === "" ? "empty" : hideCredentials(JSON.stringify(value)).slice(0, 60);
}

function advice(issue: z.core.$ZodIssue, value: unknown): string {
  const options = issue.code === "invalid_union" ? issue.errors.flat() : [issue];
  const values = options.flatMap((option) => (option.code === "invalid_value" ? option.values.map(String) : []));
  const wants = (kind: string): boolean => options.some((o) => o.code === "invalid_type" && o.expected === kind);
  if (wants("string") && value !== null && !isMapping(value)) return "If it is meant as text, put it in quotes.";
  if (wants("array") && typeof value === "string") return `Write it as [${hideCredentials(value)}].`;
  return didYouMean(String(value), values) || `Change it to ${expected(issue)}.`;
}
