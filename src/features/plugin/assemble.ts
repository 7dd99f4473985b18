import { PLUGIN_MANIFEST } from "../../clients/claude/plugin/facts.js";
import { checkLostSettings } from "../../clients/claude/plugin/lost-settings.js";
import type { Output } from "../../clients/client.js";
import { compare } from "../../diagnostics/compare.js";
import { type Diagnostic, diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import { sha256 } from "../../fs/hash.js";
import { dataOf, entriesByFile } from "../../output/entries/entry.js";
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

/** One whole plugin: its components, cases, licences, README and manifest. */
export function assemblePlugin(bundle: Bundle, assembly: Assembly, cases: PluginFile[]): Result<BuiltPlugin> {
  const found = new Collector();
  const { project, marketplace } = assembly;
  const { name, from } = bundle;
  const origin = project.configFile.file;
  const { components, outputs } = found.take(buildComponents(project, bundle));
  const dependencies = found.take(dependenciesOf(project, bundle));
  const description =
    bundle.description.trim() || (from === "project" ? `The agents and skills of ${name}` : `The ${from}`);
  const files = [
    ...components,
    ...cases,
    ...assembly.licencesOf(bundle),
    pluginFile("README.md", pluginReadme(bundle, { description, dependencies, outputs }, marketplace), origin),
  ].sort((a, b) => compare(a.path, b.path));
  found.add(checkPathsDiffer(files));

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

/** The files that the client loads. */
function buildComponents(
  project: Project,
  { name, from, place, resolution }: Bundle,
): Result<{ components: PluginFile[]; outputs: Output[] }> {
  const built = build(project, { scope: { type: "plugin", name }, resolution });
  const { artifacts, entries, outputs } = built;
  const components = [
    ...artifacts.map(({ path, content, origin, mode }) => pluginFile(path, content(), origin, mode)),
    // Nobody else writes in a plugin, so its entries make whole files.
    ...[...entriesByFile(entries)].map(([path, own]) =>
      pluginFile(path, formatJson(dataOf(own)), own[0]?.origin ?? path),
    ),
  ];
  // The emitters report the secrets that would be published. The others stay behind.
  const diagnostics = built.diagnostics.filter(({ code }) => code !== "literal-secret");
  diagnostics.push(...checkLostSettings(name, resolution));
  if (components.length === 0 && !hasErrors(diagnostics)) {
    const help = "Give it an agent, a skill, a command, a hook or an MCP server.";
    diagnostics.push(diagnostic("plugin-empty", `the ${from} has nothing to package`, place(), help));
  }
  return { value: { components, outputs }, diagnostics };
}

/** A script may have a name that the build gives to the instructions or a rule. `files` are sorted. */
function checkPathsDiffer(files: PluginFile[]): Diagnostic[] {
  return files.flatMap(({ path, origin }, index) => {
    const other = files[index - 1];
    if (other?.path !== path) return [];
    const message = `${other.origin} and ${origin} would both become ${path} in the plugin`;
    const file = origin.endsWith(`/${path}`) ? origin : other.origin;
    return diagnostic("plugin-file-taken", message, { file }, "Rename this file.");
  });
}
