// Where a source keeps what agentcc reads.

import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import { MARKETPLACE_MANIFEST, PLUGIN_MANIFEST } from "../../clients/claude/plugin/facts.js";
import type { Disk } from "../../fs/disk.js";
import { childOf } from "../../fs/paths.js";
import { listTree } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { isIgnored, SOURCES } from "../../kinds/layer.js";
import { SERVER_FILES } from "../../kinds/mcp/server.js";
import { DEFINITION_FOLDERS } from "../../kinds/registry.js";
import { HOOKS_FILE } from "../../kinds/script/layer-scripts.js";

/** The repository of the agents-inc CLI, as of August 2026. */
const AGENTS_INC = "packages/cli/src";
const SETTINGS_FILES = ["settings.json", "settings.yaml", "settings.yml"];
/** What a folder must hold to be more than a program's folder of that name. */
const EVIDENCE = {
  agents: /\.md(?:\.liquid)?$|agent\.ya?ml$/,
  skills: /\.md(?:\.liquid)?$/,
  commands: /\.md(?:\.liquid)?$/,
  rules: /\.md(?:\.liquid)?$/,
  "output-styles": /\.md(?:\.liquid)?$/,
  stacks: /stack\.ya?ml$/,
  settings: /\.(?:json|ya?ml)$/,
  "agents/_templates": /\.liquid$/,
  templates: /\.liquid$/,
};

export type Layout = { type: "folder"; dir: string } | { type: "marketplace" };

/** How the source at `top` is laid out. Undefined when it holds nothing. `whole` is set under `include: all`. */
export function findLayout(workspace: Workspace, top: string, whole: boolean): Layout | undefined {
  const { disk } = workspace;
  const at = (path: string): string => childOf(top, path);
  const folder = (dir: string | undefined): Layout | undefined => (dir === undefined ? dir : { type: "folder", dir });
  const usual = usualFolder(disk, top);
  const isProject = disk.isFolder(at(SOURCES));
  if (usual === at(SOURCES)) return folder(usual);

  const isMarketplace = disk.stat(at(MARKETPLACE_MANIFEST)) !== undefined;
  const isPlugin = disk.stat(at(PLUGIN_MANIFEST)) !== undefined;
  if (isMarketplace && whole && !isProject) return { type: "marketplace" };
  const others = [
    ...(disk.isFolder(at(`${AGENTS_INC}/agents`)) ? [at(AGENTS_INC)] : []).filter((dir) =>
      holdsSources(workspace, dir),
    ),
    // The .claude/ of an agentcc project is its output.
    ...(isProject ? [at(SOURCES)].filter(() => whole) : [at(CLAUDE_FOLDER)].filter((dir) => disk.isFolder(dir))),
  ];
  if (!isMarketplace && others.length === 0 && (!isPlugin || usual === top)) return folder(usual);
  // A program may have a src/commands/ or a templates/ of its own, beside any of those.
  const real = [top, at("src")].find((dir) => holdsSources(workspace, dir));
  if (real !== undefined || isPlugin) return folder(real ?? top);
  if (isMarketplace) return { type: "marketplace" };
  const [other] = others;
  const isEmpty = other === at(CLAUDE_FOLDER) && !holding(disk, [other], [...SET_UP, "CLAUDE.md"]);
  return folder(isEmpty ? usual : other);
}

const SET_UP = [...DEFINITION_FOLDERS, ...SETTINGS_FILES, ...SERVER_FILES, PLUGIN_MANIFEST];

/** Folders such as templates/ and hooks/ are weak evidence, since many programs have them. */
function usualFolder(disk: Disk, top: string): string | undefined {
  const candidates = [childOf(top, SOURCES), top, childOf(top, "src")];
  return (
    holding(disk, candidates, ["agents", "skills", "stacks", "commands"]) ??
    holding(disk, candidates, ["templates"]) ??
    holding(disk, candidates, SET_UP)
  );
}

function holding(disk: Disk, candidates: string[], parts: string[]): string | undefined {
  return candidates.find((dir) =>
    parts.some((part) => (part.includes(".") ? disk.stat(childOf(dir, part)) : disk.isFolder(childOf(dir, part)))),
  );
}

function holdsSources(workspace: Workspace, dir: string): boolean {
  return (
    holding(workspace.disk, [dir], [...SETTINGS_FILES, HOOKS_FILE, "config/stacks.yaml"]) !== undefined ||
    Object.entries(EVIDENCE).some(([part, pattern]) =>
      listTree(workspace, childOf(dir, part), { boundary: dir }).value.some(
        (path) => pattern.test(path) && !isIgnored(path),
      ),
    )
  );
}
