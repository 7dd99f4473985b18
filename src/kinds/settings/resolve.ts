import { isDeepStrictEqual } from "node:util";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { Collector } from "../../diagnostics/result.js";
import { mappingField } from "../../syntax/fields.js";
import { checkSettings } from "../checks/settings.js";
import type { Index, Layer } from "../definition.js";
import type { Setting } from "./entries.js";
import { isRestriction, pathRule, settingsOf } from "./entries.js";
import type { RuleGroup } from "./exceptions.js";
import { checkExceptions } from "./exceptions.js";
import type { Piece } from "./piece.js";
import { checkPiece, unnamedId } from "./piece.js";

/** A piece as a client gets it. */
export interface ResolvedPiece {
  id: string;
  definition: Piece;
  /** Its own, and the restrictions of the pieces that it hides. */
  settings: Setting[];
}

/**
 * The chosen pieces in the order in which they are merged: the lowest of `layers` first, and each layer's settings.json
 * last. `asked` has the ids that the config or a stack names, whose hidden pieces keep their deny and ask rules.
 */
export function resolvePieces(
  chosen: Piece[],
  index: Index<Piece>,
  layers: Layer[],
  asked: Set<string>,
): Result<ResolvedPiece[]> {
  const found = new Collector();
  const height = ({ layer }: Piece): number =>
    layer.kind === "project" ? 1 : layer.kind === "builtin" ? -layers.length : -layers.indexOf(layer);
  const isMain = ({ id, layer }: Piece): number => Number(id === unnamedId("settings", layer));
  const groups: RuleGroup[] = [];
  const pieces = chosen
    .toSorted((a, b) => height(a) - height(b) || isMain(a) - isMain(b))
    .map((definition): ResolvedPiece => {
      const { id } = definition;
      const hidden = asked.has(id) ? (index.get(id) ?? []).slice(1).reverse() : [];
      found.add(definition.diagnostics, checkPiece(definition));
      for (const piece of hidden) found.add(piece.read().diagnostics);
      const kept = hidden.map((piece) => ({ layer: piece.layer, settings: found.take(restrictionsOf(piece)) }));
      const own = settingsOf(definition);
      groups.push(...kept, { layer: definition.layer, settings: own });
      // Nobody asked for a hidden piece's exceptions, and they would lift other rules too.
      const rules = kept.flatMap(({ settings }) => settings).filter((setting) => !pathRule(setting).isException);
      return { id, definition, settings: [...rules, ...own] };
    });
  found.add(checkOverruled(pieces), checkTypes(pieces.flatMap(({ settings }) => settings)), checkExceptions(groups));
  return found.result(pieces);
}

function restrictionsOf(piece: Piece): Result<Setting[]> {
  const { data, placeOf } = piece.read().value ?? {};
  const { deny, ask } = mappingField(data?.permissions);
  return {
    value: settingsOf(piece).filter(isRestriction),
    diagnostics: placeOf ? checkSettings({ permissions: { deny, ask } }, placeOf) : [],
  };
}

/** A higher layer is meant to win. Within one layer, only the files' names decide. */
function checkOverruled(pieces: ResolvedPiece[]): Diagnostic[] {
  const known = new Map<string, { setting: Setting; layer: Layer }>();
  return pieces.flatMap(({ definition: { layer }, settings }) =>
    settings.flatMap((setting) => {
      if (setting.type !== "key") return [];
      const name = setting.keys.join(".");
      const earlier = known.get(name);
      known.set(name, { setting, layer });
      if (earlier?.layer !== layer || isDeepStrictEqual(earlier.setting.value, setting.value)) return [];
      const message = `${setting.origin} sets \`${name}\` too, and wins`;
      return {
        ...diagnostic("setting-overruled", message, earlier.setting.place(), "Keep one of the two."),
        subject: name,
      };
    }),
  );
}

/** A value of another type would replace a whole list or object, with every hook or rule in it. */
function checkTypes(settings: Setting[]): Diagnostic[] {
  const known = new Map<string, { setting: Setting; type: string }>();
  return settings.flatMap((setting) => {
    const { keys, value } = setting;
    const isList = setting.type === "member" || (setting.type === "container" && Array.isArray(value));
    const last = isList ? "a list" : setting.type === "key" ? "a single value" : "an object";
    for (let depth = 1; depth <= keys.length; depth++) {
      const [path, type] = [keys.slice(0, depth), depth === keys.length ? last : "an object"];
      const earlier = known.get(JSON.stringify(path));
      known.set(JSON.stringify(path), { setting, type });
      if (!earlier || earlier.type === type) continue;
      const describe = (one: Setting, its: string): string =>
        one.value === null && one.keys.length === depth ? "empty" : its;
      const there = `${describe(earlier.setting, earlier.type)} in ${earlier.setting.origin}`;
      const message = `\`${path.join(".")}\` is ${describe(setting, type)} here and ${there}, so one would replace the other`;
      return diagnostic("invalid-value", message, setting.place(), "Give both the same form, or remove one.");
    }
    return [];
  });
}
