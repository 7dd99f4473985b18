import { isDeepStrictEqual } from "node:util";
import ignore from "ignore";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { Collector } from "../../diagnostics/result.js";
import { mappingField } from "../../syntax/fields.js";
import { checkSettings } from "../checks/settings.js";
import type { Index, Layer } from "../definition.js";
import type { Setting } from "./entries.js";
import { isRestriction, pathRule, settingsOf } from "./entries.js";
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
  const pieces = chosen
    .toSorted((a, b) => height(a) - height(b) || isMain(a) - isMain(b))
    .map((definition): ResolvedPiece => {
      const { id } = definition;
      const hidden = asked.has(id) ? (index.get(id) ?? []).slice(1).reverse() : [];
      found.add(definition.diagnostics, checkPiece(definition));
      for (const piece of hidden) found.add(piece.read().diagnostics);
      const kept = hidden.flatMap((piece) => found.take(restrictionsOf(piece)));
      return { id, definition, settings: [...kept, ...settingsOf(definition)] };
    });
  found.add(checkOverruled(pieces), checkExceptions(pieces));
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

/** An exception may lift the rules of its own layer, and no other's. */
export function checkExceptions(pieces: { definition: { layer: Layer }; settings: Setting[] }[]): Diagnostic[] {
  const rules = pieces.flatMap(({ definition: { layer }, settings }) =>
    settings.filter(isRestriction).map((setting) => ({ ...pathRule(setting), setting, layer })),
  );
  return rules.flatMap(({ isException, tool, pattern, setting, layer }, index) => {
    if (!isException) return [];
    const overlaps = (a: string, b: string): boolean =>
      ignore({ allowRelativePaths: true })
        .add(a)
        .ignores(b.replace(/^\/+|\*\*\//g, "") || "*");
    const lifted = rules
      .slice(0, index)
      .filter((other) => other.layer !== layer && !other.isException && other.tool === tool)
      .find(
        (other) =>
          other.setting.keys[1] === setting.keys[1] &&
          (overlaps(other.pattern, pattern) || overlaps(pattern, other.pattern)),
      );
    if (!lifted) return [];
    const message = `this exception lifts the rule ${lifted.setting.value} of ${lifted.setting.origin}`;
    return diagnostic("deny-lifted", message, setting.place(), "Remove it, or take that piece out under `exclude`.");
  });
}
