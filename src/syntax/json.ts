import { attempt, type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { locator } from "../diagnostics/position.js";
import type { SourceFile } from "../fs/source-file.js";
import { type Fields, isMapping } from "./fields.js";
import { type PlaceOf, yamlPlaces } from "./yaml-place.js";

export interface JsonFile {
  data: Fields;
  placeOf: PlaceOf;
}

/** Reads a JSON object, adding what is wrong with it to `into`. Undefined when it is absent or invalid. */
export function readJsonFile(source: SourceFile | undefined, into: Diagnostic[]): JsonFile | undefined {
  const text = source && attempt(into, () => source.text());
  if (!source || text === undefined) return undefined;
  const { file } = source;
  let offset = 0;
  try {
    const data: unknown = JSON.parse(text);
    // JSON is YAML, whose parser knows where each value stands.
    if (isMapping(data)) return { data, placeOf: yamlPlaces(() => ({ file, text })) };
  } catch (error) {
    offset = Number(/at position (\d+)/.exec(String(error))?.[1] ?? Math.max(0, text.search(/,\s*[\]}]/)));
  }
  const help = "Write one object, with every key in double quotes, no comments and no comma after a last item.";
  into.push(diagnostic("invalid-json", "this is not a valid JSON object", locator(file, text)(offset), help));
  return undefined;
}
