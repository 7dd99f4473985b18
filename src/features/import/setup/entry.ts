import { CLAUDE_FOLDER } from "../../../clients/claude/facts.js";
import { SETTINGS_FILE } from "../../../clients/claude/setup.js";
import { plural } from "../../../diagnostics/terminal-text.js";
import { textsIn } from "../../../kinds/data-file.js";
import type { Setting } from "../../../kinds/settings/entries.js";
import { outputFile } from "../../../output/artifact.js";
import { type Entry, hashValue } from "../../../output/entries/entry.js";
import { mappingField } from "../../../syntax/fields.js";

/** A setting, a hook, a permission rule or a server. Its `origin` is the file that it is imported from. */
export interface ImportEntry extends Entry {
  kind: "settings" | "mcp";
  /** The piece that it joins, or the server's name. */
  id: string;
}

/** Where each kind is compiled to, from `.claude/`. */
export const SHARED_FILES = { settings: SETTINGS_FILE, mcp: "../.mcp.json" } as const;

/** Whether it stands where a compile would write it. */
export function isEntryInPlace({ origin, file }: Entry): boolean {
  return origin === outputFile(CLAUDE_FOLDER, file);
}

/** The same for two entries only if they say the same. */
export function identityOf({ type, keys, value }: Setting): string {
  return hashValue([type, keys, value]);
}

/** The texts in which entries may name a script. A rule or a folder's setting names paths too, and runs none. */
export function commandsIn(entries: ImportEntry[]): string[] {
  return entries.flatMap(({ keys: [top = ""], value }) =>
    /^(?:permissions|sandbox|claudeMdExcludes|\w+Directory)$/.test(top) ? [] : textsIn(value).map(({ text }) => text),
  );
}

/** Such as "2 hooks", "5 permission rules" and "1 MCP server". */
export function countEntries(entries: ImportEntry[]): string[] {
  const nouns = entries.flatMap(({ kind, type, keys: [top, list], value }) => {
    if (kind === "mcp") return "MCP server";
    if (top === "hooks" && type === "member") return [mappingField(value).hooks].flat().map(() => "hook");
    const isRule = top === "permissions" && type === "member" && list !== "additionalDirectories";
    return type === "container" ? [] : isRule ? "permission rule" : "setting";
  });
  return ["hook", "permission rule", "setting", "MCP server"].flatMap((noun) => {
    const count = nouns.filter((other) => other === noun).length;
    return count === 0 ? [] : plural(count, noun);
  });
}
