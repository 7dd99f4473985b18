import { basename } from "node:path";
import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import { MARKETPLACE_MANIFEST, PLUGIN_MANIFEST } from "../../clients/claude/plugin/facts.js";
import { isUserFolder } from "../../clients/claude/plugin/installed.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { LIMITS } from "../../fs/limits.js";
import { childOf, isWithin } from "../../fs/paths.js";
import { textSource } from "../../fs/source-file.js";
import { existsWithin } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { type LayerFolder, SOURCES } from "../../kinds/layer.js";
import { DEFINITION_FOLDERS } from "../../kinds/registry.js";
import { readConfig } from "../config.js";
import type { Pack, SourceFolder } from "../find-definitions.js";
import { findLayout } from "./layout.js";
import type { NamedSource } from "./named.js";
import { type PluginFolder, readPluginLayer } from "./plugin-layer.js";

/** A source that is on disk. */
export interface LocatedSource {
  named: NamedSource;
  name: string;
  top: string;
  checkout?: string;
}

/** The layers of a source: one, or one for each plugin of a marketplace. */
export async function readSource(workspace: Workspace, source: LocatedSource): Promise<Result<SourceFolder[]>> {
  const { disk } = workspace;
  const { named, name, top, checkout } = source;
  const found = new Collector();
  if (named.plugins && !disk.stat(childOf(top, MARKETPLACE_MANIFEST))) {
    const message = `the source ${name} is not a marketplace, so it has no \`plugins\``;
    found.add(diagnostic("invalid-source", message, named.place("plugins"), "Remove `plugins`."));
    return found.result([]);
  }
  const layout = named.plugins
    ? ({ type: "marketplace" } as const)
    : findLayout(workspace, top, named.includeAll === true);
  const dir = layout?.type === "folder" ? layout.dir : top;
  if (!layout && !disk.stat(childOf(top, "config/stacks.yaml"))) found.add(empty(source));
  const pack = named.includeAll ? found.take(readPack(disk, source, dir)) : undefined;
  const shared = { top, dir, boundary: top, checkout, sourceName: name, pack };
  const asPlugin = (plugin: PluginFolder): Partial<LayerFolder> => {
    const { value, diagnostics } = readPluginLayer(disk, plugin, pack !== undefined);
    if (pack) found.add(diagnostics);
    return value;
  };

  if (layout?.type === "marketplace") {
    const { marketplacePlugins } = await import("./marketplace.js");
    return found.result(
      [...found.take(marketplacePlugins(workspace, top, named))].map(([plugin, folder]) => ({
        ...shared,
        ...asPlugin(folder),
        dir: folder.dir,
        layer: { kind: "source", name: `${name}/${plugin}` },
      })),
    );
  }
  // Claude Code loads no CLAUDE.md of a plugin, so that one is for those who work on it.
  const rest = disk.stat(childOf(dir, PLUGIN_MANIFEST))
    ? asPlugin({ dir, boundary: top })
    : { withInstructions: pack !== undefined, ...found.take(besideClaudeFolder(disk, top, dir)) };
  return found.result([{ ...shared, ...rest, layer: { kind: "source", name } }]);
}

/** A `.claude/` has its servers beside it, and may link to the folders there. The user's own stands alone. */
function besideClaudeFolder(disk: Disk, top: string, dir: string): Result<Partial<LayerFolder>> {
  const parent = disk.relative(`${dir}/..`);
  const standsAlone = (): boolean => dir === top && (isUserFolder(disk, dir) || isWithin(disk.real(parent), disk.root));
  if (basename(disk.absolute(dir)) !== CLAUDE_FOLDER || standsAlone()) return { value: {}, diagnostics: [] };
  const file = childOf(parent, ".mcp.json");
  const { value: exists, diagnostics } = existsWithin(disk, file, parent);
  const mcpServers = exists ? [{ source: disk.open(file), above: [] }] : [];
  return { value: { boundary: parent, declared: { hooks: [], mcpServers } }, diagnostics };
}

function readPack(disk: Disk, { named, name, top }: LocatedSource, dir: string): Result<Pack> {
  const found = new Collector();
  const file = (basename(disk.absolute(dir)) === SOURCES ? ["config.yaml", "config.yml"] : [])
    .map((one) => childOf(dir, one))
    .find((one) => found.take(existsWithin(disk, one, top)));
  const configFile = file ? disk.open(file, LIMITS.configBytes) : textSource(childOf(dir, "config.yaml"), "");
  const { config, diagnostics } = file ? readConfig(configFile) : { config: {}, diagnostics: [] };
  // Its warnings are for its author.
  if (!config) found.add(diagnostics);
  return found.result({ name, config: config ?? {}, configFile, place: () => named.place("include") });
}

function empty({ name, named }: LocatedSource): Diagnostic {
  const help = `A source is a plugin or a marketplace, or keeps ${DEFINITION_FOLDERS.join("/, ")}/ or templates/ at its top, in src/, in .claude-src/ or in .claude/.`;
  return diagnostic("empty-source", `the source ${name} holds nothing that agentcc reads`, named.place(), help);
}
