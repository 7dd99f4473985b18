import * as z from "zod";
import type { Code } from "../diagnostics/catalogue.js";
import { hideCredentials } from "../diagnostics/credentials.js";
import { type Diagnostic, diagnostic, type Place } from "../diagnostics/diagnostic.js";
import { didYouMean, nearest } from "../diagnostics/suggest.js";
import { type Fields, isMapping } from "./fields.js";
import type { KeyPath, PlaceOf } from "./yaml-place.js";

/** An object schema whose unknown keys are reported with the nearest known one. */
export function keys<Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).join(" ");
  return z.strictObject(shape, { error: (issue) => (issue.code === "unrecognized_keys" ? known : undefined) });
}

export interface SchemaOptions {
  unknown: Code;
  invalid: Code;
  missing?: Code;
  /** The keys that lead to the data, when it is not the whole file. */
  above?: KeyPath;
  /** What follows from a problem, to end its message. */
  loss?: string;
  /** Unknown keys to pass over. */
  allows?(key: string): boolean;
}

/** A wrong value below one of these keys may be a pasted secret, so no message repeats it. */
const HOLDS_SECRETS = ["models", "env", "headers"];

/** A report quotes the line that it points at, so it does not point at the line of one of these. */
const SECRET_KEY = /^(?:key[-_]?env|api[-_]?key(?:[-_]?env)?|key|token|secret|password)$/i;

/**
 * Checks `data` against `schema`. Schemas never transform, so data with no error can be used as it is. The message of a
 * `regex` or a `refine` completes "must be …".
 */
export function checkSchema(
  schema: z.ZodType,
  data: unknown,
  placeOf: PlaceOf,
  options: SchemaOptions = { unknown: "unknown-key", invalid: "invalid-value" },
): Diagnostic[] {
  const issues = isValidKeyByKey(schema, data) ? undefined : schema.safeParse(data, JITLESS).error?.issues;
  if (!issues) return [];
  const { above = [], loss } = options;
  const so = loss === undefined ? "" : `, so ${loss}`;
  const valueAt = (path: KeyPath): unknown =>
    path.reduce<unknown>((parent, step) => (parent as Fields | undefined)?.[step], data);
  const placeAt = (path: KeyPath, part?: "key"): Place => {
    const place = placeOf([...above, ...path], part);
    if (!SECRET_KEY.test(String(path.at(-1))) || !path.includes("models")) return place;
    const parent = placeOf([...above, ...path.slice(0, -1)], "key");
    return parent.line === place.line ? { file: place.file } : parent;
  };

  const report = (issue: z.core.$ZodIssue, within: KeyPath): Diagnostic[] => {
    const path = [...within, ...(issue.path as KeyPath)];
    if (issue.code === "unrecognized_keys")
      return issue.keys.filter((key) => !options.allows?.(key)).map((key) => unknownKey(key, path, issue.message));
    const branch = issue.code === "invalid_union" ? closestBranch(issue.errors) : undefined;
    if (branch) return branch.flatMap((inner) => report(inner, path));
    const value = valueAt(path);
    const name = `\`${[...above, ...path].join(".")}\``;
    if (issue.code === "invalid_key") {
      const message = `the key "${path.at(-1)}" must be ${issue.issues.map(expected).join(" and ")}${so}`;
      return [diagnostic(options.invalid, message, placeAt(path, "key"), "Rename it.")];
    }
    if (value === undefined) {
      const [key, parent] = [String(path.at(-1)), path.slice(0, -1)];
      const typo = loss === undefined ? undefined : nearest(key, Object.keys(valueAt(parent) ?? {}));
      const place = typo ? placeAt([...parent, typo], "key") : placeAt(path);
      const help = typo ? `Did you mean "${key}" for "${typo}"?` : `Add ${name}, as ${expected(issue)}.`;
      return [diagnostic(options.missing ?? "missing-field", `${name} is required${so}`, place, help)];
    }
    // Where a key may be any category, one skill written without its list reads as categories.
    if (path.at(-1) === "preloaded" && typeof value === "boolean") {
      const help = "Put the skill in a list, as in `qa: [{ id: react, preloaded: true }]`.";
      return [diagnostic(options.invalid, `${name} is read as a category of skills`, placeAt(path, "key"), help)];
    }
    const hidden = isCustom(issue) || path.some((step) => HOLDS_SECRETS.includes(String(step)));
    const message = `${name} must be ${expected(issue)}${hidden ? "" : `, not ${shown(value)}`}${so}`;
    return [diagnostic(options.invalid, message, placeAt(path), advice(issue, value))];
  };
  const unknownKey = (key: string, path: KeyPath, known: string): Diagnostic => {
    // Did-you-mean would suggest `disallowedTools` here, which means the opposite.
    const meansTools = /^allowed[-_]?tools$/i.test(key) && known.split(" ").includes("tools");
    const help = meansTools ? "An agent's field is `tools`." : didYouMean(key, known.split(" ")) || "Remove it.";
    const message =
      options.unknown === "unknown-field"
        ? `Claude Code ignores the field "${key}"`
        : `unknown key "${hideCredentials(key)}"${so}`;
    const entry = diagnostic(options.unknown, message, placeAt([...path, key], "key"), help);
    return options.unknown === "unknown-field" ? { ...entry, subject: key } : entry;
  };
  const found = issues.flatMap((issue) => report(issue, []));
  if (loss === undefined) return found;
  // A misspelt key is both missing and unknown, and the first says it all.
  const spot = ({ line, column }: Place): string => `${line}:${column}`;
  const explained = new Set(found.filter(({ code }) => code !== "unknown-field").map(spot));
  return found.filter((entry) => entry.code !== "unknown-field" || !explained.has(spot(entry)));
}

const JITLESS = { jitless: true };
const requiredKeys = new WeakMap<z.ZodType, string[]>();

/** A quick yes for a file that sets few of many keys, since zod visits every key that the schema has. */
function isValidKeyByKey(schema: z.ZodType, data: unknown): boolean {
  if (!(schema instanceof z.ZodObject) || schema.def.checks?.length || !isMapping(data)) return false;
  const { shape } = schema;
  const required = requiredKeys.get(schema) ?? Object.keys(shape).filter((key) => shape[key].type !== "optional");
  requiredKeys.set(schema, required);
  return (
    required.every((key) => Object.hasOwn(data, key)) &&
    Object.keys(data).every((key) => Object.hasOwn(shape, key) && shape[key].safeParse(data[key], JITLESS).success)
  );
}

/** Whether the schema words this issue itself. */
function isCustom({ code }: z.core.$ZodIssue): boolean {
  return code === "custom" || code === "invalid_format";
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
  if (issue.code === "invalid_value") return `${issue.values.length > 1 ? "one of " : ""}${issue.values.join(", ")}`;
  if (issue.code === "too_small" && issue.origin === "string") return "some text";
  if (issue.code === "too_small") return issue.inclusive && issue.minimum === 0 ? "zero or more" : "above zero";
  if (issue.code === "too_big") return `at most ${issue.maximum}`;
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
  if (wants("number") && typeof value === "string" && /^\d+$/.test(value)) return "Remove the quotes.";
  if (wants("string") && value !== null && !isMapping(value)) return "If it is meant as text, put it in quotes.";
  if (wants("array") && typeof value === "string") return `Write it as [${hideCredentials(value)}].`;
  return didYouMean(String(value), values) || `Change it to ${expected(issue)}.`;
}
