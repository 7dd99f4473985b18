import type { Result } from "../../diagnostics/result.js";
import { attempt } from "../../diagnostics/result.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { JsonFile } from "../../syntax/json.js";
import { parseJsonTree, readJsonc, whyInvalid } from "../../syntax/json.js";

/** Gemini's settings may have comments, but no comma after a last item. */
export function readSettingsFile(source: SourceFile | undefined): Result<JsonFile | undefined> {
  const { value: text, diagnostics } = attempt(() => source?.text());
  if (!source || text === undefined) return { value: undefined, diagnostics };
  const { root, errorAt } = parseJsonTree(text, true);
  return root
    ? readJsonc(source.file, text)
    : { value: undefined, diagnostics: whyInvalid(source.file, text, errorAt) };
}
