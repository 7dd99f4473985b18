import { parse, stringify, TomlError } from "smol-toml";
import { diagnostic } from "../diagnostics/diagnostic.js";
import { locator } from "../diagnostics/position.js";
import { attempt, type Result } from "../diagnostics/result.js";
import { lazy } from "../fs/cache.js";
import type { SourceFile } from "../fs/source-file.js";
import { type Fields, isMapping } from "./fields.js";
import { asFatal, checkMergeMarkers } from "./merge-markers.js";
import { sharedSteps, statementsOf } from "./toml-statements.js";
import { escapeMultiline } from "./toml-text.js";
import type { PlaceOf } from "./yaml-place.js";

export interface TomlFile {
  data: Fields;
  placeOf: PlaceOf;
}

/** The value is undefined when the file is absent or invalid. */
export function readToml(source: SourceFile | undefined): Result<TomlFile | undefined> {
  const { value: text, diagnostics } = attempt(() => source?.text());
  return source && text !== undefined ? parseToml(source.file, text) : { value: undefined, diagnostics };
}

export function parseToml(file: string, text: string): Result<TomlFile | undefined> {
  try {
    // Through JSON, tables become ordinary objects, and dates and huge integers become text.
    const json = JSON.stringify(parse(text, { integersAsBigInt: "asNeeded" }), (_, value) =>
      typeof value === "bigint" ? String(value) : value,
    );
    return { value: { data: JSON.parse(json), placeOf: tomlPlaces(file, text) }, diagnostics: [] };
  } catch (error) {
    if (error instanceof RangeError) {
      const tooDeep = diagnostic("file-too-large", "this file nests too deeply", { file }, "Flatten it.");
      return { value: undefined, diagnostics: [tooDeep] };
    }
    if (!(error instanceof TomlError)) throw error;
    const merges = checkMergeMarkers(text, locator(file, text));
    const cause = error.message.split("\n", 1)[0]?.replace("Invalid TOML document: ", "");
    const invalid = diagnostic(
      "invalid-toml",
      `this is not valid TOML: ${cause}`,
      { file, line: error.line, column: error.column },
      "Write each key and table once, and put text in plain double quotes.",
    );
    return { value: undefined, diagnostics: merges.length > 0 ? asFatal(merges) : [invalid] };
  }
}

/** A place is the line that sets a key, or else the nearest table or key above it. */
function tomlPlaces(file: string, text: string): PlaceOf {
  const statements = lazy(() => statementsOf(text));
  const locate = locator(file, text);
  return (path, part) => {
    let best = { steps: 0, start: 0, end: 0 };
    for (const { path: own, start, end } of statements()) {
      const steps = sharedSteps(own, path);
      if (steps > best.steps) best = { steps, start, end };
    }
    const written = text.slice(best.start, best.end);
    if (typeof part === "object" && written.includes(part.text))
      return locate(best.start + written.indexOf(part.text), part.text.length);
    return locate(best.start + Math.max(written.search(/\S/), 0), written.trim().split(/\r?\n/, 1)[0]?.length);
  };
}

/** Null, which TOML lacks, is left out. A top-level text of several lines is written as such, to be read in a diff. */
export function formatToml(fields: Fields): string {
  const given = Object.entries(withoutNull(fields) as Fields);
  const isLong = (entry: [string, unknown]): entry is [string, string] =>
    typeof entry[1] === "string" && entry[1].includes("\n");
  const isTable = ([, value]: [string, unknown]): boolean =>
    isMapping(value) || (Array.isArray(value) && value.length > 0 && value.every(isMapping));
  const lines = given
    .filter((entry) => !isTable(entry))
    .map((entry) =>
      isLong(entry)
        ? `${formatTomlKey([entry[0]])} = """\n${escapeMultiline(entry[1])}"""\n`
        : stringify({ [entry[0]]: entry[1] }),
    );
  const tables = given.filter(isTable);
  return [lines.join(""), tables.length > 0 ? stringify(Object.fromEntries(tables)) : ""].filter(Boolean).join("\n");
}

/** A value on one line, with its tables inline. */
export function formatTomlValue(value: unknown): string {
  // The library writes a table inline only within a list that also holds something else.
  return stringify({ v: [0, withoutNull(value)] }).slice("v = [ 0, ".length, -" ]\n".length);
}

/** A dotted key, with quotes where a step needs them. */
export function formatTomlKey(keys: readonly string[]): string {
  return keys.map((key) => (/^[\w-]+$/.test(key) ? key : formatTomlValue(key))).join(".");
}

function withoutNull(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((item) => item != null).map(withoutNull);
  if (!isMapping(value)) return value;
  const given = Object.entries(value).filter(([, item]) => item != null);
  return Object.fromEntries(given.map(([key, item]) => [key, withoutNull(item)]));
}
