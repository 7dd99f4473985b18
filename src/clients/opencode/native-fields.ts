import type * as z from "zod";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { Failure } from "../../diagnostics/diagnostic.js";
import type { Fields } from "../../syntax/fields.js";
import { withoutNulls } from "../../syntax/fields.js";
import { checkSchema } from "../../syntax/schema.js";
import type { KeyPath, PlaceOf } from "../../syntax/yaml-place.js";
import type { Prompt } from "../other-client.js";
import { STOPS } from "./facts.js";

export function checkFields(schema: z.ZodType, data: unknown, placeOf: PlaceOf, above: KeyPath = []): Diagnostic[] {
  return checkSchema(schema, data, placeOf, { unknown: "unknown-key", invalid: "invalid-value", above, loss: STOPS });
}

/** What a source's `clients.opencode` says. Throws a Failure for a value that would stop OpenCode. */
export function nativeFields({ native, placeOf }: Prompt, schema: z.ZodType): Fields {
  if (Object.keys(native).length === 0) return native;
  const problems = checkFields(schema, withoutNulls(native), () => placeOf("clients"), ["clients", "opencode"]);
  if (problems.length > 0) throw new Failure(problems);
  return native;
}
