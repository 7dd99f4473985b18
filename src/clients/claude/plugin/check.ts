import { posix } from "node:path";
import * as z from "zod";
import { type Diagnostic, diagnostic, type Place } from "../../../diagnostics/diagnostic.js";
import { childOf } from "../../../fs/paths.js";
import { listTree } from "../../../fs/tree.js";
import type { Workspace } from "../../../fs/workspace.js";
import { mapping } from "../../../kinds/frontmatter-fields.js";
import { isIgnored } from "../../../kinds/layer.js";
import { type JsonFile, readJson } from "../../../syntax/json.js";
import { checkSchema, keys } from "../../../syntax/schema.js";
import type { ClientFolder } from "../../client-folder.js";
import { CLAUDE_PARTS } from "../read.js";
import { PLUGIN_MANIFEST, pluginNameProblem } from "./facts.js";
import { manifestPaths, readPluginJson } from "./manifest.js";

const paths = z.union([z.string(), z.array(z.string())]).optional();

/** A wrong value in one of these stops the plugin from loading. */
export const essentialFields = {
  name: z.string(),
  version: z.string().optional(),
  agents: paths,
  skills: paths,
  commands: z.union([z.string(), z.array(z.string()), mapping]).optional(),
};

/** A wrong value in one of these is ignored, and the plugin still loads. */
const describingFields = z
  .object({
    description: z.string(),
    author: z.object({ name: z.string() }),
    homepage: z.string(),
    repository: z.string(),
    license: z.string(),
    keywords: z.array(z.string()),
  })
  .partial();

const OTHER_KEYS =
  `$schema displayName icon metadata defaultEnabled dependencies hooks mcpServers lspServers outputStyles workflows
  themes monitors channels settings userConfig experimental`.split(/\s+/);

/** Every key of plugin.json, whatever its value. */
export const PLUGIN_KEYS = [...Object.keys(essentialFields), ...Object.keys(describingFields.shape), ...OTHER_KEYS];

/** Reports the keys of an object that are not among `known`. */
export function checkKeys(known: string[], { data, placeOf }: JsonFile): Diagnostic[] {
  const schema = keys(Object.fromEntries(known.map((key) => [key, z.unknown().optional()])));
  return checkSchema(schema, data, placeOf, { unknown: "unknown-field", invalid: "invalid-value" });
}

/** Checks a plugin's manifest and its layout. */
export function checkPlugin(workspace: Workspace, folder: ClientFolder): Diagnostic[] {
  const { disk } = workspace;
  const found = checkLayout(workspace, folder);
  for (const file of ["hooks/hooks.json", ".mcp.json", ".lsp.json"])
    found.push(...readJson(disk.find(childOf(folder.dir, file))).diagnostics);
  const { value: manifest, diagnostics } = readPluginJson(disk, folder.dir);
  if (!manifest) return [...found, ...diagnostics];
  const { data, placeOf } = manifest;
  const ignored = checkSchema(describingFields, data, placeOf, { unknown: "unknown-field", invalid: "ignored-value" });
  found.push(
    ...checkSchema(z.object(essentialFields), data, placeOf),
    ...ignored.map((entry): Diagnostic => ({ ...entry, severity: "warning" })),
    ...checkKeys(PLUGIN_KEYS, manifest),
    ...checkName("plugin", data.name, pluginNameProblem, placeOf(["name"])),
    ...checkPaths(workspace, folder.dir, manifest),
  );
  const lacking = ["version", "description", "author"].filter((key) => data[key] === undefined);
  if (lacking.length > 0) {
    const message = `the manifest has no ${lacking.join(", ")}, so \`claude plugin validate --strict\` fails`;
    found.push(diagnostic("plugin-layout", message, placeOf([]), `Add ${lacking.length > 1 ? "them" : "it"}.`));
  }
  return found;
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

/** Checks the paths that a manifest, or an entry of a marketplace, gives for the plugin in `dir`. */
export function checkPaths({ disk }: Workspace, dir: string, { data, placeOf }: JsonFile): Diagnostic[] {
  return [...CLAUDE_PARTS, "hooks", "mcpServers", "lspServers", "outputStyles"].flatMap((key) => {
    const given = key === "commands" ? manifestPaths(data[key]) : manifestPaths([data[key]].flat());
    return given.flatMap((path) => {
      const fail = (why: string, help: string): Diagnostic =>
        diagnostic("bad-plugin-path", `the path "${path}" ${why}`, placeOf([key], { text: `"${path}"` }), help);
      if (key === "mcpServers" && /^https?:/.test(path)) return [];
      if (path.split(/[/\\]/).includes("..")) return fail("leaves the plugin", "Move the file into the plugin.");
      if (!path.startsWith("./") && path !== ".")
        return fail("does not start with ./", "Write it from the plugin's folder, as ./PATH.");
      if (key === "agents" && !path.endsWith(".md"))
        return fail(
          "is no .md file, so the plugin does not load",
          "List each file, or leave `agents` out: agents/ is found by itself.",
        );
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
