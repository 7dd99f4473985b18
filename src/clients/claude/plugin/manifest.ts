import { posix } from "node:path";
import type { Result } from "../../../diagnostics/result.js";
import type { Disk } from "../../../fs/disk.js";
import { childOf } from "../../../fs/paths.js";
import { existsWithin } from "../../../fs/tree.js";
import type { DataPlace, LayerFolder } from "../../../kinds/layer.js";
import { HOOKS_FILE } from "../../../kinds/script/layer-scripts.js";
import { type Fields, isMapping } from "../../../syntax/fields.js";
import { type JsonFile, readJson } from "../../../syntax/json.js";
import { MARKETPLACE_MANIFEST, PLUGIN_MANIFEST } from "./facts.js";

/** A plugin's manifest, merged with its entry in the marketplace. */
export interface Plugin {
  dir: string;
  /** The prefix of its agents, skills and commands. */
  name: string;
  /** The fields of plugin.json, over those of the marketplace's entry. */
  fields: Fields;
  /** Where its skills are: each is a skill's own folder, or a folder of skills. */
  skillFolders: string[];
}

export function readPluginJson(disk: Disk, dir: string): Result<JsonFile | undefined> {
  return readJson(disk.find(childOf(dir, PLUGIN_MANIFEST)));
}

export function readMarketplaceJson(disk: Disk, dir: string): Result<JsonFile | undefined> {
  return readJson(disk.find(childOf(dir, MARKETPLACE_MANIFEST)));
}

/** The plugin in `dir`, as Claude Code understands it. `checkPlugin` reports errors in its manifest. */
export function readPlugin(disk: Disk, dir: string, defaultName: string, entry: Fields = {}): Plugin {
  const manifest = readPluginJson(disk, dir).value?.data ?? {};
  const fields = { ...entry, ...manifest };
  const standard = childOf(dir, "skills");
  const listed = pathsInPlugin(dir, [manifest.skills, entry.skills].flat());
  // Plugins that share the top of their marketplace would otherwise all have the same skills.
  const onlyListed = entry.skills !== undefined && [".", "./"].includes(String(entry.source ?? entry.relativeSource));
  const isOneSkill = listed.length === 0 && !disk.isFolder(standard) && disk.stat(childOf(dir, "SKILL.md"));
  return {
    dir,
    name: typeof fields.name === "string" ? fields.name : defaultName,
    fields,
    skillFolders: isOneSkill ? [dir] : [...new Set(onlyListed ? listed : [standard, ...listed])],
  };
}

/** The paths in a manifest's `agents`, `skills` or `commands`, the last of which may also map names to `{ source }`. */
export function manifestPaths(value: unknown): string[] {
  const entries = isMapping(value) ? Object.values(value).map((entry) => isMapping(entry) && entry.source) : [value];
  return entries.flat().filter((path) => typeof path === "string");
}

/** Those paths, relative to the project. The client refuses one that leaves the plugin, so it is left out. */
export function pathsInPlugin(dir: string, value: unknown): string[] {
  return manifestPaths(value)
    .filter((path) => !path.split(/[/\\]/).includes(".."))
    .map((path) => posix.join(dir, path).replace(/\/$/, ""));
}

/**
 * The hooks and servers that a manifest holds or points to, other than the files that are found by themselves. The
 * plugin's `entry` in its marketplace may have some too.
 */
export function declaredParts(
  disk: Disk,
  dir: string,
  entry?: DataPlace & { fields: Fields },
): LayerFolder["declared"] {
  const manifest = childOf(dir, PLUGIN_MANIFEST);
  const isInside = (file: string): boolean => existsWithin(disk, file, dir).value && !disk.isFolder(file);
  const fields = isInside(manifest) ? readPluginJson(disk, dir).value?.data : undefined;
  const holders = [...(fields ? [{ source: disk.open(manifest), above: [], fields }] : []), ...(entry ? [entry] : [])];
  if (holders.length === 0) return undefined;
  const places = (key: string, usual: string): DataPlace[] => {
    const files = new Set(
      pathsInPlugin(
        dir,
        holders.flatMap(({ fields }) => [fields[key]].flat()),
      ),
    );
    files.delete(posix.join(dir, usual));
    return [
      ...[...files].flatMap((file) =>
        file.endsWith(".json") && isInside(file) ? { source: disk.open(file), above: [] } : [],
      ),
      ...holders.flatMap(({ source, above, fields }) =>
        [fields[key]]
          .flat()
          .flatMap((item, index) =>
            isMapping(item)
              ? { source, above: [...above, key, ...(Array.isArray(fields[key]) ? [String(index)] : [])] }
              : [],
          ),
      ),
    ];
  };
  return { hooks: places("hooks", HOOKS_FILE), mcpServers: places("mcpServers", ".mcp.json") };
}
