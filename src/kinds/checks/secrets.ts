import { hideCredentials, KNOWN_FORM } from "../../diagnostics/credentials.js";
import type { Diagnostic, Place } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Fields } from "../../syntax/fields.js";
import type { KeyPath, PlaceOf } from "../../syntax/yaml-place.js";
import { textsIn } from "../data-file.js";

const SECRET_NAME =
  /(?:token|secret|passw(?:or)?d|credentials?|(?:api|access|private|license)[-_]?key|^authorization|_key|_pat)$/i;
const STAND_IN = /\$[{(A-Za-z_]|^<.*>$|your[-_ ]|x{4}|\.\.\.|placeholder|example|change-?me|^(?:~|\.{0,2})\//i;
const ASSIGNED = /(?:^|\s)-{0,2}([\w-]{1,60})[=:] ?(?:Bearer )?["']?([^\s"']+)/g;

/** Warns of each value of settings or a server that looks like a secret, without repeating it. */
export function checkLiteralSecrets(data: Fields, placeOf: PlaceOf, above: KeyPath = []): Diagnostic[] {
  return textsIn(data, above).flatMap(({ text, path }, index, all) => {
    const last = path.at(-1);
    // In a list of arguments, a value follows its flag.
    const name = typeof last === "string" ? last : (/^--?([\w-]+)$/.exec(all[index - 1]?.text ?? "")?.[1] ?? "");
    const assigned = [...text.matchAll(ASSIGNED)].find(([, key = "", value = ""]) => isSecret(key, value))?.[1];
    const inUrl = hideCredentials(text, (secret) => (STAND_IN.test(secret) ? secret : "")) !== text;
    if (!assigned && !inUrl && !isSecret(name, text) && !(KNOWN_FORM.test(text) && !/x{6}/i.test(text))) return [];

    const named = [assigned, name].find((word) => word && /_|token|key|secret|password/i.test(word));
    const variable = (named ?? (inUrl ? "password" : "token")).toUpperCase().replace(/\W+/g, "_");
    const form = `${/^Bearer /.test(text) ? "Bearer " : ""}\${${variable}}`;
    const help =
      path[0] === "env" && above.length === 0
        ? `Remove it, and set ${variable} in the shell or in settings.local.json. A hook or a server reads it as ${form}.`
        : `Write ${form} in its place, and set ${variable} where Claude Code runs.`;
    const message = `\`${path.join(".")}\` looks like a secret, and would be committed with the output`;
    return { ...diagnostic("literal-secret", message, besideSecret(placeOf, path), help), subject: String(last) };
  });
}

function isSecret(name: string, value: string): boolean {
  return SECRET_NAME.test(name) && value.length >= 8 && !STAND_IN.test(value);
}

/** A report quotes the line that it points at, so it points at the nearest key above the secret's line. */
function besideSecret(placeOf: PlaceOf, path: KeyPath): Place {
  const { file, line } = placeOf(path);
  const parents = path.slice(1).map((_, count) => placeOf(path.slice(0, -count - 1), "key"));
  return parents.find((parent) => parent.line !== line) ?? { file };
}
