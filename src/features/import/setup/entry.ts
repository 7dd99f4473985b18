import { CLAUDE_FOLDER } from "../../../clients/claude/facts.js";
import { SETTINGS_FILE } from "../../../clients/claude/setup.js";
import { plural } from "../../../diagnostics/terminal-text.js";
import { textsIn } from "../../../kinds/data-file.js";
import { mayRunScripts } from "../../../kinds/script/resolve.js";
import { outputFile } from "../../../output/artifact.js";
import type { Entry } from "../../../output/entries/entry.js";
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

/** The texts in which entries may name a script. */
export function commandsIn(entries: ImportEntry[]): string[] {
  return entries.flatMap(({ keys: [top = ""], value }) =>
    mayRunScripts(top) ? textsIn(value).map(({ text }) => text) : [],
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
