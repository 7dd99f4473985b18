import { posix } from "node:path";
import { orFail } from "../../diagnostics/result.js";
import { plural } from "../../diagnostics/terminal-text.js";
import { formatJson } from "../../syntax/json.js";
import { settingsSchema } from "../checks/settings.js";
import { copyTo } from "../copy.js";
import type { Kind } from "../kind.js";
import { SOURCES } from "../layer.js";
import { contentsWithScripts, scriptCopies } from "../script/resolve.js";
import { fillIn } from "../starter.js";
import { grantOf, settingsChanges } from "./changes.js";
import type { Setting } from "./entries.js";
import { settingsOf } from "./entries.js";
import type { Piece } from "./piece.js";
import { checkPiece, findPieces, unnamedId } from "./piece.js";

export const settingsKind: Kind<Piece> = {
  find: findPieces,
  optionalInSources: true,
  normalizeId: (typed) => typed.replaceAll("/", ":"),
  idInLayer: unnamedId,
  describe: (piece) => piece.description() || summaryOf(settingsOf(piece)),
  check: (piece) => ({ value: [piece.source.file], diagnostics: checkPiece(piece) }),
  contents: contentsWithScripts,
  permissionChanges: settingsChanges,
  removalChanges: (before) => settingsChanges(before, undefined),
  grantOf,
  schema: settingsSchema,

  copies(piece, { disk }) {
    const { id, source, hooksOnly } = piece;
    const path = `settings/${id.replaceAll(":", "/")}`;
    const main = hooksOnly
      ? { path: `${SOURCES}/${path}.json`, content: formatJson({ hooks: orFail(piece.read()).data.hooks }) }
      : copyTo(path + posix.extname(source.file), source);
    return [main, ...scriptCopies(piece, disk)];
  },

  starter(typed) {
    const names = typed.split(/[:/]/);
    const path = `settings/${names.join("/")}.json`;
    const text = formatJson({ description: fillIn("what these settings are for."), permissions: { deny: [] } });
    return { id: names.join(":"), names, path, files: { [path]: text } };
  },
};

/** Such as "2 hooks, 5 deny rules, model". */
function summaryOf(settings: Setting[]): string {
  const counts = new Map<string, number>();
  for (const { type, keys } of settings) {
    const [top = "", list] = keys;
    const isRule = top === "permissions" && type === "member" && list !== "additionalDirectories";
    const noun = top === "hooks" ? "hook" : isRule ? `${list} rule` : undefined;
    if (type !== "container") counts.set(noun ?? top, noun ? (counts.get(noun) ?? 0) + 1 : 0);
  }
  return [...counts].map(([name, count]) => (count > 0 ? plural(count, name) : name)).join(", ");
}
