// What a hook, a server or a script needs, and will not have where the plugin is installed.

import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import { locator } from "../../../diagnostics/position.js";
import { decodeExactly } from "../../../fs/text.js";
import { checkLiteralSecrets } from "../../../kinds/checks/secrets.js";
import { textsIn } from "../../../kinds/data-file.js";
import { scriptPaths } from "../../../kinds/script/paths.js";
import type { RunsScripts } from "../../../kinds/script/resolve.js";
import type { Artifact } from "../../../output/artifact.js";
import type { Entry } from "../../../output/entries/entry.js";
import { notShipped } from "../references/resolve.js";
import { moves, type PluginContents } from "./contents.js";
import { qualifyTools, toolPattern } from "./server-names.js";

/** An error here, where a compile only warns: a plugin goes to other people, and cannot be called back. */
export function checkSecrets(definition: RunsScripts, key: "hooks" | "mcpServers"): Diagnostic[] {
  const file = definition.read().value;
  return (file ? checkLiteralSecrets({ [key]: file.data[key] }, file.placeOf) : []).map((found) => {
    const message = `a value in "${definition.id}" looks like a secret, and everyone who has the plugin could read it`;
    return { ...diagnostic("plugin-literal-secret", message, found, found.help), subject: found.subject };
  });
}

const BUILT_PROGRAM =
  /(?:^|[\s"']|PROJECT_DIR\}?"?\/)((?:[\w.-]+\/)*(?:dist|build|target)\/[\w./-]+\.(?:[cm]?js|py|sh|jar))(?![\w./-])/g;

/** The check of references passes over what a build makes, since a checkout rightly lacks it. */
export function checkBuiltPrograms({ value, place }: Entry): Diagnostic[] {
  const commands = textsIn(value).filter(({ path }) => path.includes("command") || path.includes("args"));
  const words = commands.map(({ text }) => text.replace(/\$\{CLAUDE_PLUGIN_ROOT\}"?\S*/g, "")).join(" ");
  return [...words.matchAll(BUILT_PROGRAM)].map(({ 1: path = "" }) => {
    const [message, help] = notShipped(path, "settings");
    return { ...diagnostic("dead-reference", message, place(), help), subject: path };
  });
}

/** A script is copied byte for byte, so the paths and tools that it names stay as they were. */
export function checkScriptText({ path, origin, content }: Artifact, contents: PluginContents): Diagnostic[] {
  const bytes = /\.md$|(?:^|\/)node_modules\//.test(path) ? undefined : content();
  const whole = bytes?.includes(".claude/") || bytes?.includes("mcp__") ? decodeExactly(bytes) : undefined;
  if (!whole) return [];
  const text = whole.replace(/^[ \t]*(?:#|\/\/|\/?\*[* ]).*/gm, (comment) => " ".repeat(comment.length));
  const locate = locator(origin, whole);
  const paths = scriptPaths(text).flatMap(({ root, path: within, inPlugin, index }) => {
    if (inPlugin || !moves(contents, within)) return [];
    const message = `.claude/${within} moves when the plugin is installed, and this script still looks for it there`;
    const help = "Find it from the script's own folder, which works in a project and in a plugin.";
    return diagnostic("plugin-path", message, locate(index, root.length + 1 + within.length), help);
  });
  const tools = [...text.matchAll(toolPattern(contents))].flatMap(({ 0: name, index }) => {
    const renamed = qualifyTools(name, contents);
    if (text.includes(renamed)) return [];
    const message = `in the plugin, the tools of ${name} start with ${renamed}, and this script does not know that name`;
    return diagnostic("plugin-tool-name", message, locate(index, name.length), "Have it accept both names.");
  });
  return [...paths, ...tools];
}
