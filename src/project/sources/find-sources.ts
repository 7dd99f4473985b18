import { resolve } from "node:path";
import { hideCredentials } from "../../diagnostics/credentials.js";
import { type Diagnostic, diagnostic, Failure, hasErrors } from "../../diagnostics/diagnostic.js";
import { attempt, type Result } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { childOf, isWithin } from "../../fs/paths.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { Workspace } from "../../fs/workspace.js";
import type { Config } from "../config.js";
import type { SourceFolder } from "../find-definitions.js";
import { EMPTY_LOCK, LOCK_FILE, type Lock, type Pin, parseLock, pinKey } from "../lockfile.js";
import type { GitAddress } from "./address.js";
import { type NamedSource, nameSources, type SourceFlags } from "./named.js";
import { type LocatedSource, readSource } from "./read-source.js";
import type { Remote } from "./remote.js";

export interface SourceOptions extends SourceFlags {
  /** Skips git sources that have no pin or cannot be fetched. `update` uses it to load the project as it was. */
  pinnedOnly?: boolean;
  /** Takes the place of the project's own. */
  lock?: Lock;
  lockFile?: string;
}

export interface FoundSources {
  /** In the order in which they are searched. */
  folders: SourceFolder[];
  /** The lock that they were found by. */
  lock: Lock;
  /** What the lock should say of them. */
  pins: Pin[];
}

export function readLock(disk: Disk, file = LOCK_FILE): Lock {
  const source = disk.find(file);
  return source ? parseLock(source) : EMPTY_LOCK;
}

/** Finds the project's sources, and fetches those that the cache lacks. The value is undefined when a fetch fails. */
export async function findSources(
  workspace: Workspace,
  config: Config,
  configFile: SourceFile,
  options: SourceOptions,
): Promise<Result<FoundSources | undefined>> {
  const { disk } = workspace;
  const { value: lock, diagnostics } = attempt(() => options.lock ?? readLock(disk));
  if (!lock) return { value: undefined, diagnostics };
  const locked = new Map(lock.sources.map((pin) => [pinKey(pin), pin]));
  const pins = new Map<string, Pin>();
  const located: LocatedSource[] = [];

  const fetch = async (address: GitAddress): Promise<string> => {
    const key = pinKey(address);
    const { fetchSource } = await import("./store.js");
    const remote: Remote = { ...address, project: disk.root };
    const { commit, dir, fresh } = await fetchSource(
      remote,
      disk.absolute(options.lockFile ?? LOCK_FILE),
      (pins.get(key) ?? locked.get(key))?.commit,
    );
    pins.set(key, { url: address.url, ref: address.ref, commit });
    const checkout = disk.relative(dir);
    // Checking the last run's snapshot may have looked at the copy that was just replaced.
    if (fresh) disk.forget((file) => file.startsWith(checkout));
    return checkout;
  };
  // One at a time, since git may ask for a password.
  for (const source of nameSources(config, configFile, options)) {
    const { address, name, place } = source;
    if (options.pinnedOnly && address.kind === "git" && !locked.has(pinKey(address))) continue;
    try {
      const checkout = address.kind === "git" ? await fetch(address) : undefined;
      const top = address.kind === "git" && checkout ? subfolder(disk, checkout, address) : localFolder(disk, source);
      const earlier = located.find((other) => other.top === top);
      // `--source` may name one of the config's again, which must not switch off what the config says of it.
      if (earlier && (source.includeAll || source.plugins)) earlier.named = source;
      if (!earlier)
        located.push({ named: source, name: name ?? (address.kind === "git" ? pinKey(address) : top), top, checkout });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (options.pinnedOnly) continue;
      for (const { code, message, help } of error.diagnostics)
        diagnostics.push(diagnostic(code, message, place(code === "unknown-ref" ? "ref" : undefined), help));
    }
  }
  const folders: SourceFolder[] = [];
  for (const source of located) {
    const read = await readSource(workspace, source);
    if (options.pinnedOnly && hasErrors(read.diagnostics)) continue;
    folders.push(...read.value);
    diagnostics.push(...read.diagnostics);
  }
  diagnostics.push(...folders.flatMap((folder) => checkPackSources(disk, folder, located)));
  if (hasErrors(diagnostics)) return { value: undefined, diagnostics };

  // Keep the pin of the config's agentsSource while `--agent-source` replaces it.
  for (const { address } of nameSources(config, configFile, {})) {
    const pin = address.kind === "git" ? locked.get(pinKey(address)) : undefined;
    if (pin && !pins.has(pinKey(pin))) pins.set(pinKey(pin), pin);
  }
  return { value: { folders, lock, pins: [...pins.values()] }, diagnostics };
}

function localFolder(disk: Disk, { text, address }: NamedSource): string {
  if (address.kind === "invalid") {
    // What is not a URL has no known place for its password.
    const shown = hideCredentials(text).replace(/^[^/@]*:[^/@]*@/, "");
    throw new Failure(diagnostic("invalid-source", `the source "${shown}" ${address.problem}`, {}, address.help));
  }
  const top = disk.relative(address.kind === "local" ? address.path : text);
  if (disk.isFolder(top)) return top;
  const help = /^\w[\w.-]*\/[\w.-]+(?:#.*)?$/.test(text)
    ? `Check the path. If it is a repository on GitHub, write github:${text}.`
    : "Check the path. One in the config is relative to the project's folder.";
  throw new Failure(diagnostic("source-unreachable", `the source ${text} is not a folder`, {}, help));
}

function subfolder(disk: Disk, checkout: string, { subdir, url }: GitAddress): string {
  const top = disk.relative(childOf(checkout, subdir ?? "."));
  if (!isWithin(disk.real(checkout), disk.real(top))) {
    const message = `${subdir} is a link that leads out of the repository of ${url}`;
    throw new Failure(diagnostic("link-escapes", message, {}, "Name a folder that the repository holds."));
  }
  if (disk.isFolder(top)) return top;
  const help = "Check the path. If the folder is newer than the pinned commit, run `agentcc update`.";
  throw new Failure(diagnostic("source-unreachable", `the repository of ${url} has no folder ${subdir}`, {}, help));
}

/** A pack's own sources are not followed, so what it takes from them is missing unless the project has them too. */
function checkPackSources(disk: Disk, { pack, top }: SourceFolder, located: LocatedSource[]): Diagnostic[] {
  return (pack ? nameSources(pack.config, pack.configFile, {}) : []).flatMap(({ address, text, place }) => {
    const isPresent = located.some(({ named, top: other }) =>
      address.kind === "git"
        ? named.address.kind === "git" && named.address.url === address.url
        : address.kind === "local" && disk.absolute(other) === resolve(disk.absolute(top), address.path),
    );
    const message = `${pack?.name} has the source ${hideCredentials(text)}, which this project lacks`;
    const help = "The sources of a source are not followed. Add it to this project's `sources`.";
    return isPresent ? [] : diagnostic("source-incomplete", message, place(), help);
  });
}
