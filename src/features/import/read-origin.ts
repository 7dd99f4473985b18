import { basename, join } from "node:path";
import { claudeClient } from "../../clients/claude/client.js";
import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import { MARKETPLACE_MANIFEST, PLUGIN_MANIFEST } from "../../clients/claude/plugin/facts.js";
import { isUserFolder } from "../../clients/claude/plugin/installed.js";
import { CLAUDE_PARTS, readRulesAndStyles } from "../../clients/claude/read.js";
import type { ClientFolder } from "../../clients/client-folder.js";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { childOf, isWithin } from "../../fs/paths.js";
import type { Workspace } from "../../fs/workspace.js";
import { type LayerFolder, SOURCES } from "../../kinds/layer.js";

/** Whether a path is in the project's own `.claude/`, where imported files become outputs. */
export function isInPlace(file: string): boolean {
  return file === CLAUDE_FOLDER || file.startsWith(`${CLAUDE_FOLDER}/`);
}

/** A folder to import. Its items include its rules and output styles. */
export interface Origin extends ClientFolder {
  /** No link may leave this folder. Undefined in the project's own `.claude/`. */
  boundary?: string;
  /** The folder of its .mcp.json. Undefined for one part of a `.claude/`, such as its agents/. */
  serversDir?: string;
}

/** What makes a `.claude/` worth importing, though it holds no prompt. */
const SETUP_PARTS = ["settings.json", "rules", "output-styles", "hooks"];

/** The folder to import: `from`, or the `.claude/` in it. Throws a Failure when it cannot be one. */
export function readOrigin(workspace: Workspace, from: string = CLAUDE_FOLDER): Origin {
  const { disk } = workspace;
  const [real, output] = [disk.real(from), disk.real(CLAUDE_FOLDER)];
  let dir = disk.relative(isWithin(output, real) ? join(CLAUDE_FOLDER, real.slice(output.length)) : real);
  const has = (path: string): boolean => disk.stat(childOf(dir, path)) !== undefined;
  const onlyServers = dir === CLAUDE_FOLDER && !disk.stat(dir) && disk.stat(".mcp.json");
  if (!disk.isFolder(dir) && !onlyServers)
    throw nothingFound(disk.stat(dir) ? `${dir} is not a folder` : `there is no folder ${dir}`);
  if (isWithin(disk.real(SOURCES), real)) throw nothingFound(`${dir} holds sources already`, "Run `agentcc compile`.");
  if (!has(PLUGIN_MANIFEST)) {
    const inClaudeFolder = (part: string): boolean => has(`${CLAUDE_FOLDER}/${part}`);
    const hasOwnParts = CLAUDE_PARTS.some(has);
    if ([...CLAUDE_PARTS, "CLAUDE.md"].some(inClaudeFolder)) dir = childOf(dir, CLAUDE_FOLDER);
    else if (has(MARKETPLACE_MANIFEST) && !hasOwnParts)
      throw nothingFound(`${dir} is a marketplace`, "Name the folder of one of its plugins.");
    else if (!hasOwnParts && !has("SKILL.md") && SETUP_PARTS.some(inClaudeFolder)) dir = childOf(dir, CLAUDE_FOLDER);
  }
  return readFolder(workspace, dir);
}

/** Reads a folder as it is named. Items for which `skip` is true are left out. */
export function readFolder(workspace: Workspace, dir: string, skip?: (file: string) => boolean): Origin {
  const { disk } = workspace;
  const parent = disk.relative(`${dir}/..`);
  const isClaudeFolder = basename(disk.absolute(dir)) === CLAUDE_FOLDER;
  // A link in someone else's folder must not bring a private file into the project. Its own project is no such place.
  const inOtherProject = isClaudeFolder && !isUserFolder(disk, dir) && !isWithin(disk.real(parent), disk.root);
  const boundary = isInPlace(dir) ? undefined : inOtherProject ? parent : dir;
  const folder = claudeClient.read(workspace, dir, { boundary, skip });
  const isSkill = !folder.plugin && folder.items.some(({ file }) => file === childOf(dir, "SKILL.md"));
  if (isSkill) return { ...folder, boundary };

  const { value, diagnostics } = readRulesAndStyles(workspace, folder, { boundary, skip });
  const taken = new Set(value.map(({ file }) => file));
  const isPart = !folder.plugin && basename(disk.absolute(parent)) === CLAUDE_FOLDER;
  return {
    ...folder,
    // In a folder of loose files, a rule with a `name` looks like an agent.
    items: [...folder.items.filter(({ file }) => folder.type !== "other" || !taken.has(file)), ...value],
    diagnostics: [...folder.diagnostics, ...diagnostics],
    boundary,
    serversDir: isClaudeFolder ? parent : isPart ? undefined : dir,
  };
}

/** A folder as the kinds read one. */
export function layerOf({ dir, boundary }: Origin): LayerFolder {
  return { layer: { kind: "source", name: dir }, dir, boundary };
}

export function nothingFound(
  message: string,
  help = "Name a .claude/ folder, a plugin or a folder of agent files, or start afresh with `agentcc init`.",
): Failure {
  return new Failure(diagnostic("nothing-found", message, {}, help));
}
