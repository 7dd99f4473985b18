import type { JsonSchema } from "../../llm/provider.js";

/** A JSON Schema in the type syntax of specs. */
export function shapeOf(schema: JsonSchema): string {
  const { type, properties = {}, required = [], items, anyOf } = schema as Parts;
  const values = schema.enum ?? ("const" in schema ? [schema.const] : undefined);
  if (Array.isArray(values)) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (anyOf) return anyOf.map(shapeOf).join(" | ");
  if (type === "array") return `${shapeOf(items ?? {}).replace(/^[^{].* \| .*/, "($&)")}[]`;
  const fields = Object.entries(properties).map(
    ([key, field]) => `${JSON.stringify(key)}${required.includes(key) ? "" : "?"}: ${shapeOf(field)}`,
  );
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : [type ?? "any"].flat().join(" | ");
}

interface Parts {
  type?: string | string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  anyOf?: JsonSchema[];
}
