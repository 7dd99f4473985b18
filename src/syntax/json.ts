import { type ParseError, parse } from "jsonc-parser";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { locator } from "../diagnostics/position.js";
import { attempt, type Result } from "../diagnostics/result.js";
import type { SourceFile } from "../fs/source-file.js";
import { type Fields, isMapping } from "./fields.js";
import { type PlaceOf, yamlPlaces } from "./yaml-place.js";

export interface JsonFile {
  data: Fields;
  placeOf: PlaceOf;
}

/** The object in a JSON text. Undefined when it is invalid, or holds another kind of value. */
export function parseJsonObject(text: string): Fields | undefined {
  try {
    const data: unknown = JSON.parse(text);
    return isMapping(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

/** Reads a JSON object. The value is undefined when the file is absent or invalid. */
export function readJson(source: SourceFile | undefined): Result<JsonFile | undefined> {
  const { value: text, diagnostics } = attempt(() => source?.text());
  if (!source || text === undefined) return { value: undefined, diagnostics };
  const { file } = source;
  const data = parseJsonObject(text);
  // JSON is YAML, whose parser knows where each value stands.
  if (data) return { value: { data, placeOf: yamlPlaces(() => ({ file, text })) }, diagnostics: [] };
  const place = locator(file, text)(errorOffset(text));
  const help = "Write one object, with every key in double quotes, no comments and no comma after a last item.";
  return {
    value: undefined,
    diagnostics: [diagnostic("invalid-json", "this is not a valid JSON object", place, help)],
  };
}

/** Reads a JSON object and checks it. `loss` is what follows when it is invalid. */
export function checkJson(
  source: SourceFile,
  loss: string,
  check: (data: Fields, placeOf: PlaceOf) => Diagnostic[],
): Diagnostic[] {
  const { value, diagnostics } = readJson(source);
  if (value) return check(value.data, value.placeOf);
  return diagnostics.map((entry) =>
    entry.code === "invalid-json" ? { ...entry, message: `${entry.message}, so ${loss}` } : entry,
  );
}

/** The fields of another program's file, which is not ours to report on. Empty when it is absent or invalid. */
export function jsonFields(source: SourceFile | undefined): Fields {
  return readJson(source).value?.data ?? {};
}

export function formatJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** JSON.parse gives a position only for some errors, and only within its message. */
function errorOffset(text: string): number {
  const errors: ParseError[] = [];
  try {
    parse(text, errors, { disallowComments: true });
  } catch (error) {
    // This parser recurses, and the text may nest deeper than the stack.
    if (!(error instanceof RangeError)) throw error;
  }
  const offset = errors[0]?.offset ?? 0;
  // After a trailing comma, the comma is what to remove.
  const before = text.slice(0, offset).trimEnd();
  return before.endsWith(",") && /[\]}]/.test(text[offset] ?? "") ? before.length - 1 : offset;
}
