import * as z from "zod";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnostic } from "../diagnostics/diagnostic.js";
import { nearest } from "../diagnostics/suggest.js";
import type { Fields } from "../syntax/fields.js";
import { isMapping, mappingField } from "../syntax/fields.js";
import type { KeyPath, PlaceOf } from "../syntax/yaml-place.js";

export const CLIENT_IDS = ["claude", "codex", "copilot", "gemini", "opencode", "cursor"] as const;

export type ClientId = (typeof CLIENT_IDS)[number];

/** What a source says of each client: `false` leaves it out, and fields are added to its file. */
export type ClientFields = { [Id in ClientId]?: false | Fields };

/** `checkClientsField` checks it. */
export const clientsField = z
  .unknown()
  .optional()
  .meta({
    description: "By client: false leaves it out, and a mapping adds that client's own fields.",
    type: "object",
    propertyNames: { enum: CLIENT_IDS },
    additionalProperties: { type: ["boolean", "object", "null"] },
  });

/** A mistake is an error, since the source would reach a client that it was to be kept from. */
export function checkClientsField({ clients }: Fields, placeOf: PlaceOf, above: KeyPath = []): Diagnostic[] {
  if (clients == null) return [];
  const at = [...above, "clients"];
  const names = isMapping(clients)
    ? Object.keys(clients)
    : [clients].flat().flatMap((one) => String(one).split(/[\s,]+/));
  const meant = (name: string): string | undefined =>
    CLIENT_IDS.find((id) => name.toLowerCase().startsWith(id)) ?? nearest(name, CLIENT_IDS);
  // The key may be older than its meaning here, and list a firm's customers.
  if (names.length > 0 && !names.some(meant)) {
    const help = `It takes ${CLIENT_IDS.join(", ")}. Rename it if it means something else.`;
    return [
      { ...diagnostic("unknown-field", "`clients` names no client", placeOf(at, "key"), help), subject: "clients" },
    ];
  }
  const invalid = (message: string, path: KeyPath, help: string): Diagnostic =>
    diagnostic("invalid-value", message, placeOf(path, "key"), help);
  if (!isMapping(clients))
    return [invalid("`clients` is a mapping here", at, "Write `clients: { ID: false }` for each one to leave out.")];
  return Object.entries(clients).flatMap(([id, value]) => {
    if (!CLIENT_IDS.some((known) => known === id))
      return invalid(
        `no client is named "${id}"`,
        [...at, id],
        meant(id) ? `Did you mean "${meant(id)}"?` : `Use ${CLIENT_IDS.join(", ")}.`,
      );
    if (value === null || typeof value === "boolean" || (isMapping(value) && id !== "claude")) return [];
    const help =
      id === "claude" ? "Write false, or put its fields at the top." : "Write false, or a mapping of its own fields.";
    return invalid(`\`clients.${id}\` cannot have this value`, [...at, id], help);
  });
}

/** Of several `clients` fields, the later wins, key by key. */
export function mergeClientFields(...given: unknown[]): ClientFields {
  const merged: ClientFields = {};
  for (const clients of given) {
    for (const id of isMapping(clients) ? CLIENT_IDS : []) {
      const value = mappingField(clients)[id];
      if (value === false) merged[id] = false;
      else if (value === null) delete merged[id];
      else if (value !== undefined) merged[id] = { ...merged[id], ...mappingField(value) };
    }
  }
  return merged;
}
