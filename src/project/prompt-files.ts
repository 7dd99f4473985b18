// The files that a source's prompts name by their path in the plugin or in `.claude/`, such as a command's script.

import { type Diagnostic, diagnostic, type Place } from "../diagnostics/diagnostic.js";
import { locator } from "../diagnostics/position.js";
import { attempt, Collector, type Result } from "../diagnostics/result.js";
import { cached } from "../fs/cache.js";
import { childOf } from "../fs/paths.js";
import { hasSecretName } from "../fs/secrets.js";
import type { AgentDefinition } from "../kinds/agent/definition.js";
import type { Definition, Index } from "../kinds/definition.js";
import { LayerScripts } from "../kinds/script/layer-scripts.js";
import { scriptPaths } from "../kinds/script/paths.js";
import type { RunsScripts } from "../kinds/script/resolve.js";
import type { Selectable } from "./select.js";

/** Those `prompts` of a plugin or a pack that need files of their layer, in the form of a hook that runs them. */
export function promptsWithFiles(project: Selectable, prompts: Definition[]): Result<RunsScripts[]> {
  const { disk, sources } = project;
  const found = new Collector();
  const folders = new Map(
    sources
      .filter(({ pack, pluginPaths }) => pack || pluginPaths)
      .map((folder) => [folder.layer, { folder, scripts: new LayerScripts(project, folder) }]),
  );
  const users = prompts.flatMap((prompt): RunsScripts[] => {
    const { folder, scripts } = folders.get(prompt.layer) ?? {};
    if (!folder || !scripts) return [];
    if (folder.pluginName) found.add(checkPrefixedNames(project, prompt, folder.pluginName));
    const files = [prompt.source, ...Object.values((prompt as Partial<AgentDefinition>).partials ?? {})];
    const paths = files.flatMap(({ file }) =>
      pathsIn(project, file).flatMap(({ path, inPlugin, place }) => {
        // In a plugin, `.claude/` is its user's folder. Elsewhere a folder of it may well hold the author's own state.
        if (inPlugin !== Boolean(folder.pluginPaths)) return [];
        const there = disk.stat(childOf(folder.dir, path));
        if (!inPlugin) return there?.kind === "file" && !hasSecretName(path) ? path : [];
        if (path !== "" && scripts.at(path).value.length > 0) return path;
        if (!there || path.startsWith("skills/")) return [];
        const message =
          path === ""
            ? "CLAUDE_PLUGIN_ROOT is set only in an installed plugin, so the model gets this as it stands"
            : `CLAUDE_PLUGIN_ROOT becomes .claude here, but the plugin's ${path} is not copied there`;
        const help = "If the prompt needs it, install this plugin in Claude Code instead.";
        found.add({ ...diagnostic("source-incomplete", message, place, help), subject: prompt.id });
        return [];
      }),
    );
    const value = { data: { files: paths.map((path) => `.claude/${path}`) }, placeOf: () => prompt.source };
    return paths.length > 0 ? [{ ...prompt, scripts, read: () => ({ value, diagnostics: [] }) }] : [];
  });
  return found.result(users);
}

/** In a project a plugin's agent has no prefix, so a prompt that calls it `plugin:agent` finds nothing. */
function checkPrefixedNames({ disk, cache, catalogue }: Selectable, prompt: Definition, plugin: string): Diagnostic[] {
  const source = disk.open(prompt.source.file);
  const names = cached(cache, `names of ${plugin} in ${source.file}`, source.stamp, () => {
    const text = attempt(() => source.text()).value ?? "";
    const locate = locator(source.file, text);
    return [...text.matchAll(/(?<![\w-])([\w-]+):([\w-]+)/g)].flatMap(({ 0: whole, 1: prefix, 2: id = "", index }) =>
      prefix === plugin ? { id, place: locate(index, whole.length) } : [],
    );
  });
  const indexes: Index<Definition>[] = [catalogue.agents, catalogue.skills, catalogue.commands];
  const first = names.find(({ id }) =>
    indexes.some((index) => index.get(id)?.some(({ layer }) => layer === prompt.layer)),
  );
  if (!first) return [];
  const message = `this names ${plugin}:${first.id}, which in a project is plain ${first.id}`;
  const help = "If the prompt needs that name, eject it and correct it, or install this plugin in Claude Code instead.";
  return [{ ...diagnostic("source-incomplete", message, first.place, help), subject: prompt.id }];
}

interface NamedPath {
  path: string;
  inPlugin: boolean;
  place: Place;
}

/** Each path of a file once, as its author wrote it. */
function pathsIn({ disk, cache }: Selectable, file: string): NamedPath[] {
  const source = disk.open(file);
  return cached(cache, `paths in ${file}`, source.stamp, () => {
    const text = attempt(() => source.text()).value ?? "";
    const locate = locator(file, text);
    const paths = scriptPaths(text)
      // A full stop may end the sentence.
      .map(({ path, inPlugin, index, root }) => ({
        path: path.replace(/\.+$/, ""),
        inPlugin,
        place: locate(index, root.length),
      }))
      .filter(({ path }) => !path.split("/").includes(".."));
    return [...new Map(paths.reverse().map((one) => [`${one.inPlugin} ${one.path}`, one])).values()].reverse();
  });
}
