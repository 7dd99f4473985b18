import { PLUGIN_MANIFEST } from "../../clients/claude/plugin/facts.js";
import { declaredParts } from "../../clients/claude/plugin/manifest.js";
import { hideCredentials } from "../../diagnostics/credentials.js";
import { type Diagnostic, diagnostic, Failure, hasErrors } from "../../diagnostics/diagnostic.js";
import { attempt, type Result } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { childOf, isWithin } from "../../fs/paths.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { Workspace } from "../../fs/workspace.js";
import { SERVER_FILES } from "../../kinds/mcp/server.js";
import { DEFINITION_FOLDERS } from "../../kinds/registry.js";
import type { Config } from "../config.js";
import type { SourceFolder } from "../find-definitions.js";
import { EMPTY_LOCK, LOCK_FILE, type Lock, type Pin, parseLock, pinKey } from "../lockfile.js";
import type { GitAddress } from "./address.js";
import { type NamedSource, nameSources, type SourceFlags } from "./named.js";
import type { Remote } from "./remote.js";

export interface SourceOptions extends SourceFlags {
  /** Skips git sources that have no pin or cannot be fetched. `update` uses it to load the project as it was. */
  pinnedOnly?: boolean;
  /** Takes the place of the project's own. */
  lock?: Lock;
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
  { disk }: Workspace,
  config: Config,
  configFile: SourceFile,
  options: SourceOptions,
): Promise<Result<FoundSources | undefined>> {
  const { value: lock, diagnostics } = attempt(() => options.lock ?? readLock(disk));
  if (!lock) return { value: undefined, diagnostics };
  const locked = new Map(lock.sources.map((pin) => [pinKey(pin), pin]));
  const pins = new Map<string, Pin>();
  const folders: SourceFolder[] = [];

  const fetch = async (address: GitAddress): Promise<string> => {
    const key = pinKey(address);
    const { fetchSource } = await import("./store.js");
    const remote: Remote = { ...address, project: disk.root };
    const { commit, dir, fresh } = await fetchSource(remote, (pins.get(key) ?? locked.get(key))?.commit);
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
      if (folders.some((folder) => folder.top === top)) continue;
      const layer = { kind: "source", name: name ?? (address.kind === "git" ? pinKey(address) : top) } as const;
      const dir = partsFolder(disk, top);
      if (dir === undefined && !disk.stat(childOf(top, "config/stacks.yaml")))
        diagnostics.push(empty(layer.name, source));
      folders.push({ layer, top, dir: dir ?? top, boundary: top, checkout, declared: declaredParts(disk, dir ?? top) });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (options.pinnedOnly) continue;
      for (const { code, message, help } of error.diagnostics)
        diagnostics.push(diagnostic(code, message, place(code === "unknown-ref" ? "ref" : undefined), help));
    }
  }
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

/**
 * The folder of a source that holds agents/ and the rest. Folders such as templates/ and hooks/ are weak
 * evidence, since many programs have them.
 */
function partsFolder(disk: Disk, top: string): string | undefined {
  const candidates = [childOf(top, ".claude-src"), top, childOf(top, "src")];
  const holding = (...parts: string[]): string | undefined =>
    candidates.find((folder) =>
      parts.some((part) =>
        part.includes(".") ? disk.stat(childOf(folder, part)) : disk.isFolder(childOf(folder, part)),
      ),
    );
  const setUp = [
    ...DEFINITION_FOLDERS,
    "settings.json",
    "settings.yaml",
    "settings.yml",
    ...SERVER_FILES,
    PLUGIN_MANIFEST,
  ];
  return holding("agents", "skills", "stacks", "commands") ?? holding("templates") ?? holding(...setUp);
}

function empty(name: string, { place }: NamedSource): Diagnostic {
  const help = `A source keeps ${DEFINITION_FOLDERS.join("/, ")}/ or templates/ at its top, in src/ or in .claude-src/.`;
  return diagnostic("empty-source", `the source ${name} holds nothing that agentcc reads`, place(), help);
}
