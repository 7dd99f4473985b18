import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { readOnlyWorkspace } from "../../fs/workspace.js";
import { findConfig } from "../../project/find-config.js";
import { AGENTS_INC_SOURCE, agentsIncAgents } from "./agents-inc.js";
import { readFolder } from "./read-origin.js";
import { survey } from "./survey.js";

/** Adds a hint to the compile errors that `import` would fix. */
export async function pointToImport(root: string, diagnostics: Diagnostic[]): Promise<Diagnostic[]> {
  const workspace = readOnlyWorkspace(root);
  const { config, source } = findConfig(workspace);
  if (!config) return diagnostics;
  const older = agentsIncAgents(workspace, config) ?? [];
  const conflicts = diagnostics.some(({ code }) => code === "output-conflict");
  const found = conflicts ? await survey(workspace, config, readFolder(workspace, CLAUDE_FOLDER)) : undefined;
  const items = [...(found?.fresh ?? []), ...(found?.known ?? [])];
  const importable = new Set(items.flatMap(({ originals }) => originals.map(({ file }) => file)));
  const moves = "The agents-inc CLI made this project. Run `agentcc import`";
  return diagnostics.map((entry) => {
    const { code, file = "" } = entry;
    if (code === "unknown-agent" && file === source.file && !config.agentsSource && older.length > 0)
      return { ...entry, help: `${moves}, which adds ${AGENTS_INC_SOURCE} as the source of its agents.` };
    if (code !== "output-conflict") return entry;
    if (older.some((id) => file === `${CLAUDE_FOLDER}/agents/${id}.md`))
      return { ...entry, help: `${moves}, which saves a copy of its outputs and takes them over.` };
    const help =
      "To keep yours, run `agentcc import`, which makes it a source. To replace it, add --force, which saves a copy.";
    return importable.has(file) ? { ...entry, help } : entry;
  });
}
