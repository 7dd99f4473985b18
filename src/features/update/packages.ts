// `update` in a monorepo: one lock, and so one comparison, for the root and all its packages.

import { posix } from "node:path";
import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import type { Output } from "../../clients/client.js";
import { Failure } from "../../diagnostics/diagnostic.js";
import { caught, orFail } from "../../diagnostics/result.js";
import { applyRules } from "../../diagnostics/rules.js";
import { NO_CACHE } from "../../fs/cache.js";
import type { Disk } from "../../fs/disk.js";
import { rebase, rebaseDiagnostic } from "../../fs/rebase.js";
import { type Build, build } from "../../pipeline/build.js";
import { type Config, rulesOf } from "../../project/config.js";
import { findConfig } from "../../project/find-config.js";
import { findCatalogue } from "../../project/find-definitions.js";
import { openProject, type Project } from "../../project/load.js";
import type { Locks } from "../../project/lockfile.js";
import { findPackages } from "../../project/packages.js";
import { findSources, type SourceOptions } from "../../project/sources/find-sources.js";
import { type NamedSource, nameSources } from "../../project/sources/named.js";
import { exactLock, joinLocks } from "../../project/wanted-lock.js";

function packagesOf(disk: Disk): string[] {
  const { config = {}, source } = findConfig({ disk, cache: NO_CACHE });
  return findPackages(disk, config, source).value;
}

/** The sources that a root's packages name. */
export function sourcesOfPackages(disk: Disk): NamedSource[] {
  return packagesOf(disk).flatMap((path) => {
    const { config = {}, source } = findConfig({ disk, cache: NO_CACHE }, path);
    return nameSources(config, source, {});
  });
}

/**
 * A project's build with those of its packages, as if it were one, and the lock that they need. The project in it has the
 * git sources of all, to look into them.
 */
export async function buildWithPackages(
  root: Project,
  options: SourceOptions,
): Promise<Build & { project: Project; locks: Locks }> {
  const { disk, configFile } = root;
  const own = build(root);
  const locks = [exactLock(root, own.resolution)];
  const all = { ...own, outputs: [...own.outputs], diagnostics: [...own.diagnostics] };
  const packages = findPackages(disk, root.config, configFile);
  all.diagnostics.push(...packages.diagnostics);
  for (const path of packages.value) {
    const inner = disk.at(path);
    const pins = locks.flatMap(({ after }) => after.sources);
    const project = await openProject({ disk: inner, cache: NO_CACHE }, options, { ...root, pins }).catch((error) => {
      throw new Failure(caught(error).diagnostics.map((entry) => rebaseDiagnostic(inner, disk, entry)));
    });
    const built = build(project, { root: own });
    locks.push(exactLock(project, built.resolution));
    all.outputs.push(...built.outputs.map((output) => fromRoot(output, inner, disk, path)));
    const diagnostics = applyRules(built.diagnostics, rulesOf(project.config));
    all.diagnostics.push(...diagnostics.map((entry) => rebaseDiagnostic(inner, disk, entry)));
  }
  const joined = joinLocks(locks) as Locks;
  if (packages.value.length === 0) return { ...all, project: root, locks: joined };

  const fetched: Config["sources"] = sourcesOfPackages(disk).flatMap(({ text, name, address }) =>
    address.kind === "git" ? { url: text, name, ref: address.ref } : [],
  );
  const more = orFail(
    await findSources(root, { sources: fetched }, configFile, { pinnedOnly: true, lock: joined.after }),
  );
  const sources = [...root.sources, ...more.folders.filter(({ top }) => !root.sources.some((one) => one.top === top))];
  const { value: catalogue } = findCatalogue(root, root.kinds, { ...root, sources });
  return {
    ...all,
    artifacts: all.outputs.flatMap(({ artifacts }) => artifacts),
    entries: all.outputs.flatMap(({ entries }) => entries),
    project: { ...root, sources, catalogue },
    locks: joined,
  };
}

/** A package's output, with its files from the root's `.claude/` and its sources from the root. */
function fromRoot({ kind, id, artifacts, entries }: Output, from: Disk, to: Disk, name: string): Output {
  const inRoot = (path: string): string => posix.join("..", name, CLAUDE_FOLDER, path);
  return {
    kind,
    id: `${name}: ${id}`,
    artifacts: artifacts.map((file) => ({ ...file, path: inRoot(file.path), origin: rebase(from, to, file.origin) })),
    entries: entries.map((entry) => ({ ...entry, file: inRoot(entry.file), origin: rebase(from, to, entry.origin) })),
  };
}
