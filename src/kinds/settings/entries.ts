import type { Place } from "../../diagnostics/diagnostic.js";
import type { Entry } from "../../output/entries/entry.js";
import { hashValue } from "../../output/entries/entry.js";
import { mappingField } from "../../syntax/fields.js";
import type { JsonFile } from "../../syntax/json.js";
import type { Piece } from "./piece.js";

/** An entry that does not know its file yet. */
export type Setting = Omit<Entry, "file">;

/** How deep the values are that mean something only as a whole. */
const WHOLE_AT = new Map([
  ["statusLine", 1],
  ["subagentStatusLine", 1],
  ["fileSuggestion", 1],
  ["enabledPlugins", 2],
  ["extraKnownMarketplaces", 2],
]);

/** Splits settings into their keys and the members of their lists. */
export function splitSettings({ data, placeOf }: JsonFile, origin: string): Setting[] {
  const split = (value: unknown, keys: string[]): Setting[] => {
    const place = (): Place => placeOf(keys, "key");
    const isWhole = typeof value !== "object" || value === null || WHOLE_AT.get(keys[0] ?? "") === keys.length;
    if (isWhole) return [{ type: "key", keys, value, origin, place }];
    // An empty list may mean "none", where no list means "any".
    if (Object.keys(value).length === 0) return [{ type: "container", keys, value, origin, place }];
    return Array.isArray(value)
      ? value.map((member, index) => ({
          type: "member",
          keys,
          value: member,
          origin,
          place: () => placeOf([...keys, index]),
        }))
      : Object.entries(value).flatMap(([key, inner]) => split(inner, [...keys, key]));
  };
  return Object.entries(data).flatMap(([key, value]) => split(value, [key]));
}

export function settingsOf(piece: Piece): Setting[] {
  const { value } = piece.read();
  const all = value ? splitSettings(value, piece.source.file) : [];
  return piece.hooksOnly ? all.filter(({ keys }) => keys[0] === "hooks") : all;
}

/** A deny or an ask rule. */
export function isRestriction({ type, keys: [top, list] }: Setting): boolean {
  return type === "member" && top === "permissions" && (list === "deny" || list === "ask");
}

/** A rule's tool and path. `isException` marks one such as `Read(!.env.example)`, which lifts the rules before it. */
export function pathRule({ value }: Pick<Setting, "value">): { tool?: string; pattern: string; isException: boolean } {
  const [, tool, not, pattern = ""] = /^(Read|Edit)\((!?)(?:\.\/)?(.+)\)$/.exec(String(value)) ?? [];
  return { tool, pattern, isException: not === "!" };
}

/** The settings or the servers that a shared file holds, whoever wrote them. */
export function entriesIn(file: string, { data, placeOf }: JsonFile): Setting[] {
  if (!file.endsWith(".mcp.json")) return splitSettings({ data, placeOf }, file);
  return Object.entries(mappingField(data.mcpServers)).map(([name, value]) => {
    const keys = ["mcpServers", name];
    return { type: "key", keys, value, origin: file, place: () => placeOf(keys, "key") };
  });
}

/** The same for two entries only if they say the same. */
export function identityOf({ type, keys, value }: Pick<Setting, "type" | "keys" | "value">): string {
  return hashValue([type, keys, value]);
}
