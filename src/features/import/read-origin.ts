import { join } from "node:path";
import { claudeClient } from "../../clients/claude/client.js";
import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import { MARKETPLACE_MANIFEST, PLUGIN_MANIFEST } from "../../clients/claude/plugin/facts.js";
import { CLAUDE_PARTS } from "../../clients/claude/read.js";
import type { ClientFolder } from "../../clients/client-folder.js";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { childOf, isWithin } from "../../fs/paths.js";
import type { Workspace } from "../../fs/workspace.js";
import { SOURCES } from "../../kinds/layer.js";

/** Whether a path is in the project's own `.claude/`, where imported files become outputs. */
export function isInPlace(file: string): boolean {
  return file === CLAUDE_FOLDER || file.startsWith(`${CLAUDE_FOLDER}/`);
}

/** The folder to import: `from`, or the `.claude/` in it. Throws a Failure when it cannot be one. */
export function readOrigin(workspace: Workspace, from: string = CLAUDE_FOLDER): ClientFolder {
  const { disk } = workspace;
  const [real, output] = [disk.real(from), disk.real(CLAUDE_FOLDER)];
  let dir = disk.relative(isWithin(output, real) ? join(CLAUDE_FOLDER, real.slice(output.length)) : real);
  const has = (path: string): boolean => disk.stat(childOf(dir, path)) !== undefined;
  if (!disk.isFolder(dir)) throw nothingFound(disk.stat(dir) ? `${dir} is not a folder` : `there is no folder ${dir}`);
  if (isWithin(disk.real(SOURCES), real)) throw nothingFound(`${dir} holds sources already`, "Run `agentcc compile`.");
  if (!has(PLUGIN_MANIFEST)) {
    if ([...CLAUDE_PARTS, "CLAUDE.md"].some((part) => has(`.claude/${part}`))) dir = childOf(dir, ".claude");
    else if (has(MARKETPLACE_MANIFEST) && !CLAUDE_PARTS.some(has))
      throw nothingFound(`${dir} is a marketplace`, "Name the folder of one of its plugins.");
  }
  // A link in someone else's folder must not bring a private file into the project.
  return claudeClient.read(workspace, dir, { boundary: isInPlace(dir) ? undefined : dir });
}

export function nothingFound(
  message: string,
  help = "Name a .claude/ folder, a plugin or a folder of agent files, or start afresh with `agentcc init`.",
): Failure {
  return new Failure(diagnostic("nothing-found", message, {}, help));
}
