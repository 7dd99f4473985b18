import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import { itemsOfKind } from "../../clients/client-folder.js";
import { plural } from "../../diagnostics/terminal-text.js";
import type { Workspace } from "../../fs/workspace.js";
import { KINDS, nounOf } from "../../kinds/registry.js";
import { generatedIn } from "../../output/manifest.js";
import { readFolder } from "./read-origin.js";
import { countEntries } from "./setup/entry.js";
import { readEntries } from "./setup/read-entries.js";
import { usersEntries } from "./setup/users-entries.js";

/** A description of what is hand-written in `.claude/` and .mcp.json. Undefined when nothing is. */
export function handWritten(workspace: Workspace): string | undefined {
  const { disk } = workspace;
  const folder = readFolder(workspace, CLAUDE_FOLDER, generatedIn(disk, CLAUDE_FOLDER));
  const files = KINDS.flatMap(({ name }) => {
    const count = itemsOfKind(folder, name).length;
    return count === 0 ? [] : name === "instructions" ? "a CLAUDE.md" : plural(count, nounOf(name));
  });
  const entries = usersEntries(disk, readEntries(workspace, folder).value);
  const parts = [...files, ...countEntries(entries.filter(({ problems }) => problems.length === 0))];
  return parts.length === 0 ? undefined : new Intl.ListFormat("en-GB").format(parts);
}
