import type { SourceFolder } from "./find-definitions.js";

// What a package takes from the root of its monorepo while it is loaded.

import { posix } from "node:path";
import type { Result } from "../diagnostics/result.js";
import { attempt, Collector } from "../diagnostics/result.js";
import type { SourceFile } from "../fs/source-file.js";
import type { Workspace } from "../fs/workspace.js";
import type { Layer } from "../kinds/definition.js";
import { SOURCES } from "../kinds/layer.js";
import type { Config } from "./config.js";
import { rulesOf } from "./config.js";
import type { Lock, Pin } from "./lockfile.js";
import { LOCK_FILE, pinKey } from "./lockfile.js";
import type { Root } from "./packages.js";
import { parseAddress } from "./sources/address.js";
import type { FoundSources, SourceOptions } from "./sources/find-sources.js";
import { findSources, readLock } from "./sources/find-sources.js";

/** The root's own `.claude-src/`, as its packages see it. */
export const ROOT_LAYER: Layer = { kind: "source", name: "root" };

export interface Layers extends FoundSources {
  /** The root's, for a package. */
  lockFile: string;
}

/** A package's config, over the keys that it inherits. Sources are left as written, since `edit` saves that list. */
export function inheritConfig(config: Config, root: Root | undefined): Config {
  if (!root) return config;
  const { vars, clients } = root.config;
  return {
    clients,
    ...config,
    vars: { ...vars, ...config.vars },
    diagnostics: { ...rulesOf(root.config), ...rulesOf(config) },
  };
}

/**
 * A project's sources. For a package, its own come first, then the root, then the root's sources. `fetched` are the pins
 * that this run has made already, so that all packages get one commit of a source.
 */
export async function findLayers(
  workspace: Workspace,
  { config, configFile, root }: { config: Config; configFile: SourceFile; root: Root | undefined },
  options: SourceOptions,
  fetched: Pin[] = [],
): Promise<Result<Layers | undefined>> {
  const found = new Collector();
  if (!root) {
    const own = found.take(await findSources(workspace, config, configFile, options));
    return found.result(own && { ...own, lockFile: LOCK_FILE });
  }
  const lockFile = `${root.dir}/${LOCK_FILE}`;
  const lock = found.take(attempt(() => readLock(workspace.disk, lockFile)));
  if (!lock) return found.result(undefined);
  const withPins = (pins: Pin[]): Lock => ({ ...lock, sources: [...lock.sources, ...fetched, ...pins] });
  const own = found.take(
    await findSources(workspace, config, configFile, { ...options, lockFile, lock: withPins([]) }),
  );
  if (!own) return found.result(undefined);
  const { value: above, diagnostics } = await findSources(workspace, sourcesFrom(root), root.configFile, {
    pinnedOnly: options.pinnedOnly,
    lockFile,
    lock: withPins(own.pins),
  });
  // The root reports the warnings of its own sources.
  if (!above) return { value: undefined, diagnostics };
  const top = `${root.dir}/${SOURCES}`;
  const folders = [
    ...own.folders,
    { layer: ROOT_LAYER, sourceName: ROOT_LAYER.name, dir: top, top },
    ...above.folders.map(forPackage),
  ];
  return found.result({
    folders: folders.filter(({ dir }, index) => folders.findIndex((other) => other.dir === dir) === index),
    pins: [...new Map([...own.pins, ...above.pins].map((pin) => [pinKey(pin), pin])).values()],
    lock,
    lockFile,
  });
}

/** What the root includes of a source is not included again. */
function forPackage(folder: SourceFolder): SourceFolder {
  return { ...folder, pack: folder.pack && { ...folder.pack, onlyVars: true }, withInstructions: false };
}

/** The root's sources, with folders from the package. */
function sourcesFrom({ dir, config: { sources, source, agentsSource } }: Root): Config {
  const move = (text: string): string =>
    parseAddress(text).kind === "local" && !/^(?:[/~]|[A-Za-z]:)/.test(text) ? posix.join(dir, text) : text;
  return {
    source: source && move(source),
    agentsSource: agentsSource && move(agentsSource),
    sources: sources?.map((entry) => (typeof entry === "string" ? move(entry) : { ...entry, url: move(entry.url) })),
  };
}
