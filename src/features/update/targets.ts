import { findInstalledPlugins } from "../../clients/claude/plugin/installed.js";
import { findPluginSkills } from "../../clients/claude/plugin/installed-skills.js";
import { hideCredentials } from "../../diagnostics/credentials.js";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import type { Workspace } from "../../fs/workspace.js";
import { inspectSkill } from "../../kinds/skill/read.js";
import { type Lock, type LockedSkill, pinKey } from "../../project/lockfile.js";
import { lockedSkill } from "../../project/plugin-skills.js";
import type { GitAddress } from "../../project/sources/address.js";
import type { NamedSource } from "../../project/sources/named.js";

export interface GitSource {
  /** Its layer's name. */
  name: string;
  address: GitAddress;
}

/** What an update is to move. */
export interface Targets {
  sources: GitSource[];
  plugins: string[];
}

/** Everything, or what `wanted` names: a source by its name or address, or a plugin. */
export function chooseTargets(named: NamedSource[], lock: Lock, wanted: string | undefined): Targets {
  const plugins = [...new Set(lock.pluginSkills.map(pluginOf))];
  if (wanted === undefined) return { sources: gitSources(named), plugins };
  const shown = hideCredentials(wanted);
  const namesOf = ({ name, text, address }: NamedSource): string[] => [
    ...(name === undefined ? [] : [name]),
    ...(address.kind === "git" ? [pinKey(address), address.url] : [hideCredentials(text)]),
  ];
  const matches = named.filter((source) => namesOf(source).includes(shown));
  if (matches.length > 0 || plugins.includes(shown))
    return { sources: gitSources(matches), plugins: plugins.filter((name) => name === shown) };
  const known = [...gitSources(named).map(({ name }) => name), ...plugins];
  const help =
    didYouMean(shown, known) ||
    (known.length > 0 ? `Name one of: ${known.join(", ")}.` : "Add one to `sources` in the config.");
  throw new Failure(diagnostic("unknown-source", `this project has no source named "${shown}"`, {}, help));
}

function gitSources(named: NamedSource[]): GitSource[] {
  const all = named.flatMap(({ name, address }) =>
    address.kind === "git" ? { name: name ?? pinKey(address), address } : [],
  );
  return all.filter(
    ({ address }, index) => all.findIndex((other) => pinKey(other.address) === pinKey(address)) === index,
  );
}

/** The current lock. A source whose ref was edited keeps the commit of its old ref, to compare with. */
export function currentLock(lock: Lock, named: NamedSource[]): Lock {
  const sources = gitSources(named).flatMap(({ address: { url, ref } }) => {
    const same = lock.sources.filter((pin) => pin.url === url);
    const pin = same.find((candidate) => candidate.ref === ref) ?? same[0];
    return pin ? { ...pin, ref } : [];
  });
  return { ...lock, sources };
}

/** The lock without the targets' pins, and with their plugin skills as they are installed now. */
export function unpinnedLock({ disk, cache }: Workspace, lock: Lock, { sources, plugins }: Targets): Lock {
  const loose = sources.map(({ address }) => pinKey(address));
  // A plugin that is not installed here keeps its locked entries.
  const present = findInstalledPlugins(disk).map(({ name }) => name);
  const installed = findPluginSkills(disk);
  const refreshed = (entry: LockedSkill): LockedSkill[] => {
    if (!plugins.includes(pluginOf(entry)) || !present.includes(pluginOf(entry))) return [entry];
    const skill = installed.find(({ plugin }) => plugin.ref === entry.id);
    const info = skill && inspectSkill(skill, cache).value;
    return info ? [lockedSkill(entry.id, info, entry.preferred === true)] : [];
  };
  return {
    sources: lock.sources.filter((pin) => !loose.includes(pinKey(pin))),
    pluginSkills: lock.pluginSkills.flatMap(refreshed),
  };
}

function pluginOf({ id }: LockedSkill): string {
  return id.slice(0, id.indexOf(":"));
}
