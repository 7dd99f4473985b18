import type { SourceFile } from "../../fs/source-file.js";
import { listTree } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { readManifest } from "../../output/manifest.js";
import type { Config } from "../../project/config.js";
import { discover, type SourceFolder } from "../../project/find-definitions.js";
import { resolveProject } from "../../project/resolve.js";

/** The agents of `.claude/`, each with the file that defines it: those that `compile` writes, and hand-written ones. */
export function findProjectAgents(
  workspace: Workspace,
  config: Config,
  configFile: SourceFile,
  sources: SourceFolder[],
): Map<string, string> {
  const found = new Map<string, string>();
  const owned = readManifest(workspace.disk, ".claude").manifest.files;
  for (const file of listTree(workspace, ".claude/agents").value) {
    if (/^[^/]+\.md$/.test(file) && !owned.has(`agents/${file}`))
      found.set(file.slice(0, -3), `.claude/agents/${file}`);
  }
  const { catalogue } = discover(workspace, sources);
  for (const { id } of resolveProject({ config, configFile, catalogue, cache: workspace.cache }).agents) {
    found.set(id, (catalogue.agents.get(id)?.[0]?.source ?? configFile).file);
  }
  return found;
}
