import { checkMarketplace } from "../../clients/claude/plugin/check-marketplace.js";
import { MARKETPLACE_MANIFEST } from "../../clients/claude/plugin/facts.js";
import { readMarketplaceJson } from "../../clients/claude/plugin/manifest.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import { plural } from "../../diagnostics/terminal-text.js";
import { childOf } from "../../fs/paths.js";
import { existsWithin } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { mappingField, textField } from "../../syntax/fields.js";
import type { NamedSource } from "./named.js";
import type { PluginFolder } from "./plugin-layer.js";

/** The plugins that the marketplace at `top` holds in its own repository, or those that the config names, by name. */
export function marketplacePlugins(
  workspace: Workspace,
  top: string,
  named: NamedSource,
): Result<Map<string, PluginFolder>> {
  const { disk } = workspace;
  const found = new Collector();
  const file = childOf(top, MARKETPLACE_MANIFEST);
  const market = found.take(existsWithin(disk, file, top)) ? found.take(readMarketplaceJson(disk, top)) : undefined;
  if (!market) return found.result(new Map());
  const names = [market.data.plugins ?? []].flat().map((entry) => textField(mappingField(entry).name));
  // What else is wrong with it is for its owner's `validate`.
  const local = new Map(
    checkMarketplace(workspace, top).value.map(({ dir, entry: fields }): [string, PluginFolder] => {
      const name = textField(fields.name);
      const entry = { source: disk.open(file), above: ["plugins", String(names.indexOf(name))], fields };
      return [name, { dir, boundary: top, entry }];
    }),
  );
  const elsewhere = "Add the repository of such a plugin as a source of its own.";
  if (!named.plugins) {
    const others = names.filter((name) => !local.has(name));
    if (others.length > 0 && (named.includeAll || local.size === 0)) {
      const some = `${others.slice(0, 3).join(", ")}${others.length > 3 ? ", …" : ""}`;
      const message = `this marketplace only points to ${plural(others.length, "plugin")} (${some}), which agentcc does not fetch`;
      const help = `${elsewhere} List the others that you want under \`plugins\` here.`;
      found.add(diagnostic("source-incomplete", message, named.place(), help));
    }
    return found.result(local);
  }
  const chosen = named.plugins.flatMap((name, index) => {
    const plugin = local.get(name);
    if (plugin) return [[name, plugin] as const];
    const [message, help] = names.includes(name)
      ? [`the marketplace only points to the plugin "${name}", and does not hold it`, elsewhere]
      : [`the marketplace has no plugin "${name}"`, didYouMean(name, names, "Its marketplace.json lists them.")];
    found.add(diagnostic("invalid-source", message, named.place("plugins", index), help));
    return [];
  });
  return found.result(new Map(chosen));
}
