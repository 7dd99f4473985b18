import { type Diagnostic, hasErrors, type Place } from "../../diagnostics/diagnostic.js";
import type { Workspace } from "../../fs/workspace.js";
import { type Artifact, textArtifact } from "../../output/artifact.js";
import type { Build } from "../../pipeline/job.js";
import { DEFAULT_OUTPUT } from "../../pipeline/prompt-options.js";
import { loadProject } from "../../project/load.js";
import { mergedLock, usedPluginSkills } from "../../project/wanted-lock.js";
import { placesIn } from "../../syntax/frontmatter.js";
import { archive, archivePath, pluginOf } from "./archive.js";
import { type Assembly, assemblePlugin } from "./assemble.js";
import { chooseBundles } from "./bundles.js";
import { checkForeign, checkStrays, readExisting } from "./existing.js";
import { licenceFinder } from "./licences.js";
import { describeMarketplace, marketplaceFiles } from "./marketplace.js";
import { checkMarketplaceName, checkPluginNames, kebabCase } from "./names.js";
import type { PluginOptions, Selection } from "./options.js";
import { artifactIn } from "./plugin-file.js";
import { checkSettings } from "./settings.js";
import { formatReleases, nextVersion, VERSIONS_FILE } from "./versions.js";

/** The files of the chosen plugins, and of the marketplace that holds them and any built before. */
export async function buildPlugins(
  workspace: Workspace,
  dir: string,
  selection: Selection,
  { zip, force }: PluginOptions,
): Promise<Build> {
  const project = await loadProject(workspace);
  const { config, configFile, disk } = project;
  const existing = readExisting(disk, dir);
  const { releases } = existing;
  const marketplace = describeMarketplace(project, existing);
  const projectName = kebabCase(config.name ?? marketplace.name);
  const bundles = chooseBundles(project, projectName, selection);

  const all = selection.kind === "all" ? projectName : undefined;
  const dropped = [...releases].flatMap(([name, release]) => (all !== undefined && release.all === all ? name : []));
  const listings = new Map(existing.plugins);
  for (const name of dropped) listings.delete(name);
  const others = [...releases].filter(([name, { from }]) => from !== "" && listings.has(name));
  const problems = [
    ...checkSettings(project),
    ...checkMarketplaceName(marketplace.name, marketplace.place),
    ...checkPluginNames(bundles, new Map(others.map(([name, { from }]) => [name, from]))),
  ];
  const diagnostics: Diagnostic[] = [
    ...project.diagnostics,
    ...problems,
    ...(force ? [] : checkForeign(dir, existing)),
  ];
  const base = { diagnostics, rules: config.rules, sourceFolders: [...project.sourceFolders, DEFAULT_OUTPUT] };
  if (hasErrors(problems)) return { ...base, files: [] };

  const pinned = config.plugin?.version;
  const place = (): Place => placesIn(configFile)(["plugin", "version"]);
  const pin = pinned === undefined ? undefined : { version: pinned, place };
  const assembly: Assembly = {
    project,
    marketplace,
    licencesOf: licenceFinder(project),
    versionOf: ({ name }, hash) => nextVersion(name, hash, releases.get(name), pin, diagnostics),
  };
  const files: Artifact[] = [];
  const keptArchives = new Set<string>();
  for (const bundle of bundles) {
    const { name, from } = bundle;
    const { manifest, hash, files: contents } = await assemblePlugin(bundle, assembly, diagnostics);
    const { version } = manifest;
    const last = releases.get(name);
    releases.set(name, { version, hash, from, all: all ?? (last?.from === from ? last.all : undefined) });
    listings.set(name, manifest);

    const wanted = new Map(
      contents.map((file) => artifactIn(`plugins/${name}`, file)).map((file) => [file.path, file]),
    );
    files.push(...wanted.values());
    diagnostics.push(
      ...checkStrays(workspace, dir, `plugins/${name}`, (path) => wanted.has(path) || existing.owns(path)),
    );
    if (zip) files.push(archive(archivePath(name, version), contents, configFile.file));
    else keptArchives.add(archivePath(name, version));
  }

  // A README that the repository has of its own stays.
  const ownReadme = disk.stat(`${dir}/README.md`) !== undefined && !existing.owns("README.md");
  const shared = marketplaceFiles(marketplace, [...listings.values()], configFile.file);
  files.push(
    ...shared.filter(({ path }) => !(ownReadme && path === "README.md")),
    textArtifact(VERSIONS_FILE, formatReleases(releases), configFile.file),
  );
  const paths = new Set(files.map(({ path }) => path));
  const built = new Set(bundles.map(({ name }) => name));
  const covers = (path: string): boolean => {
    const plugin = pluginOf(path);
    if (plugin === undefined) return paths.has(path);
    return built.has(plugin) ? !keptArchives.has(path) : !listings.has(plugin);
  };
  const borrowed = bundles.flatMap(({ resolution }) => usedPluginSkills(project, resolution));
  return { ...base, files, covers, locks: mergedLock(project, borrowed) };
}
