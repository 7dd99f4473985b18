import { isSentAlready, loadedAgentsMd } from "../../clients/claude/instructions.js";
import { IGNORED_IN_PLUGINS } from "../../clients/claude/plugin/facts.js";
import type { ClientFolder } from "../../clients/client-folder.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import type { Disk } from "../../fs/disk.js";
import { childOf } from "../../fs/paths.js";
import { decode } from "../../fs/text.js";
import { parseAgentFile } from "../../kinds/agent/read.js";
import type { Catalogue } from "../../kinds/catalogue.js";
import { listField } from "../../kinds/frontmatter-fields.js";
import { placesIn, readMarkdown } from "../../syntax/frontmatter.js";
import { type ImportItem, notImported, pathOf } from "./item.js";
import { isInPlace } from "./read-origin.js";

/** The parts of a plugin that have no source form: the manifest's key, the usual file, and where it goes by hand. */
const OTHER_PARTS = [
  ["hooks", "hooks/hooks.json", "`hooks` in .claude/settings.json"],
  ["mcpServers", ".mcp.json", "the project's .mcp.json"],
  ["lspServers", ".lsp.json", "a plugin of their own"],
  ["outputStyles", "output-styles", ".claude/output-styles/"],
] as const;

/** Warns of text that works only inside a plugin. The text itself is never changed. */
export function pluginDifferences(disk: Disk, { dir, plugin }: ClientFolder, items: ImportItem[]): Diagnostic[] {
  if (!plugin || items.length === 0) return [];
  const found = OTHER_PARTS.flatMap(([key, path, home]) => {
    const file = childOf(dir, path);
    if (plugin.fields[key] === undefined && !disk.stat(file)) return [];
    const help = `If you need them, copy them to ${home}.`;
    return notImported(`the plugin's ${key} are no prompts`, disk.stat(file) ? { file } : {}, help);
  });
  const ids = new Set(items.map(({ id }) => id));
  for (const item of items) {
    for (const file of item.files) {
      const text = decode(file.bytes) ?? "";
      found.push(...pluginMentions(pathOf(item.target, file), text, plugin.name, ids));
    }
    const { fields = {} } = item.kind === "agent" ? parseAgentFile(readMarkdown(item.main), item.id) : {};
    for (const key of IGNORED_IN_PLUGINS.filter((name) => fields[name] != null)) {
      const message = `Claude Code ignored \`${key}\` in the plugin, and will obey it in the project`;
      const help = `Read it before you compile, and remove it from ${pathOf(item.target, item.files[0])} if you do not want it.`;
      found.push(diagnostic("import-differs", message, placesIn(item.main)([key], "key"), help));
    }
  }
  return found;
}

/** One warning for each distinct thing that a file mentions. */
function pluginMentions(file: string, text: string, plugin: string, ids: Set<string>): Diagnostic[] {
  const locate = locator(file, text);
  const found = new Map<string, Diagnostic>();
  const add = (word: string, index: number, message: string, help: string): void => {
    if (!found.has(word)) found.set(word, diagnostic("import-differs", message, locate(index, word.length), help));
  };
  for (const { 0: word, 1: path = "", index } of text.matchAll(/\$\{?CLAUDE_PLUGIN_ROOT\}?(\/[\w./-]*[\w/])?/g)) {
    const help = /^\/(?:skills|agents|commands)\//.test(path)
      ? `Write .claude${path} instead.`
      : `Copy ${path.slice(1) || "what it needs"} from the plugin into the project, and write its path instead.`;
    add(word, index, "CLAUDE_PLUGIN_ROOT is set only in a plugin", help);
  }
  for (const { 0: word, 1: prefix, 2: id = "", index } of text.matchAll(
    /(?<![\w.-])([\w.-]+):{1,2}([\w-]+(?::[\w-]+)*)/g,
  ))
    if (prefix === plugin && ids.has(id)) add(word, index, `"${word}" is now named "${id}"`, `Write ${id} instead.`);
  return [...found.values()];
}

/** Warns when an agent names a skill that was not imported, and a built-in skill has the same id. */
export function checkBuiltInSkillIds(items: ImportItem[], { skills }: Catalogue): Diagnostic[] {
  const imported = new Set(items.flatMap(({ kind, id }) => (kind === "skill" ? id : [])));
  return items.flatMap(({ kind, id, main }) =>
    (listField(kind === "agent" ? parseAgentFile(readMarkdown(main), id).fields?.skills : undefined) ?? [])
      .filter((name) => !imported.has(name) && skills.get(name)?.[0]?.layer.kind === "builtin")
      .map((name) =>
        diagnostic(
          "import-differs",
          `the project has no skill "${name}", so a compile adds the built-in one`,
          placesIn(main)(["skills"], { text: name }),
          "If you meant a personal skill, import its folder too.",
        ),
      ),
  );
}

/** Warns when a hand-written CLAUDE.md kept AGENTS.md switched off, and the compiled instructions will not. */
export function checkAgentsMd(disk: Disk, items: ImportItem[]): Diagnostic[] {
  const main = items.find(({ kind }) => kind === "instructions")?.main;
  const agentsMd = main && isInPlace(main.file) ? loadedAgentsMd(disk) : undefined;
  if (!main || !agentsMd || isSentAlready(disk, agentsMd, main.text())) return [];
  const message = `Claude Code ignored this file because of ${main.file}, and will read it after a compile`;
  const help = "If it is meant only for other tools, add an empty CLAUDE.md beside it.";
  return [diagnostic("import-differs", message, { file: agentsMd.file }, help)];
}
