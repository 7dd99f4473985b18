import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import { hasErrors, type Place } from "../../diagnostics/diagnostic.js";
import { Collector } from "../../diagnostics/result.js";
import type { Workspace } from "../../fs/workspace.js";
import { type Artifact, textArtifact } from "../../output/artifact.js";
import type { JobBuild } from "../../pipeline/job.js";
import { rulesOf } from "../../project/config.js";
import { sourceFoldersOf } from "../../project/find-definitions.js";
import { openProject } from "../../project/load.js";
import { mergedLock, usedPluginSkills } from "../../project/wanted-lock.js";
import { placesIn } from "../../syntax/frontmatter.js";
import { archive, archivePath, pluginOf } from "./archive.js";
import { type Assembly, assemblePlugin } from "./assemble.js";
import { chooseBundles } from "./bundles.js";
import { shippedCases } from "./cases.js";
import { checkForeign, checkMisnamedSources, checkStrays, readExisting } from "./existing.js";
import { licenceFinder } from "./licences.js";
import { describeMarketplace, marketplaceFiles } from "./marketplace.js";
import { checkMarketplaceName, checkPluginNames, kebabCase } from "./names.js";
import type { PluginOptions, Selection } from "./options.js";
import { artifactIn } from "./plugin-file.js";
import { withoutPrivateFiles } from "./publishable.js";
import { checkSettings } from "./settings.js";
import { formatReleases, nextVersion, VERSIONS_FILE } from "./versions.js";

/** The files of the chosen plugins, and of the marketplace that holds them and any built before. */
export async function buildPlugins(
  workspace: Workspace,
  dir: string,
  selection: Selection,
  { zip, force }: PluginOptions,
): Promise<JobBuild> {
  const project = await openProject(workspace);
  const { config, configFile, disk } = project;
  const existing = readExisting(disk, dir);
  const { releases } = existing;
  const marketplace = describeMarketplace(project, existing);
  const projectName = kebabCase(config.name ?? marketplace.name);
  const publishable = withoutPrivateFiles(project, chooseBundles(project, projectName, selection));
  const { bundles, notes } = publishable;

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
  const found = new Collector();
  const { diagnostics } = found;
  found.add(project.diagnostics, publishable.diagnostics, problems, force ? [] : checkForeign(dir, existing));
  const base = {
    diagnostics,
    notes,
    rules: rulesOf(config),
    sourceFolders: [...sourceFoldersOf(project), CLAUDE_FOLDER],
  };
  if (hasErrors(problems)) return { ...base, files: [] };

  const pinned = config.plugin?.version;
  const place = (): Place => placesIn(configFile)(["plugin", "version"]);
  const pin = pinned === undefined ? undefined : { version: pinned, place };
  const assembly: Assembly = {
    project,
    marketplace,
    licencesOf: licenceFinder(project),
    versionOf: ({ name }, hash) => nextVersion(name, hash, releases.get(name), pin),
  };
  const files: Artifact[] = [];
  const keptArchives = new Set<string>();
  for (const bundle of bundles) {
    const { name, from } = bundle;
    const cases = found.take(shippedCases(project, bundle));
    notes.push(...cases.notes);
    const { manifest, hash, files: contents } = found.take(assemblePlugin(bundle, assembly, cases.files));
    const { version } = manifest;
    const last = releases.get(name);
    releases.set(name, { version, hash, from, all: all ?? (last?.from === from ? last.all : undefined) });
    listings.set(name, manifest);

    const wanted = new Map(
      contents.map((file) => artifactIn(`plugins/${name}`, file)).map((file) => [file.path, file]),
    );
    files.push(...wanted.values());
    found.add(checkStrays(workspace, dir, `plugins/${name}`, (path) => wanted.has(path) || existing.owns(path)));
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
  const mayPrune = (path: string): boolean => {
    const plugin = pluginOf(path);
    if (plugin === undefined) return paths.has(path);
    return built.has(plugin) ? !keptArchives.has(path) : !listings.has(plugin);
  };
  found.add(checkMisnamedSources(project, dir, (path) => mayPrune(path) && !paths.has(path)));
  const borrowed = bundles.flatMap(({ resolution }) => usedPluginSkills(project, resolution));
  return { ...base, files, mayPrune, partial: true, locks: mergedLock(project, borrowed) };
}
