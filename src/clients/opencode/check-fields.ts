import type * as z from "zod";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { checkSchema } from "../../syntax/schema.js";
import type { KeyPath, PlaceOf } from "../../syntax/yaml-place.js";
import { STOPS } from "./facts.js";

export function checkFields(schema: z.ZodType, data: unknown, placeOf: PlaceOf, above: KeyPath = []): Diagnostic[] {
  return checkSchema(schema, data, placeOf, { unknown: "unknown-key", invalid: "invalid-value", above, loss: STOPS });
}
