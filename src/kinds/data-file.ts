import type { Result } from "../diagnostics/result.js";
import type { SourceFile } from "../fs/source-file.js";
import type { Fields } from "../syntax/fields.js";
import { mappingField, withoutNulls } from "../syntax/fields.js";
import { placesIn } from "../syntax/frontmatter.js";
import type { JsonFile } from "../syntax/json.js";
import { checkRepeatedKeys, readJson } from "../syntax/json.js";
import type { KeyPath } from "../syntax/yaml-place.js";
import { readYaml } from "../syntax/yaml-repair.js";

export const DATA_EXTENSION = /\.(?:json|ya?ml)$/;

/** Reads a source that is JSON or YAML. Nothing may lower its errors, since all that it holds would be dropped. */
export function readDataFile(source: SourceFile): Result<JsonFile | undefined> {
  if (!source.file.endsWith(".json")) {
    const { value, diagnostics } = readYaml(source);
    return { value: value && { data: withoutNulls(value), placeOf: placesIn(source) }, diagnostics };
  }
  const { value, diagnostics } = readJson(source);
  const problems = value ? checkRepeatedKeys(source.file, source.text()) : diagnostics;
  return {
    value: problems.length > 0 ? undefined : value,
    diagnostics: problems.map((entry) => ({ ...entry, fatal: true })),
  };
}

/** The part of a file that `above` leads to, as if it were the whole. */
export function partOf({ data, placeOf }: JsonFile, above: string[]): JsonFile {
  const inner = above.reduce<unknown>((parent, step) => (parent as Fields | undefined)?.[step], data);
  return { data: mappingField(inner), placeOf: (path, part) => placeOf([...above, ...path], part) };
}

/** Each text in a value, with the way to it. */
export function textsIn(value: unknown, path: KeyPath = []): { text: string; path: KeyPath }[] {
  if (typeof value === "string") return [{ text: value, path }];
  if (Array.isArray(value)) return value.flatMap((item, index) => textsIn(item, [...path, index]));
  return Object.entries(mappingField(value)).flatMap(([key, item]) => textsIn(item, [...path, key]));
}
