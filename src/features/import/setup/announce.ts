// What an import from another folder lets the client do here.

import type { ClientFolder } from "../../../clients/client-folder.js";
import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import { kindNamed, type LoadedKind } from "../../../kinds/catalogue.js";
import { contentsOf } from "../../../kinds/contents.js";
import { SOURCES } from "../../../kinds/layer.js";
import { warnOf } from "../../../pipeline/announce.js";
import { type ImportItem, notImported } from "../item.js";
import type { Left } from "../left.js";
import { isInPlace } from "../read-origin.js";
import { commandsIn, isEntryInPlace } from "./entry.js";
import type { EntrySource } from "./write-entries.js";

/** Each hook, server and wider permission among the new entries. */
export function announceEntries(kinds: LoadedKind[], sources: EntrySource[]): Diagnostic[] {
  return sources.flatMap(({ change, entries }) =>
    entries.flatMap((entry) => {
      const grant = isEntryInPlace(entry) ? undefined : kindNamed(kinds, entry.kind).grantOf?.(entry);
      if (!grant) return [];
      const what = entry.kind === "mcp" ? `the MCP server "${entry.id}"` : "the project";
      const home = commandsIn([entry]).some((text) => /(?:~|\$\{?HOME\}?"?)\/\.claude\//.test(text));
      const help = [
        `It applies here after a compile. If you do not trust it, remove it from ${change.path}.`,
        ...(home ? ['It still names ~/.claude/, which others lack: write "$CLAUDE_PROJECT_DIR"/.claude/ there.'] : []),
      ];
      return diagnostic(grant.code, `${what} ${grant.says}`, entry.place(), help.join(" "));
    }),
  );
}

/** The hooks and servers in frontmatter. Those of a plugin's agents are reported as a difference. */
export function announceItems(kinds: LoadedKind[], { plugin }: ClientFolder, items: ImportItem[]): Diagnostic[] {
  return items.flatMap(({ kind, id, main, target }) => {
    if (isInPlace(main.file) || kind === "script" || (plugin && kind === "agent")) return [];
    const help = `It applies here after a compile. If you do not trust it, remove it from ${SOURCES}/${target}.`;
    return (kindNamed(kinds, kind).permissionChanges?.(undefined, contentsOf(main), false) ?? [])
      .filter(({ code }) => code === "update-hook" || code === "update-mcp-server")
      .map((change) => warnOf(change, `the ${kind} "${id}"`, main, help));
  });
}

/** In place, these files stay beside their scripts. From another folder, the scripts arrive without them. */
export function checkLeftBehind({ dir }: ClientFolder, left: Left[]): Diagnostic[] {
  return (isInPlace(dir) ? [] : left).flatMap(({ file, why }) => {
    if (why === "written by scripts") return [];
    if (why === "installed packages")
      return notImported("these are installed packages", { file }, "After a compile, install them in .claude/.");
    const help = "If a script needs it, copy it to the same place in .claude/.";
    return notImported(why === "ignored by git" ? "git ignores this file" : "this may hold secrets", { file }, help);
  });
}
