import { isDeepStrictEqual } from "node:util";
import { orFail } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { readOriginal } from "../../fs/editable.js";
import type { SourceChange } from "../../fs/write-sources.js";
import { addToJson } from "../../output/entries/merge-json.js";
import type { Fields } from "../../syntax/fields.js";
import { mappingField } from "../../syntax/fields.js";
import { isNoteKey } from "../checks/entry.js";
import { mcpFileSchema } from "../checks/servers.js";
import { readDataFile } from "../data-file.js";
import type { Kind } from "../kind.js";
import { SOURCES } from "../layer.js";
import { actionsOf, supportFiles } from "../permission-changes.js";
import { contentsWithScripts, scriptCopies } from "../script/resolve.js";
import type { Setting } from "../settings/entries.js";
import { fillIn } from "../starter.js";
import type { Server } from "./server.js";
import { checkServer, configOf, findServers, SERVER_FILES } from "./server.js";

export const mcpKind: Kind<Server> = {
  find: findServers,
  optionalInSources: true,
  describe: (server) => actionsOf(configOf(server)).slice(2),
  check: (server) => ({ value: [server.source.file], diagnostics: checkServer(server) }),
  contents: contentsWithScripts,
  grantOf: ({ value }) => ({ code: "update-mcp-server", says: `is new${actionsOf(value)}` }),
  schema: mcpFileSchema,

  permissionChanges(before, after) {
    const says = `${before ? "has changed" : "is new"}${actionsOf(after.fields)}`;
    const at = ["mcpServers", ...Object.keys(mappingField(after.fields?.mcpServers))];
    const own = isDeepStrictEqual(before?.fields, after.fields)
      ? []
      : [{ code: "update-mcp-server", says, at } as const];
    return [...own, ...supportFiles(before, after)];
  },

  copies: (server, { disk }) => [withServers(disk, { [server.id]: configOf(server) }), ...scriptCopies(server, disk)],

  starter(id, _stack, { disk }) {
    const change = withServers(disk, { [id]: { command: fillIn("the program."), args: [], env: {} } });
    return { id, names: [id], path: "mcp.json", files: {}, change };
  },
};

/** The project's file of servers with more in it. The rest of its text stays. Throws a Failure when it is invalid. */
export function withServers(disk: Disk, servers: Fields): SourceChange {
  const files = SERVER_FILES.map((name) => `${SOURCES}/${name}`);
  const original = readOriginal(disk, files.find((file) => disk.stat(file)) ?? `${SOURCES}/mcp.json`);
  const data = original.bytes ? orFail(readDataFile(disk.open(original.file))).data : {};
  const isBare = data.mcpServers === undefined && Object.keys(data).some((key) => !isNoteKey(key));
  const settings = Object.entries(servers).map(
    ([id, value]): Setting => ({
      type: "key",
      keys: isBare ? [id] : ["mcpServers", id],
      value,
      origin: original.file,
      place: () => ({}),
    }),
  );
  return addToJson(original, settings);
}
