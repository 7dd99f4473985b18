import * as z from "zod";
import type { Fields } from "../syntax/fields.js";
import { isMapping, mappingField } from "../syntax/fields.js";

export const CLIENT_IDS = ["claude", "codex", "copilot", "gemini", "opencode", "cursor"] as const;

export type ClientId = (typeof CLIENT_IDS)[number];

/** What a source says of each client: `false` leaves it out, and fields are added to its file. */
export type ClientFields = { [Id in ClientId]?: false | Fields };

const native = z.union([z.boolean(), z.record(z.string(), z.unknown())]);

/** A misspelt client is an error, since the source would reach one that it was to be kept from. */
export const clientsField = z
  .partialRecord(z.enum(CLIENT_IDS), native.nullable())
  .refine(({ claude }) => !isMapping(claude), "true or false for claude, whose fields stand at the top")
  .optional()
  .describe("By client: false leaves it out, and a mapping adds that client's own fields.");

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
