import { basename } from "node:path";
import { MARKETPLACE_MANIFEST } from "../../clients/claude/plugin/facts.js";
import { compare } from "../../diagnostics/compare.js";
import type { Place } from "../../diagnostics/diagnostic.js";
import { type Artifact, textArtifact } from "../../output/artifact.js";
import type { Project } from "../../project/load.js";
import { placesIn } from "../../syntax/frontmatter.js";
import { formatJson } from "../../syntax/json.js";
import type { Existing, Listing } from "./existing.js";
import { kebabCase } from "./names.js";
import { type Marketplace, marketplaceReadme } from "./readme.js";

/** Users know a marketplace by its name, so once built it keeps it, whatever the project or its folder is called. */
export function describeMarketplace(
  { config, configFile, disk }: Project,
  existing: Existing,
): Marketplace & { place(): Place } {
  const name = config.plugin?.marketplace ?? existing.name ?? kebabCase(config.name ?? basename(disk.root));
  const key = config.plugin?.marketplace === undefined ? ["name"] : ["plugin", "marketplace"];
  return {
    name,
    description: config.description?.trim() || `The plugins of ${name}`,
    owner: config.author?.trim() || name,
    repository: config.plugin?.repository,
    place: () => ((config.plugin?.marketplace ?? config.name) === undefined ? {} : placesIn(configFile)(key)),
  };
}

/** The files of the marketplace itself. */
export function marketplaceFiles(marketplace: Marketplace, listings: Listing[], origin: string): Artifact[] {
  const plugins = listings.toSorted((a, b) => compare(a.name, b.name));
  const trusted = plugins
    .flatMap(({ dependencies = [] }) => dependencies)
    .flatMap((entry) => (typeof entry === "string" ? [] : (entry.marketplace ?? [])))
    .filter((name) => name !== marketplace.name);
  const manifest = {
    name: marketplace.name,
    description: marketplace.description,
    owner: { name: marketplace.owner },
    allowCrossMarketplaceDependenciesOn: trusted.length > 0 ? [...new Set(trusted)].sort(compare) : undefined,
    plugins: plugins.map(({ name, version, description }) => ({
      name,
      source: `./plugins/${name}`,
      version,
      description,
    })),
  };
  return [
    textArtifact(MARKETPLACE_MANIFEST, formatJson(manifest), origin),
    textArtifact("README.md", marketplaceReadme(marketplace, plugins), origin),
    textArtifact("plugins/.gitattributes", "# A script with converted line ends would not run.\n* -text\n", origin),
  ];
}
