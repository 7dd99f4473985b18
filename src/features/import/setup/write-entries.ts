import { isDeepStrictEqual } from "node:util";
import { attempt, Collector, orFail, type Result } from "../../../diagnostics/result.js";
import { afterMark, changeText, type Original, readOriginal } from "../../../fs/editable.js";
import type { SourceChange } from "../../../fs/write-sources.js";
import { readDataFile } from "../../../kinds/data-file.js";
import { SOURCES } from "../../../kinds/layer.js";
import { withServers } from "../../../kinds/mcp/kind.js";
import { identityOf, splitSettings } from "../../../kinds/settings/entries.js";
import { dataOf } from "../../../output/entries/entry.js";
import { Ledger } from "../../../output/entries/ledger.js";
import { addToJson, mergeJson } from "../../../output/entries/merge-json.js";
import { type Fields, isMapping } from "../../../syntax/fields.js";
import { formatJson } from "../../../syntax/json.js";
import { editYaml } from "../../../syntax/yaml-edit/patch.js";
import { notImported } from "../item.js";
import { type Destination, ownDefinition } from "../placement.js";
import type { ImportEntry } from "./entry.js";
import type { PlacedEntries } from "./place-entries.js";

/** A source with the entries that it gains. */
export interface EntrySource {
  change: SourceChange;
  entries: ImportEntry[];
}

/** The changes that add the fresh entries to the sources. A source that cannot be read gains none. */
export function entrySources(placed: PlacedEntries, destination: Destination): Result<EntrySource[]> {
  const found = new Collector();
  const sources = (["settings", "mcp"] as const).flatMap((kind) => {
    const entries = placed.fresh.filter((entry) => entry.kind === kind);
    const [first] = entries;
    if (!first) return [];
    const { value: change, diagnostics } = attempt(() =>
      kind === "mcp"
        ? withServers(destination.disk, Object.fromEntries(entries.map(({ id, value }) => [id, value])))
        : withSettings(first.id, entries, placed.held, destination),
    );
    for (const problem of diagnostics) {
      const why = `${first.origin} cannot be added to this source: ${problem.message}`;
      found.add(notImported(why, problem, `${problem.help ?? ""} Then import again.`.trim()));
    }
    return change ? { change, entries } : [];
  });
  return found.result(sources);
}

function withSettings(
  id: string,
  fresh: ImportEntry[],
  held: ImportEntry[],
  { disk, catalogue }: Destination,
): SourceChange {
  const source = ownDefinition(catalogue.settings, id)?.source;
  if (!source)
    return { path: `${SOURCES}/${id === "settings" ? id : `settings/${id}`}.json`, content: formatJson(dataOf(fresh)) };
  const original = readOriginal(disk, source.file);
  const present = new Set(splitSettings(orFail(readDataFile(source)), source.file).map(identityOf));
  const ordered = held.filter((entry) => present.has(identityOf(entry)) || fresh.includes(entry));
  if (source.file.endsWith(".json")) return addInOrder(original, ordered, fresh);
  return changeText(
    original,
    editYaml(original.file, original.text, (data) => addToData(data, dataOf(ordered))),
  );
}

/** A compile gives a list the order of its source, so a new member goes where the user put it. */
function addInOrder(original: Original, ordered: ImportEntry[], fresh: ImportEntry[]): SourceChange {
  // This throws when a key has another value.
  addToJson(original, fresh);
  const { text, change } = afterMark(original);
  const options = { file: original.file, forceHint: "", adopt: true };
  // The first pass finds the entries that the source has, so that the second may place others among them.
  const first = new Ledger({ written: new Map(), pending: new Map() }, options);
  mergeJson(text, ordered, first);
  const second = new Ledger({ written: first.before, pending: new Map() }, options);
  return change(mergeJson(text, ordered, second) ?? "");
}

function addToData(data: Fields, more: Fields): void {
  for (const [key, value] of Object.entries(more)) {
    const old = Object.hasOwn(data, key) ? data[key] : undefined;
    if (isMapping(old) && isMapping(value)) addToData(old, value);
    else if (Array.isArray(old) && Array.isArray(value)) addMembers(old, value);
    else data[key] = value;
  }
}

function addMembers(list: unknown[], members: unknown[]): void {
  let next = 0;
  for (const member of members) {
    const at = list.findIndex((other) => isDeepStrictEqual(other, member));
    if (at === -1) list.splice(next++, 0, member);
    else next = at + 1;
  }
}
