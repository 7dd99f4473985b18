import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Result } from "../diagnostics/result.js";
import { Collector } from "../diagnostics/result.js";
import { isWithin } from "../fs/paths.js";
import type { Values } from "../kinds/catalogue.js";
import { kindNamed } from "../kinds/catalogue.js";
import type { Definition, Index } from "../kinds/definition.js";
import type { IdReference } from "../kinds/lookup.js";
import type { Server } from "../kinds/mcp/server.js";
import { checkServer } from "../kinds/mcp/server.js";
import type { KindKey, KindName } from "../kinds/registry.js";
import { LISTED_KINDS } from "../kinds/registry.js";
import { resolveScripts } from "../kinds/script/resolve.js";
import type { Piece } from "../kinds/settings/piece.js";
import { resolvePieces } from "../kinds/settings/resolve.js";
import { promptsWithFiles } from "./prompt-files.js";
import type { Selectable } from "./select.js";
import { configIds, expandGlobs, selectDefinitions } from "./select.js";
import { includedIds, type Team } from "./team.js";

interface Listed {
  used: { [Key in KindKey]?: Definition[] };
  values: Partial<Values>;
}

/**
 * The kinds that are chosen by a list of ids, with the files that those and the other `prompts` need. `own` gives the
 * project's own ids.
 */
export function resolveListed(
  project: Selectable,
  team: Team,
  own: (key: KindKey) => IdReference[],
  prompts: Definition[],
): Result<Listed> {
  const { kinds, catalogue, sources } = project;
  const found = new Collector();
  const fromStacks = (name: KindName): IdReference[] => {
    const { key, idInLayer = (id) => id } = kindNamed(kinds, name);
    return (team.listed.get(key) ?? []).map(({ id, layer, place }) => ({ id: idInLayer(id, layer), place }));
  };
  const used: Listed["used"] = {};
  for (const { name, key } of LISTED_KINDS) {
    const candidates = { defaults: [...fromStacks(name), ...own(key)], included: includedIds(team, key) };
    used[key] = found.take(selectDefinitions(project, name, candidates));
  }
  // A file that cannot be read may be one that a pack was to bring.
  for (const { key } of LISTED_KINDS) found.add(unreadInPacks(project, catalogue[key]));

  const [pieces, servers] = [used.settings as Piece[], used.mcp as Server[]];
  const asked = [
    ...fromStacks("settings"),
    ...expandGlobs(project, "settings", configIds(project, "include", "settings")).value,
    ...includedIds(team, "settings"),
  ];
  const layers = sources.map(({ layer }) => layer);
  const askedIds = new Set(asked.map(({ id }) => id.replaceAll("/", ":")));
  const settings = found.take(resolvePieces(pieces, catalogue.settings, layers, askedIds));
  for (const server of servers) found.add(server.diagnostics, checkServer(server));
  const ownScripts = own("scripts").flatMap(({ id }) => catalogue.scripts.get(id) ?? []);
  const texts = [...prompts, ...(used.commands ?? []), ...(used.rules ?? [])];
  const scripts = found.take(
    resolveScripts([...pieces, ...servers, ...found.take(promptsWithFiles(project, texts))], ownScripts),
  );
  return found.result({ used: { ...used, scripts }, values: { ...(used as Partial<Values>), settings, scripts } });
}

function unreadInPacks({ disk, sources }: Selectable, { unread = [] }: Index<Definition>): Diagnostic[] {
  return unread.filter(({ file = "." }) =>
    sources.some(({ pack, top, boundary = top }) => pack && isWithin(disk.absolute(boundary), disk.absolute(file))),
  );
}
