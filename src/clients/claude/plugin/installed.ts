import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { compare } from "../../../diagnostics/compare.js";
import { attempt } from "../../../diagnostics/diagnostic.js";
import type { Disk } from "../../../fs/disk.js";
import { childOf } from "../../../fs/paths.js";
import { type Fields, isMapping } from "../../../syntax/fields.js";

export interface InstalledPlugin {
  /** The prefix of its skills. */
  name: string;
  /** `name@marketplace`. */
  key: string;
  dir: string;
  /** The folders that its manifest or its marketplace names for skills, relative to `dir`. */
  skillPaths: string[];
  /** Set when `skillPaths` takes the place of skills/. */
  onlyListed: boolean;
}

/** The plugins that Claude Code would load in this project, sorted by name. Its files are not ours to complain of. */
export function findInstalledPlugins(disk: Disk): InstalledPlugin[] {
  const home = disk.relative(resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude")));
  // The client's cache keeps versions that are no longer installed, so only this list counts.
  const installs = fieldsOf(readJson(disk, `${home}/plugins/installed_plugins.json`).plugins);
  if (Object.keys(installs).length === 0) return [];
  const settings = [`${home}/settings.json`, ".claude/settings.json", ".claude/settings.local.json"];
  const enabled: Fields = Object.assign({}, ...settings.map((file) => fieldsOf(readJson(disk, file).enabledPlugins)));
  const markets = readJson(disk, `${home}/plugins/known_marketplaces.json`);
  return Object.entries(installs)
    .filter(([key]) => enabled[key] === true)
    .flatMap(([key, records]) => locate(disk, key, chooseInstall(disk, records), markets) ?? [])
    .sort((a, b) => compare(a.name, b.name) || compare(a.key, b.key));
}

/** This project's own install, or else the user's, or else another project's. */
function chooseInstall(disk: Disk, records: unknown): Fields {
  const all = [records].flat().filter(isMapping);
  const own = all.filter(({ projectPath }) => typeof projectPath === "string" && disk.real(projectPath) === disk.root);
  const general = all.find(({ projectPath }) => projectPath === undefined);
  return own.find(({ scope }) => scope === "local") ?? own[0] ?? general ?? all[0] ?? {};
}

function locate(disk: Disk, key: string, install: Fields, markets: Fields): InstalledPlugin | undefined {
  const at = key.lastIndexOf("@");
  const listedName = at > 0 ? key.slice(0, at) : key;
  const { entry, inPlace } = marketEntry(disk, fieldsOf(markets[key.slice(at + 1)]), listedName);
  const path = inPlace ?? install.installPath;
  if (typeof path !== "string") return undefined;
  const dir = disk.relative(path);
  const manifest = readJson(disk, childOf(dir, ".claude-plugin/plugin.json"));
  const declared = entry ?? fieldsOf(install.entryDeclarations);
  return {
    name: typeof manifest.name === "string" ? manifest.name : listedName,
    key,
    dir,
    skillPaths: [manifest.skills, declared.skills].flat().filter((item) => typeof item === "string"),
    // Plugins that share the top of their marketplace would otherwise all have the same skills.
    onlyListed:
      declared.skills !== undefined && [".", "./"].includes(String(declared.source ?? declared.relativeSource)),
  };
}

/** A marketplace that is a local folder loads in place, and the copy at `installPath` goes stale. */
function marketEntry(disk: Disk, market: Fields, name: string): { entry?: Fields; inPlace?: string } {
  const { installLocation, source } = market;
  if (typeof installLocation !== "string") return {};
  const { plugins } = readJson(disk, disk.relative(join(installLocation, ".claude-plugin/marketplace.json")));
  const entry = [plugins]
    .flat()
    .filter(isMapping)
    .find((plugin) => plugin.name === name);
  const local = ["directory", "file"].includes(String(fieldsOf(source).source));
  return {
    entry,
    inPlace: local && typeof entry?.source === "string" ? join(installLocation, entry.source) : undefined,
  };
}

function readJson(disk: Disk, file: string): Fields {
  const text = attempt([], () => disk.find(file)?.text());
  try {
    return fieldsOf(JSON.parse(text ?? "{}"));
  } catch {
    return {};
  }
}

function fieldsOf(value: unknown): Fields {
  return isMapping(value) ? value : {};
}
