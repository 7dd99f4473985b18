import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { childOf, splitPath } from "../fs/paths.js";
import type { SourceFile } from "../fs/source-file.js";
import { existsWithin, listTree } from "../fs/tree.js";
import type { Workspace } from "../fs/workspace.js";
import type { Markdown } from "../syntax/frontmatter.js";
import type { Layer } from "./definition.js";

export const SOURCES = ".claude-src";

/** A folder that holds a layer's agents/, skills/, commands/ and stacks/. */
export interface LayerFolder {
  layer: Layer;
  /** Relative to the project. */
  dir: string;
  /** For a source: its own folder, which may be the one above `dir`. */
  top?: string;
  /** Set when no link may leave this folder. */
  boundary?: string;
  /** For a plugin: the further hooks and servers that its manifest holds or points to. */
  declared?: Record<"hooks" | "mcpServers", DataPlace[]>;
  /** Set for a plugin: the files and folders that its manifest names in place of a kind's folder, by the kind's key. */
  pluginPaths?: Record<string, string[] | undefined>;
  /** One of those, while it is read. */
  at?: string;
  /** What a plugin's prompts put before the names of its agents, skills and commands. */
  pluginName?: string;
  /** Set for a source whose CLAUDE.md is wanted. */
  withInstructions?: boolean;
}

/** A JSON or YAML file, or one value in it. */
export interface DataPlace {
  source: SourceFile;
  above: string[];
}

/** Lists one of a layer's folders. */
export function listKindFolder(
  workspace: Workspace,
  { dir, boundary, at }: LayerFolder,
  name: string,
): { dir: string; files: string[]; diagnostics: Diagnostic[] } {
  if (at !== undefined && !workspace.disk.isFolder(at)) {
    const [above, file] = splitPath(at);
    const { value: exists, diagnostics } = existsWithin(workspace.disk, at, boundary);
    return { dir: above || ".", files: exists ? [file] : [], diagnostics };
  }
  const folder = at ?? childOf(dir, name);
  const { value: files, diagnostics } = listTree(workspace, folder, { boundary });
  return { dir: folder, files, diagnostics: [...diagnostics] };
}

/** Notes for people, and anything under a name that starts with `_` or `.`. */
export function isIgnored(path: string): boolean {
  return /(?:^|\/)(?:[_.]|(?:README|LICEN[SC]E|CHANGELOG|CONTRIBUTING|CLAUDE)\.md$)/.test(path);
}

/** A README or the like among agents: it has such a name, and nothing that looks like frontmatter. */
export function isNote({ fields, yaml, flaw }: Markdown, path: string): boolean {
  return fields !== undefined && !yaml && !flaw && isIgnored(path);
}

/** A file that was probably meant as a prompt, such as `qa.mdx`, `qa.md.j2` or `qa`, and is no backup of one. */
export function looksLikePrompt(path: string): boolean {
  const name = splitPath(path)[1];
  return (
    (/\.(?:md[cx]?|markdown|liquid)(?:\.\w+)*$/i.test(name) || /^[a-z][\w-]*$/.test(name)) &&
    !/\.(?:bak|orig|old|off|disabled)$/i.test(name)
  );
}
