import { PLUGIN_MANIFEST } from "../../clients/claude/plugin/facts.js";
import { compare } from "../../diagnostics/compare.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { sha256 } from "../../fs/hash.js";
import type { Project } from "../../project/load.js";
import { formatJson } from "../../syntax/json.js";
import type { Bundle } from "./bundles.js";
import { compileComponents } from "./components.js";
import type { Listing } from "./existing.js";
import { type PluginFile, pluginFile } from "./plugin-file.js";
import { type Marketplace, pluginReadme } from "./readme.js";
import { dependenciesOf } from "./settings.js";

export interface Assembly {
  project: Project;
  marketplace: Marketplace;
  licencesOf(bundle: Bundle): PluginFile[];
  /** The version for content with this hash. */
  versionOf(bundle: Bundle, hash: string): string;
}

export interface Plugin {
  manifest: Listing & { version: string };
  hash: string;
  /** Sorted by path. */
  files: PluginFile[];
}

/** One whole plugin: its components, licences, README and manifest. */
export async function assemblePlugin(bundle: Bundle, assembly: Assembly, into: Diagnostic[]): Promise<Plugin> {
  const { project, marketplace } = assembly;
  const { name, from } = bundle;
  const origin = project.configFile.file;
  const components = await compileComponents(project, bundle, into);
  const dependencies = dependenciesOf(project, bundle, into);
  const description =
    bundle.description.trim() || (from === "project" ? `The agents and skills of ${name}` : `The ${from}`);
  const instructions = components.some(({ path }) => path.startsWith("hooks/"));
  const files = [
    ...components,
    ...assembly.licencesOf(bundle),
    pluginFile("README.md", pluginReadme(bundle, { description, dependencies, instructions }, marketplace), origin),
  ].sort((a, b) => compare(a.path, b.path));

  const { homepage, repository, license, keywords } = project.config.plugin ?? {};
  const fields = {
    description,
    author: { name: marketplace.owner },
    homepage,
    repository,
    license,
    keywords,
    dependencies: dependencies.length > 0 ? dependencies : undefined,
  };
  const hash = sha256(
    JSON.stringify([fields, files.map(({ path, bytes, executable }) => [path, sha256(bytes), executable])]),
  );
  const manifest = { name, version: assembly.versionOf(bundle, hash), ...fields };
  return { manifest, hash, files: [pluginFile(PLUGIN_MANIFEST, formatJson(manifest), origin), ...files] };
}
