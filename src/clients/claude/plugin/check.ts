import { posix } from "node:path";
import * as z from "zod";
import { type Diagnostic, diagnostic, type Place } from "../../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../../diagnostics/result.js";
import { childOf } from "../../../fs/paths.js";
import { listTree } from "../../../fs/tree.js";
import type { Workspace } from "../../../fs/workspace.js";
import { isIgnored } from "../../../kinds/layer.js";
import { mappingField } from "../../../syntax/fields.js";
import { type JsonFile, readJson } from "../../../syntax/json.js";
import { checkSchema, keys } from "../../../syntax/schema.js";
import type { ClientFolder } from "../../client-folder.js";
import { CLAUDE_PARTS } from "../read.js";
import { checkManifestFields, PLUGIN_KEYS } from "./check-fields.js";
import { checkParts } from "./check-parts.js";
import { PLUGIN_MANIFEST, pluginNameProblem } from "./facts.js";
import { manifestPaths, readPluginJson } from "./manifest.js";

/** Reports the keys of an object that are not among `known`. */
export function checkKeys(known: string[], { data, placeOf }: JsonFile): Diagnostic[] {
  const schema = keys(Object.fromEntries(known.map((key) => [key, z.unknown().optional()])));
  return checkSchema(schema, data, placeOf, { unknown: "unknown-field", invalid: "invalid-value" });
}

/** Checks a plugin's manifest, its layout, its hooks and its servers. The value is the files of the last two. */
export function checkPlugin(workspace: Workspace, folder: ClientFolder): Result<string[]> {
  const { disk } = workspace;
  const found = new Collector();
  found.add(checkLayout(workspace, folder));
  const files = found.take(checkParts(disk, folder.dir, folder.plugin?.fields ?? {}));
  const manifest = found.take(readPluginJson(disk, folder.dir));
  if (!manifest) return found.result(files);
  const { data, placeOf } = manifest;
  found.add(
    checkManifestFields(manifest),
    checkKeys(PLUGIN_KEYS, manifest),
    checkName("plugin", data.name, pluginNameProblem, placeOf(["name"])),
    checkPaths(workspace, folder.dir, manifest),
  );
  const lacking = ["version", "description", "author"].filter((key) => data[key] === undefined);
  if (lacking.length > 0) {
    const message = `the manifest has no ${lacking.join(", ")}, so \`claude plugin validate --strict\` fails`;
    found.add(diagnostic("plugin-layout", message, placeOf([]), `Add ${lacking.length > 1 ? "them" : "it"}.`));
  }
  return found.result(files);
}

/** A name that is merely not in kebab case still installs. */
export function checkName(
  kind: string,
  name: unknown,
  problemOf: (name: string) => string | undefined,
  place: Place,
): Diagnostic[] {
  const problem = typeof name === "string" ? problemOf(name) : undefined;
  if (typeof name !== "string" || problem === undefined) return [];
  const help = "Choose a name such as acme-review.";
  const message = `the ${kind} name "${name}" ${problem}`;
  const installs = /^[A-Za-z0-9][\w.-]*$/.test(name) && !problemOf(name.toLowerCase().replace(/[-_.]+/g, "-"));
  return [diagnostic(installs ? "plugin-layout" : "plugin-name-refused", message, place, help)];
}

const JSON_KEYS = ["hooks", "mcpServers", "lspServers", "monitors"];
const PATH_KEYS = [...CLAUDE_PARTS, ...JSON_KEYS, "outputStyles", "workflows", "themes", "types"];

/** Checks the paths that a manifest, or an entry of a marketplace, gives for the plugin in `dir`. */
export function checkPaths({ disk }: Workspace, dir: string, { data, placeOf }: JsonFile): Diagnostic[] {
  const holders = [
    ...PATH_KEYS.map((key) => ({ key, value: data[key], at: [key] })),
    ...["themes", "monitors"].map((key) => ({
      key,
      value: mappingField(data.experimental)[key],
      at: ["experimental", key],
    })),
  ];
  return holders.flatMap(({ key, value, at }) => {
    const given = manifestPaths(key === "commands" ? value : [value].flat());
    return given.flatMap((path) => {
      const fail = (why: string, help: string): Diagnostic =>
        diagnostic("bad-plugin-path", `the path "${path}" ${why}`, placeOf(at, { text: `"${path}"` }), help);
      if (key === "mcpServers" && /^https?:/.test(path)) return [];
      if (path.split(/[/\\]/).includes("..")) return fail("leaves the plugin", "Move the file into the plugin.");
      if (!path.startsWith("./") && path !== ".")
        return fail("does not start with ./", "Write it from the plugin's folder, as ./PATH.");
      if (key === "agents" && !path.endsWith(".md"))
        return fail(
          "is no .md file, so the plugin does not load",
          "List each file, or leave `agents` out: agents/ is found by itself.",
        );
      if (JSON_KEYS.includes(key) && !(key === "mcpServers" ? /\.(?:json|mcpb|dxt)$/ : /\.json$/).test(path))
        return fail("is no .json file, so the plugin does not load", "Name the file itself.");
      return disk.stat(posix.join(dir, path)) ? [] : fail("leads nowhere", "Correct it, or remove it.");
    });
  });
}

function checkLayout(workspace: Workspace, folder: ClientFolder): Diagnostic[] {
  const { dir, plugin } = folder;
  const { disk } = workspace;
  const found: Diagnostic[] = [];
  if (disk.stat(childOf(dir, "CLAUDE.md"))) {
    const help = "If the plugin's users need this text, put it in a skill.";
    found.push(
      diagnostic(
        "plugin-layout",
        "Claude Code does not load a plugin's CLAUDE.md",
        { file: childOf(dir, "CLAUDE.md") },
        help,
      ),
    );
  }
  const settings = readJson(disk.find(childOf(dir, "settings.json"))).value;
  if (settings?.data.permissions !== undefined) {
    const place = settings.placeOf(["permissions"], "key");
    const help = "Ask the plugin's users to put them in their own settings.";
    found.push(diagnostic("plugin-layout", "Claude Code does not load a plugin's permissions", place, help));
  }
  for (const part of [...CLAUDE_PARTS, "hooks"]) {
    const misplaced = childOf(dir, `.claude-plugin/${part}`);
    const [first] = listTree(workspace, misplaced).value;
    if (first === undefined || JSON.stringify(plugin?.fields[part] ?? "").includes(".claude-plugin/")) continue;
    const message = `Claude Code does not look for ${part} in .claude-plugin/`;
    found.push(
      diagnostic("not-loaded", message, { file: `${misplaced}/${first}` }, `Move the folder to ${childOf(dir, part)}.`),
    );
  }
  // Several marketplace entries may share one folder, each listing some of its files.
  for (const part of disk.stat(childOf(dir, PLUGIN_MANIFEST)) ? (["agents", "commands"] as const) : []) {
    const loaded = new Set(folder.items.map(({ file }) => file));
    for (const path of listTree(workspace, childOf(dir, part)).value) {
      const file = childOf(dir, `${part}/${path}`);
      if (!path.endsWith(".md") || isIgnored(path) || loaded.has(file)) continue;
      const message = `Claude Code does not load this file, since \`${part}\` in the manifest takes the place of ${part}/`;
      found.push(diagnostic("plugin-layout", message, { file }, `Add it to \`${part}\`, or remove that key.`));
    }
  }
  return found;
}
