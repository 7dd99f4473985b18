import type { ClientId } from "../../kinds/client-fields.js";
import type { Fields } from "../../syntax/fields.js";

/** Without what is undefined. An empty list stays, since `tools: []` forbids every tool. */
export function givenFields(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** Also without nulls, empty lists and empty tables. */
export function withoutEmpty(fields: Fields): Fields {
  const isGiven = (value: unknown): boolean =>
    value != null && (typeof value !== "object" || Object.keys(value).length > 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isGiven(value)));
}

/** Claude Code's fields, with the client's own under `clients`. */
export function withNative(client: ClientId, fields: Fields, native: Fields): Fields {
  const own = givenFields(native);
  return givenFields({ ...fields, clients: Object.keys(own).length > 0 ? { [client]: own } : undefined });
}
