import type { Result } from "../diagnostics/result.js";
import { Collector } from "../diagnostics/result.js";
import type { Values } from "../kinds/catalogue.js";
import { kindNamed } from "../kinds/catalogue.js";
import type { Definition } from "../kinds/definition.js";
import type { IdReference } from "../kinds/lookup.js";
import type { Server } from "../kinds/mcp/server.js";
import { checkServer } from "../kinds/mcp/server.js";
import type { KindKey, KindName } from "../kinds/registry.js";
import { LISTED_KINDS } from "../kinds/registry.js";
import { resolveScripts } from "../kinds/script/resolve.js";
import type { Piece } from "../kinds/settings/piece.js";
import { resolvePieces } from "../kinds/settings/resolve.js";
import type { Selectable } from "./select.js";
import { configIds, selectDefinitions } from "./select.js";
import type { Team } from "./team.js";

interface Listed {
  used: { [Key in KindKey]?: Definition[] };
  values: Partial<Values>;
}

/** The kinds that are chosen by a list of ids, with the scripts that those run. `own` gives the project's own ids. */
export function resolveListed(project: Selectable, team: Team, own: (key: KindKey) => IdReference[]): Result<Listed> {
  const { kinds, catalogue, sources } = project;
  const found = new Collector();
  const fromStacks = (name: KindName): IdReference[] => {
    const { key, idInLayer = (id) => id } = kindNamed(kinds, name);
    return (team.listed.get(key) ?? []).map(({ id, layer, place }) => ({ id: idInLayer(id, layer), place }));
  };
  const used: Listed["used"] = {};
  for (const { name, key } of LISTED_KINDS)
    used[key] = found.take(selectDefinitions(project, name, [...fromStacks(name), ...own(key)]));

  const [pieces, servers] = [used.settings as Piece[], used.mcp as Server[]];
  const asked = [...fromStacks("settings"), ...configIds(project, "include", "settings")];
  const layers = sources.map(({ layer }) => layer);
  const askedIds = new Set(asked.map(({ id }) => id.replaceAll("/", ":")));
  const settings = found.take(resolvePieces(pieces, catalogue.settings, layers, askedIds));
  for (const server of servers) found.add(server.diagnostics, checkServer(server));
  const ownScripts = own("scripts").flatMap(({ id }) => catalogue.scripts.get(id) ?? []);
  const scripts = found.take(resolveScripts([...pieces, ...servers], ownScripts));
  return found.result({ used: { ...used, scripts }, values: { ...(used as Partial<Values>), settings, scripts } });
}
