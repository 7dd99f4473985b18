import { compare } from "../../diagnostics/compare.js";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { orFail } from "../../diagnostics/result.js";
import { valueAt } from "../../syntax/fields.js";
import { formatTomlKey, parseToml } from "../../syntax/toml.js";
import { TomlEditor } from "../../syntax/toml-editor.js";
import type { Entry } from "./entry.js";
import { hashValue } from "./entry.js";
import type { Ledger } from "./ledger.js";
import type { Recorded } from "./records.js";
import { keyId, noteId, recordedTree } from "./records.js";

/** Like `mergeJson`, for TOML. Each entry is a `key`, whose value may be a whole table. */
export function mergeToml(original: string | undefined, entries: Entry[], ledger: Ledger): string | undefined {
  const { file, keepUnwanted } = ledger.options;
  const { data, placeOf } = orFail(parseToml(file, original ?? ""));
  const editor = new TomlEditor(original ?? "");
  const recorded = recordedTree(ledger.recordedIds);
  const records = flatten(recorded, []);
  const wanted = new Map(entries.map((entry) => [idOf(entry.keys), entry]));
  const paths = new Map(
    [...records.filter(({ isKey }) => isKey), ...entries].map(({ keys }) => [idOf(keys), keys] as const),
  );

  const changed: { keys: readonly string[]; value?: unknown }[] = [];
  for (const [id, keys] of [...paths].sort(([a], [b]) => compare(a, b))) {
    const [entry, actual] = [wanted.get(id), valueAt(data, [...keys])];
    const action = ledger.decide({
      name: `\`${formatTomlKey(keys)}\``,
      wanted: entry && { id, hash: hashValue(entry.value), entry },
      recordedId: id,
      actual: actual === undefined ? undefined : { hash: hashValue(actual), place: () => placeOf(keys) },
    });
    if (action === "keep") continue;
    if (entry) editor.set(keys, entry.value);
    else editor.remove(keys);
    changed.push({ keys, value: entry?.value });
  }

  // A header that agentcc added for a key goes with the last key under it.
  const madeTables = records.filter(({ keys, isMade }) => isMade && keys.length > 0).map(({ keys }) => keys);
  for (const keys of [...madeTables, ...editor.addedHeaders]) {
    const id = idOf(keys);
    const holdsAfter = Boolean(keepUnwanted) || [...wanted.keys()].some((other) => other.startsWith(`${id}/`));
    ledger.note(noteId(id, "made"), { holdsNow: !editor.addedHeaders.includes(keys), holdsAfter });
    if (!holdsAfter) editor.removeIfEmpty(keys);
  }
  const made = original === undefined || recorded.notes.has("made");
  const holdsAfter = Boolean(wanted.size > 0 || keepUnwanted);
  if (made) ledger.note(noteId("", "made"), { holdsNow: original !== undefined, holdsAfter });

  // TOML closes an inline table for good, so what belongs in one cannot go on a line of its own.
  const text = editor.toString();
  const after = changed.length > 0 ? parseToml(file, text).value?.data : data;
  const failed =
    changed.find(({ keys }) => editor.isClosed(keys)) ??
    changed.find(({ keys, value }) => !after || hashValue([valueAt(after, [...keys])]) !== hashValue([value]));
  if (failed) {
    const table = formatTomlKey(failed.keys.slice(0, -1));
    const message = `\`${formatTomlKey(failed.keys)}\` cannot be changed while \`${table}\` is written like this`;
    const help = `Write it as a table of its own, under the header [${table}].`;
    throw new Failure(diagnostic("output-conflict", message, placeOf(failed.keys), help));
  }
  return made && text.trim() === "" ? undefined : text;
}

function idOf(keys: readonly string[]): string {
  return keys.reduce(keyId, "");
}

function flatten(node: Recorded, keys: string[]): { keys: string[]; isKey: boolean; isMade: boolean }[] {
  const below = [...node.children].flatMap(([key, child]) => flatten(child, [...keys, key]));
  return [{ keys, isKey: node.isKey === true, isMade: node.notes.has("made") }, ...below];
}
