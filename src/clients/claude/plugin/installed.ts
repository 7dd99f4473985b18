import { join } from "node:path";
import { compare } from "../../../diagnostics/compare.js";
import type { Disk } from "../../../fs/disk.js";
import { type Fields, isMapping, mappingField } from "../../../syntax/fields.js";
import { jsonFields } from "../../../syntax/json.js";
import { userFolderPath } from "../user-folder.js";
import { type Plugin, readMarketplaceJson, readPlugin } from "./manifest.js";

/** The user's own Claude Code folder. */
export function userFolder(disk: Disk): string {
  return disk.relative(userFolderPath());
}

/** The plugins that Claude Code would load in this project, sorted by name. Errors in its own files are ignored. */
export function findInstalledPlugins(disk: Disk): Plugin[] {
  const home = userFolder(disk);
  // The client's cache keeps versions that are no longer installed, so only this list counts.
  const installs = mappingField(jsonFields(disk.find(`${home}/plugins/installed_plugins.json`)).plugins);
  if (Object.keys(installs).length === 0) return [];
  const settings = [`${home}/settings.json`, ".claude/settings.json", ".claude/settings.local.json"];
  const enabled: Fields = Object.assign(
    {},
    ...settings.map((file) => mappingField(jsonFields(disk.find(file)).enabledPlugins)),
  );
  const markets = jsonFields(disk.find(`${home}/plugins/known_marketplaces.json`));
  return Object.entries(installs)
    .filter(([key]) => enabled[key] === true)
    .sort(([a], [b]) => compare(a, b))
    .flatMap(([key, records]) => locate(disk, key, chooseInstall(disk, records), markets) ?? [])
    .sort((a, b) => compare(a.name, b.name));
}

/** This project's own install, or else the user's, or else another project's. */
function chooseInstall(disk: Disk, records: unknown): Fields {
  const all = [records].flat().filter(isMapping);
  const own = all.filter(({ projectPath }) => typeof projectPath === "string" && disk.real(projectPath) === disk.root);
  const general = all.find(({ projectPath }) => projectPath === undefined);
  return own.find(({ scope }) => scope === "local") ?? own[0] ?? general ?? all[0] ?? {};
}

function locate(disk: Disk, key: string, install: Fields, markets: Fields): Plugin | undefined {
  const at = key.lastIndexOf("@");
  const listedName = at > 0 ? key.slice(0, at) : key;
  const { entry, inPlace } = marketEntry(disk, mappingField(markets[key.slice(at + 1)]), listedName);
  const path = inPlace ?? install.installPath;
  if (typeof path !== "string") return undefined;
  return readPlugin(disk, disk.relative(path), listedName, entry ?? mappingField(install.entryDeclarations));
}

/** A marketplace that is a local folder loads in place, and the copy at `installPath` goes stale. */
function marketEntry(disk: Disk, market: Fields, name: string): { entry?: Fields; inPlace?: string } {
  const { installLocation, source } = market;
  if (typeof installLocation !== "string") return {};
  const { plugins } = readMarketplaceJson(disk, disk.relative(installLocation)).value?.data ?? {};
  const entry = [plugins]
    .flat()
    .filter(isMapping)
    .find((plugin) => plugin.name === name);
  const local = ["directory", "file"].includes(String(mappingField(source).source));
  return {
    entry,
    inPlace: local && typeof entry?.source === "string" ? join(installLocation, entry.source) : undefined,
  };
}

export function isUserFolder(disk: Disk, dir: string): boolean {
  return disk.real(dir) === disk.real(userFolder(disk));
}
