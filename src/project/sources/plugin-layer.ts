import { PLUGIN_MANIFEST } from "../../clients/claude/plugin/facts.js";
import { declaredParts, pathsInPlugin, readPlugin, readPluginJson } from "../../clients/claude/plugin/manifest.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { childOf } from "../../fs/paths.js";
import { existsWithin } from "../../fs/tree.js";
import type { DataPlace, LayerFolder } from "../../kinds/layer.js";
import { folderOfKind, keyOfKind } from "../../kinds/registry.js";
import { type Fields, isMapping } from "../../syntax/fields.js";

export interface PluginFolder {
  dir: string;
  boundary: string;
  /** What its marketplace says of it. */
  entry?: DataPlace & { fields: Fields };
}

/** Where a plugin keeps its parts. The diagnostics name those that cannot be read, and matter if all are wanted. */
export function readPluginLayer(
  disk: Disk,
  { dir, boundary, entry }: PluginFolder,
  isWhole: boolean,
): Result<Pick<LayerFolder, "declared" | "pluginPaths" | "pluginName">> {
  const found = new Collector();
  const manifest = childOf(dir, PLUGIN_MANIFEST);
  found.take(existsWithin(disk, manifest, boundary));
  if (found.diagnostics.length > 0) return found.result({});
  const own = found.take(readPluginJson(disk, dir));
  const { name, fields, skillFolders } = readPlugin(disk, dir, "", entry?.fields);
  const leftOut = (key: string, what: string): void => {
    const file = entry?.source.file ?? manifest;
    const place = own?.data[key] === undefined ? { file } : own.placeOf([key], "key");
    const help = "If you need it, install this plugin in Claude Code instead.";
    found.add({ ...diagnostic("source-incomplete", what, place, help), subject: key });
  };

  // Paths in the manifest replace the usual folder, except for skills, where they add to it.
  const pluginPaths: NonNullable<LayerFolder["pluginPaths"]> = { skills: skillFolders };
  for (const key of ["agents", "commands", "outputStyles"])
    if (fields[key] !== undefined) pluginPaths[key] = pathsInPlugin(dir, fields[key]);
  for (const [key, paths = []] of Object.entries(pluginPaths))
    for (const path of paths.filter((one) => !disk.stat(one) && one !== childOf(dir, "skills")))
      leftOut(key, `\`${key}\` names ${path.slice(dir.length + 1)}, which the plugin lacks`);
  // What the client passes over can still be asked for by its id.
  for (const kind of isWhole ? [] : (["agent", "command", "output-style"] as const))
    pluginPaths[keyOfKind(kind)]?.push(childOf(dir, folderOfKind(kind)));
  if (isMapping(fields.commands) && Object.values(fields.commands).some((one) => isMapping(one) && !one.source))
    leftOut("commands", "a command whose text is in the manifest is left out");
  if (fields.lspServers !== undefined || disk.stat(childOf(dir, ".lsp.json")))
    leftOut(
      "lspServers",
      `the language servers of ${name || "this plugin"} are left out, since only a plugin can have them`,
    );
  return found.result({ declared: declaredParts(disk, dir, entry), pluginPaths, pluginName: name });
}
