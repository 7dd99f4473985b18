// Hooks and MCP servers in a plugin, with the scripts that they run.

import { isLicenceName } from "../../../fs/licences.js";
import type { Server } from "../../../kinds/mcp/server.js";
import { copyScript } from "../../../kinds/script/kind.js";
import type { Script } from "../../../kinds/script/layer-scripts.js";
import { HOOKS_FILE } from "../../../kinds/script/layer-scripts.js";
import type { ResolvedPiece } from "../../../kinds/settings/resolve.js";
import type { Entry } from "../../../output/entries/entry.js";
import type { EmitContext, Emitter } from "../../client.js";
import { serverEmitter } from "../setup.js";
import { checkBuiltPrograms, checkScriptText, checkSecrets } from "./check-setup.js";
import { type PluginContents, rootFinder } from "./contents.js";
import { PLUGIN_SERVERS } from "./facts.js";
import { qualifyHookGroup } from "./qualify.js";

/** Of a settings piece, only the hooks. `checkLostSettings` names the rest. */
export function hooksEmitter(contents: PluginContents): Emitter<ResolvedPiece, Entry> {
  return {
    paths: /^hooks\/hooks\.json$/,
    emit({ definition, settings }) {
      const entries = settings
        .filter(({ type, keys }) => type === "member" && keys[0] === "hooks")
        .map((setting): Entry => {
          const value = qualifyHookGroup(setting.value, rootFinder(contents), contents);
          return { ...setting, file: HOOKS_FILE, value };
        });
      const diagnostics = [...checkSecrets(definition, "hooks"), ...entries.flatMap(checkBuiltPrograms)];
      return { value: entries, diagnostics };
    },
  };
}

export function pluginServerEmitter(contents: PluginContents): Emitter<Server, Entry> {
  const root = rootFinder(contents);
  const { paths, emit } = serverEmitter(PLUGIN_SERVERS, { hooks: root, servers: root });
  return {
    paths,
    emit(server) {
      const { value } = emit(server);
      return { value, diagnostics: [...checkSecrets(server, "mcpServers"), ...value.flatMap(checkBuiltPrograms)] };
    },
  };
}

export function pluginScriptEmitter({ cache }: EmitContext, contents: PluginContents): Emitter<Script> {
  return {
    paths: /^/,
    emit(script) {
      // These come with a command that names the whole of its layer. The plugin has its own, and licenses/.
      if (/^README\.md$/i.test(script.id) || isLicenceName(script.id)) return { value: [], diagnostics: [] };
      const { value, diagnostics } = copyScript(script, cache);
      return { value, diagnostics: [...diagnostics, ...value.flatMap((file) => checkScriptText(file, contents))] };
    },
  };
}
