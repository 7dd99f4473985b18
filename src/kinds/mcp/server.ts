import type { Diagnostic, Place } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { Collector, orFail } from "../../diagnostics/result.js";
import { childOf } from "../../fs/paths.js";
import { existsWithin } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { isMapping, mappingField, valueAt } from "../../syntax/fields.js";
import type { JsonFile } from "../../syntax/json.js";
import { isNoteKey, typoOf } from "../checks/entry.js";
import { checkLiteralSecrets } from "../checks/secrets.js";
import { checkMcpServers } from "../checks/servers.js";
import { SCAFFOLD_MARK } from "../checks/text.js";
import { partOf, readDataFile, textsIn } from "../data-file.js";
import type { DataPlace, LayerFolder } from "../layer.js";
import { LayerScripts } from "../script/layer-scripts.js";
import type { RunsScripts } from "../script/resolve.js";

/** One server. Its `read` gives a .mcp.json that holds it alone. */
export type Server = RunsScripts;

export const SERVER_FILES = [".mcp.json", "mcp.json"];

export function findServers(workspace: Workspace, folder: LayerFolder): Result<Server[]> {
  const { disk } = workspace;
  const { layer, dir, boundary, declared } = folder;
  const found = new Collector();
  const scripts = new LayerScripts(workspace, folder);
  const files = SERVER_FILES.map((name) => childOf(dir, name))
    .filter((file) => found.take(existsWithin(disk, file, boundary)))
    .map((file): DataPlace => ({ source: disk.open(file), above: [] }));
  const more = (declared?.mcpServers ?? []).filter(
    ({ source }) => !files.some((other) => other.source.file === source.file),
  );

  const servers = [...files, ...more].flatMap(({ source, above }) => {
    const file = found.take(readDataFile(source));
    const { data, placeOf } = (file && found.take(serversIn(partOf(file, above)))) ?? {};
    return Object.entries(data ?? {}).flatMap(([id, config]): Server[] => {
      if (!placeOf || (isNoteKey(id) && !isMapping(config))) return [];
      const value: JsonFile = {
        data: { mcpServers: { [id]: config } },
        placeOf: (path, part) => placeOf(path.slice(1), part),
      };
      return [{ id, layer, source, diagnostics: [], scripts, read: () => ({ value, diagnostics: [] }) }];
    });
  });
  return found.result(servers);
}

/** The servers stand under `mcpServers`, or else at the top, as a plugin may have them. */
function serversIn(file: JsonFile): Result<JsonFile | undefined> {
  const { data, placeOf } = file;
  const isWrapper = (key: string): boolean =>
    key === "servers" || key === "mcp" || typoOf(key, ["mcpServers"]) !== undefined;
  const misnamed = Object.keys(data).find(
    (key) => isWrapper(key) && Object.values(mappingField(data[key])).every(isMapping),
  );
  if (data.mcpServers === undefined && misnamed === undefined) return { value: file, diagnostics: [] };
  if (!isMapping(data.mcpServers)) {
    const help = 'Put them within "mcpServers": { "NAME": { … } }.';
    const problem = diagnostic(
      "invalid-server",
      "no servers stand under `mcpServers`",
      placeOf([misnamed ?? "mcpServers"], "key"),
      help,
    );
    return { value: undefined, diagnostics: [{ ...problem, fatal: true }] };
  }
  const strangers = Object.keys(data).filter((key) => key !== "mcpServers" && !isNoteKey(key));
  return {
    value: partOf(file, ["mcpServers"]),
    diagnostics: strangers.map((key) =>
      diagnostic(
        "unknown-key",
        `"${key}" stands outside \`mcpServers\`, and is left out`,
        placeOf([key], "key"),
        "Move it in, or remove it.",
      ),
    ),
  };
}

export function configOf(server: Server): unknown {
  return valueAt(server.read().value?.data, ["mcpServers", server.id]);
}

export function placeOfServer({ id, read }: Server): Place {
  return read().value?.placeOf(["mcpServers", id], "key") ?? {};
}

export function checkServer(server: Server): Diagnostic[] {
  const { data, placeOf } = orFail(server.read());
  const servers = mappingField(data.mcpServers);
  const isBlank = textsIn(servers).some(({ text }) => text.includes(SCAFFOLD_MARK));
  const help = "Give it the command that starts it, or a `type` and a `url`.";
  return [
    ...checkMcpServers(servers, placeOf, ["mcpServers"]),
    ...checkLiteralSecrets(servers, placeOf, ["mcpServers"]),
    ...(isBlank
      ? [diagnostic("placeholder", "this server is still to be filled in", placeOfServer(server), help)]
      : []),
  ];
}
