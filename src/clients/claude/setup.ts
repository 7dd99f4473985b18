// Settings, hooks and MCP servers in a project: entries of the files that the client shares with the user.

import { basename } from "node:path";
import { bytesOf } from "../../kinds/contents.js";
import type { Server } from "../../kinds/mcp/server.js";
import { configOf, placeOfServer } from "../../kinds/mcp/server.js";
import { copyScript } from "../../kinds/script/kind.js";
import type { Script } from "../../kinds/script/layer-scripts.js";
import type { ScriptPath } from "../../kinds/script/paths.js";
import { moveScriptsIn, scriptPaths } from "../../kinds/script/paths.js";
import { mayRunScripts, scriptsOf } from "../../kinds/script/resolve.js";
import type { ResolvedPiece } from "../../kinds/settings/resolve.js";
import type { Entry } from "../../output/entries/entry.js";
import { isMapping } from "../../syntax/fields.js";
import type { EmitContext, Emitter } from "../client.js";
import { CLAUDE_FOLDER } from "./facts.js";

export const SETTINGS_FILE = "settings.json";

/** Where the folder of a plugin's files is once they are in a project. */
export interface ScriptRoots {
  /** For a hook or another setting. */
  hooks(found: ScriptPath): string | undefined;
  servers(found: ScriptPath): string | undefined;
}

/** The client expands no variable of its own in a project's .mcp.json, and starts its servers in the project. */
export const IN_PROJECT: ScriptRoots = {
  hooks: ({ inPlugin }) => (inPlugin ? `\${CLAUDE_PROJECT_DIR}/${CLAUDE_FOLDER}` : undefined),
  servers: ({ inPlugin }) => (inPlugin ? `./${CLAUDE_FOLDER}` : undefined),
};

/** A file that the client reads beside its folder. An output folder of another name holds it itself. */
export function besideFolder({ disk, scope }: EmitContext, name: string): string {
  const isClients = scope.type !== "plugin" && (scope.inPlace || basename(disk.absolute(scope.dir)) === CLAUDE_FOLDER);
  return isClients ? `../${name}` : name;
}

export function settingsEmitter(roots: ScriptRoots): Emitter<ResolvedPiece, Entry> {
  return {
    paths: /^settings\.json$/,
    emit({ definition, settings }) {
      const readsRoot = scriptsOf(definition).value.some(({ source }) =>
        bytesOf(source).includes("CLAUDE_PLUGIN_ROOT"),
      );
      const entries = settings.map((setting): Entry => {
        const [top = ""] = setting.keys;
        const given = top === "hooks" && readsRoot ? withPluginRoot(setting.value) : setting.value;
        const value = mayRunScripts(top) ? moveScriptsIn(given, roots.hooks, top !== "env") : given;
        return { ...setting, file: SETTINGS_FILE, value };
      });
      return { value: entries, diagnostics: [] };
    },
  };
}

/** A plugin's script may ask the environment where it is, so its command must say. */
function withPluginRoot(group: unknown): unknown {
  if (!isMapping(group) || !Array.isArray(group.hooks)) return group;
  const hooks = group.hooks.map((hook: unknown) => {
    if (!isMapping(hook) || typeof hook.command !== "string" || hook.args || hook.shell === "powershell") return hook;
    if (!scriptPaths(hook.command).some(({ inPlugin }) => inPlugin)) return hook;
    return { ...hook, command: `export CLAUDE_PLUGIN_ROOT=$CLAUDE_PLUGIN_ROOT; ${hook.command}` };
  });
  return { ...group, hooks };
}

export function serverEmitter(file: string, roots: ScriptRoots): Emitter<Server, Entry> {
  return {
    paths: /^(?:\.\.\/)?\.(?:mcp|claude)\.json$/,
    emit(server) {
      const value = moveScriptsIn(configOf(server), roots.servers, false);
      const keys = ["mcpServers", server.id];
      const entry: Entry = {
        file,
        type: "key",
        keys,
        value,
        origin: server.source.file,
        place: () => placeOfServer(server),
      };
      return { value: [entry], diagnostics: [] };
    },
  };
}

export function scriptEmitter({ scope, cache }: EmitContext): Emitter<Script> {
  // A plugin keeps its scripts anywhere. Only in the client's own folder is every other path surely this job's.
  const ownsAll = scope.type !== "plugin" && scope.inPlace;
  return { paths: ownsAll ? /^(?!\.\.\/)/ : /^(?:hooks|scripts)\//, emit: (script) => copyScript(script, cache) };
}
