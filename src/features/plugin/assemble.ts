import { PLUGIN_MANIFEST } from "../../clients/claude/plugin/facts.js";
import { compare } from "../../diagnostics/compare.js";
import { diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import { sha256 } from "../../fs/hash.js";
import { build } from "../../pipeline/build.js";
import type { Project } from "../../project/load.js";
import { formatJson } from "../../syntax/json.js";
import type { Bundle } from "./bundles.js";
import type { Listing } from "./existing.js";
import { type PluginFile, pluginFile } from "./plugin-file.js";
import { type Marketplace, pluginReadme } from "./readme.js";
import { dependenciesOf } from "./settings.js";

export interface Assembly {
  project: Project;
  marketplace: Marketplace;
  licencesOf(bundle: Bundle): PluginFile[];
  /** The version for content with this hash. */
  versionOf(bundle: Bundle, hash: string): Result<string>;
}

export interface BuiltPlugin {
  manifest: Listing & { version: string };
  hash: string;
  /** Sorted by path. */
  files: PluginFile[];
}

/** One whole plugin: its components, licences, README and manifest. */
export function assemblePlugin(bundle: Bundle, assembly: Assembly): Result<BuiltPlugin> {
  const found = new Collector();
  const { project, marketplace } = assembly;
  const { name, from } = bundle;
  const origin = project.configFile.file;
  const components = found.take(buildComponents(project, bundle));
  const dependencies = found.take(dependenciesOf(project, bundle));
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
  const manifest = { name, version: found.take(assembly.versionOf(bundle, hash)), ...fields };
  return found.result({ manifest, hash, files: [pluginFile(PLUGIN_MANIFEST, formatJson(manifest), origin), ...files] });
}

/** Its agents, skills, commands and instructions. */
function buildComponents(project: Project, { name, from, place, resolution }: Bundle): Result<PluginFile[]> {
  const { artifacts, diagnostics } = build(project, { scope: { type: "plugin", name }, resolution });
  if (artifacts.length === 0 && !hasErrors(diagnostics)) {
    const help = "Give it an agent, a skill or a command.";
    diagnostics.push(diagnostic("plugin-empty", `the ${from} has nothing to package`, place(), help));
  }
  return {
    value: artifacts.map(({ path, content, origin, mode }) => pluginFile(path, content(), origin, mode)),
    diagnostics,
  };
}
