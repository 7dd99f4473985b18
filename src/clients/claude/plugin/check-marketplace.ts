import { posix } from "node:path";
import * as z from "zod";
import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../../diagnostics/result.js";
import type { Workspace } from "../../../fs/workspace.js";
import { checkEntry, checkVariant, someText, texts, wholeUrl } from "../../../kinds/checks/entry.js";
import { mapping } from "../../../kinds/frontmatter-fields.js";
import { type Fields, isMapping, mappingField } from "../../../syntax/fields.js";
import type { JsonFile } from "../../../syntax/json.js";
import { checkKeys, checkName, checkPaths } from "./check.js";
import { checkManifestFields, PLUGIN_KEYS, person, REFUSED } from "./check-fields.js";
import { isAnthropics, marketplaceNameProblem, pluginNameProblem } from "./facts.js";
import { readMarketplaceJson, readPluginJson } from "./manifest.js";

const text = z.string().optional();

const schema = z.object({
  $schema: text,
  name: z.string(),
  version: text,
  description: text,
  owner: person,
  metadata: z.object({ pluginRoot: text, version: text, description: text }).optional(),
  forceRemoveDeletedPlugins: z.boolean().optional(),
  allowCrossMarketplaceDependenciesOn: texts.optional(),
  plugins: z.array(
    z.object({
      source: z.union([z.string(), mapping]),
      category: text,
      tags: texts.optional(),
      strict: z.boolean().optional(),
    }),
  ),
});

const pin = {
  ref: text,
  sha: z
    .string()
    .regex(/^[a-f0-9]{40}$/, "a full commit id, in lower case")
    .optional(),
};

/** The places outside the marketplace that a plugin may come from. */
const SOURCES = {
  github: z.object({ repo: someText, ...pin }),
  url: z.object({ url: someText, ...pin }),
  "git-subdir": z.object({ url: someText, path: someText, ...pin }),
  npm: z.object({
    package: someText,
    version: text,
    registry: wholeUrl.regex(/^https?:/i, "an http or https URL").optional(),
  }),
  archive: z.object({
    url: z.string().regex(/^https:\/\/./, "an https URL"),
    sha256: z
      .string()
      .regex(/^[a-f0-9]{64}$/i, "64 hexadecimal digits")
      .optional(),
  }),
  command: z.object({
    command: someText,
    mode: z.enum(["copy", "link"]).optional(),
    timeout: z.int().positive().optional(),
  }),
};

const KEYS = `$schema name owner plugins description version metadata renames forceRemoveDeletedPlugins
  allowCrossMarketplaceDependenciesOn`.split(/\s+/);
const ENTRY_KEYS = [...PLUGIN_KEYS, "source", "category", "tags", "strict", "relevance", "headers", "headersHelper"];

/** A plugin that lies in the marketplace's own folder. */
export interface LocalPlugin {
  dir: string;
  entry: Fields;
}

/** Checks the marketplace in `dir`, and returns the plugins in it, which are still to be checked. */
export function checkMarketplace(workspace: Workspace, dir: string): Result<LocalPlugin[]> {
  const found = new Collector();
  const market = found.take(readMarketplaceJson(workspace.disk, dir));
  if (!market) return found.result([]);
  const { data, placeOf } = market;
  found.add(
    checkEntry(schema, data, { placeOf, above: [], loss: REFUSED }),
    checkKeys(KEYS, market),
    checkName("marketplace", data.name, marketplaceNameProblem, placeOf(["name"])),
  );
  const pluginRoot = isMapping(data.metadata) ? data.metadata.pluginRoot : undefined;
  const names = new Set<unknown>();
  const plugins = (Array.isArray(data.plugins) ? data.plugins : []).flatMap((fields: unknown, index) => {
    if (!isMapping(fields)) return [];
    const entry: JsonFile = { data: fields, placeOf: (path, part) => placeOf(["plugins", index, ...path], part) };
    const { name, source } = fields;
    const context = { placeOf, above: ["plugins", index, "source"], loss: "Claude Code cannot install this plugin" };
    if (isMapping(source)) found.add(checkVariant(SOURCES, "source", source, context));
    found.add(
      checkManifestFields(entry),
      checkKeys(ENTRY_KEYS, entry),
      checkName("plugin", name, pluginNameProblem, entry.placeOf(["name"])),
    );
    if (typeof name === "string" && names.has(name))
      found.add(diagnostic("duplicate-id", `two plugins are named "${name}"`, entry.placeOf(["name"]), "Rename one."));
    names.add(name);
    if (typeof source !== "string") return [];
    const rooted = typeof pluginRoot === "string" && !/[/\\]|^\.+$/.test(source);
    const path = rooted ? `./${posix.join(pluginRoot, source)}` : source;
    return found.take(localPlugin(workspace, dir, path, entry)) ?? [];
  });
  return found.result(plugins);
}

/** What still holds of the diagnostics of the marketplace in `dir` and its plugins, given whose it is. */
export function forOwner({ disk }: Workspace, dir: string, diagnostics: Diagnostic[]): Diagnostic[] {
  const { name, owner } = readMarketplaceJson(disk, dir).value?.data ?? {};
  if (!isAnthropics(name, mappingField(owner).name)) return diagnostics;
  return diagnostics.filter(({ code }) => code !== "plugin-name-refused");
}

function localPlugin(
  workspace: Workspace,
  market: string,
  path: string,
  entry: JsonFile,
): Result<LocalPlugin | undefined> {
  const found = new Collector();
  const { disk } = workspace;
  const { data, placeOf } = entry;
  const dir = disk.relative(posix.join(market, path));
  const inside = (path === "." || path.startsWith("./")) && !path.split(/[/\\]/).includes("..");
  if (!inside || !disk.isFolder(dir)) {
    const message = `the source "${data.source}" ${inside ? "is not a folder" : "must start with ./ and stay in the marketplace"}`;
    const help = "Give the plugin's folder, from the one that holds .claude-plugin/.";
    found.add(diagnostic("bad-plugin-path", message, placeOf(["source"]), help));
    return found.result(undefined);
  }
  found.add(checkPaths(workspace, dir, entry));
  const version = readPluginJson(disk, dir).value?.data.version;
  if (version !== undefined && data.version !== undefined && version !== data.version) {
    const message = `the plugin's own manifest says ${version}, and Claude Code ignores this version`;
    found.add(diagnostic("version-mismatch", message, placeOf(["version"]), "Make them equal, or remove this one."));
  }
  return found.result({ dir, entry: data });
}
