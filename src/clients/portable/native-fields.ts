import type * as z from "zod";
import { Failure } from "../../diagnostics/diagnostic.js";
import type { ClientId } from "../../kinds/client-fields.js";
import type { Fields } from "../../syntax/fields.js";
import { withoutNulls } from "../../syntax/fields.js";
import { checkSchema } from "../../syntax/schema.js";
import type { Prompt } from "../other-client.js";

/**
 * Throws a Failure for what a source says under `clients` that the client would not take. `loss` is as in "Codex would
 * drop this agent". A null takes a field out of the file, so it is not checked, unless `fields` has it.
 */
export function checkNativeFields(
  { native, placeOf }: Prompt,
  client: ClientId,
  schema: z.ZodType,
  loss?: string,
  fields: Fields = withoutNulls(native),
): void {
  if (Object.keys(native).length === 0) return;
  const options = { unknown: "invalid-value", invalid: "invalid-value", loss } as const;
  const faults = checkSchema(schema, fields, () => placeOf("clients"), { ...options, above: ["clients", client] });
  if (faults.length > 0) throw new Failure(faults);
}
