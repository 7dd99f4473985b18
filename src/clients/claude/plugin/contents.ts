import type { Values } from "../../../kinds/catalogue.js";
import type { ScriptPath } from "../../../kinds/script/paths.js";
import { PLUGIN_ROOT } from "./facts.js";

/** What a plugin holds, and so what its texts may refer to. */
export interface PluginContents {
  plugin: string;
  agents: Set<string>;
  skills: Set<string>;
  servers: Set<string>;
  /** By their paths, which are the same in `.claude/` and in the plugin. */
  scripts: Set<string>;
}

export function contentsOfPlugin(plugin: string, { agents, skills, mcp, scripts }: Values): PluginContents {
  const ids = (values: { id: string }[]): Set<string> => new Set(values.map(({ id }) => id));
  return {
    plugin,
    agents: ids(agents),
    skills: ids(skills.filter(({ definition }) => !definition.plugin)),
    servers: ids(mcp),
    scripts: ids(scripts),
  };
}

/** Whether a path within `.claude/` is a script of the plugin, or a folder of them. */
export function holdsScripts({ scripts }: PluginContents, path: string): boolean {
  return scripts.has(path) || [...scripts].some((id) => id.startsWith(`${path}/`));
}

/** Whether what is at a path within `.claude/` goes with the plugin. */
export function moves(contents: PluginContents, path: string): boolean {
  return contents.skills.has(/^skills\/([^/]+)/.exec(path)?.[1] ?? "") || holdsScripts(contents, path);
}

/** For `moveScriptsIn`. A path that starts at a plugin already is spelled anew, so that it is quoted too. */
export function rootFinder(contents: PluginContents): (found: ScriptPath) => string | undefined {
  return ({ path, inPlugin }) => (inPlugin || moves(contents, path) ? PLUGIN_ROOT : undefined);
}
