import { CLAUDE_FOLDER } from "../../../clients/claude/facts.js";
import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import { Collector, orFail, type Result } from "../../../diagnostics/result.js";
import { lazy } from "../../../fs/cache.js";
import { isListed } from "../../../fs/glob.js";
import type { Definition, Index } from "../../../kinds/definition.js";
import { SOURCES } from "../../../kinds/layer.js";
import { scriptPaths } from "../../../kinds/script/paths.js";
import { entriesIn, identityOf, type Setting, settingsOf } from "../../../kinds/settings/entries.js";
import { outputFile } from "../../../output/artifact.js";
import type { Entry } from "../../../output/entries/entry.js";
import { planEntries } from "../../../output/entries/plan-entries.js";
import { kinsOf } from "../../../output/entries/records.js";
import { emptyManifest } from "../../../output/manifest-format.js";
import { jsonFields, unplaced } from "../../../syntax/json.js";
import { notImported, skippedBecause } from "../item.js";
import { type Destination, ownDefinition } from "../placement.js";
import { commandsIn, type ImportEntry, isEntryInPlace, SHARED_FILES } from "./entry.js";
import type { FoundEntry } from "./read-entries.js";
import { checkSecret } from "./secrets.js";
import { usersEntries } from "./users-entries.js";

export interface PlacedEntries {
  /** Entries to add to the sources. */
  fresh: FoundEntry[];
  /** Entries of the user's that the sources have already. */
  known: FoundEntry[];
  /** All that the project's own sources will hold, in the order of their files. */
  held: FoundEntry[];
  secretive: FoundEntry[];
}

export interface EntryDestination extends Destination {
  /** Entries that are outputs, although the manifest does not say so. */
  outputs: Entry[];
  /** Why the scripts of an entry from another folder cannot come with it. */
  checkScripts(entry: ImportEntry): Diagnostic | undefined;
}

/** Decides what becomes of each entry. The diagnostics say why one must stay as it is. */
export function placeEntries(entries: FoundEntry[], destination: EntryDestination): Result<PlacedEntries> {
  const { disk, outputs, checkScripts } = destination;
  const found = new Collector();
  const placed: PlacedEntries = { fresh: [], known: [], held: [], secretive: [] };
  const own = ownEntries(destination);
  const sourced = new Set([...own, ...outputs].map(identityOf));
  const users = new Set(usersEntries(disk, entries));
  // Of two equal members, a compile takes the later for its own.
  const last = new Map(entries.map((entry) => [identityOf(entry), entry]));
  const dropped = own.filter((setting) => !last.has(identityOf(setting)));
  const unwritable = new Map<string, Diagnostic | undefined>(
    Object.values(SHARED_FILES).map((file) => [file, checkWritable(file, destination)]),
  );
  const handWritten = lazy(() => handWrittenEntries(destination));

  for (const entry of entries) {
    const identity = identityOf(entry);
    const secret = checkSecret(disk, entry);
    if (secret) placed.secretive.push(entry);
    const isSourced = sourced.has(identity);
    if (last.get(identity) !== entry) {
      if (isEntryInPlace(entry)) found.add(repeated(entry));
    } else if (!users.has(entry) || isSourced) {
      if (isSourced) placed.held.push(entry);
      if (isSourced && users.has(entry)) placed.known.push(entry);
    } else {
      const refusal =
        entry.problems[0] ??
        secret ??
        excluded(entry, destination) ??
        hasOtherValue(entry, own) ??
        (isEntryInPlace(entry)
          ? (unwritable.get(entry.file) ?? namesPluginRoot(entry))
          : (hasOtherValue(entry, handWritten()) ?? checkScripts(entry) ?? hasOlderHook(entry, dropped)));
      if (refusal) found.add(refusal, entry.problems.slice(1));
      else for (const list of [placed.fresh, placed.held]) list.push(entry);
    }
  }
  return found.result(placed);
}

/** The entries of the project's own pieces and servers. */
function ownEntries({ catalogue, config }: Destination): Setting[] {
  const shipped = <T extends Definition>(index: Index<T>, excludedIds: string[] = []): T[] =>
    [...index.keys()].flatMap((id) => (isListed(id, excludedIds) ? [] : (ownDefinition(index, id) ?? [])));
  return [
    ...shipped(catalogue.settings, config.exclude?.settings).flatMap(settingsOf),
    ...shipped(catalogue.mcp, config.exclude?.mcp).flatMap(({ read, source }) =>
      entriesIn(SHARED_FILES.mcp, orFail(read())).map((entry) => ({ ...entry, origin: source.file })),
    ),
  ];
}

/** What the user wrote in the project's shared files. */
function handWrittenEntries({ disk }: Destination): Setting[] {
  const all = (["settings", "mcp"] as const).flatMap((kind) => {
    const file = SHARED_FILES[kind];
    const origin = outputFile(CLAUDE_FOLDER, file);
    return entriesIn(file, unplaced(jsonFields(disk.find(origin)))).map((entry) => ({
      ...entry,
      kind,
      id: "",
      file,
      origin,
    }));
  });
  return usersEntries(disk, all);
}

/** Why a compile could not write a shared file, such as that it is a link out of the project. */
function checkWritable(file: string, { disk }: Destination): Diagnostic | undefined {
  const probe: Entry = { file, type: "container", keys: [], value: {}, origin: SOURCES, place: () => ({}) };
  const [problem] = planEntries(disk, emptyManifest(), { dir: CLAUDE_FOLDER, files: [], entries: [probe] }).diagnostics;
  return problem && skippedBecause(problem);
}

function nameOf({ kind, id, keys }: ImportEntry): string {
  return kind === "mcp" ? `the server "${id}"` : `\`${keys.join(".")}\``;
}

function repeated(entry: ImportEntry): Diagnostic {
  const help = "Delete this one, or it stays when you remove the other from its source.";
  return notImported(`${nameOf(entry)} has this entry again below`, entry.place(), help);
}

/** If the config excludes it, the next compile would remove the imported entry. */
function excluded({ kind, id, origin }: ImportEntry, { config }: Destination): Diagnostic | undefined {
  if (!isListed(id, config.exclude?.[kind] ?? [])) return undefined;
  const why = `the config leaves out the ${kind === "mcp" ? "server" : "settings piece"} "${id}"`;
  return notImported(why, { file: origin }, "Remove it from `exclude` there. Then import again.");
}

/** Lists and objects add up. A single value leaves no room for another, at its key or below it. */
function hasOtherValue(entry: ImportEntry, others: Setting[]): Diagnostic | undefined {
  const covers = (a: Setting, b: Setting): boolean => a.type === "key" && a.keys.every((key, at) => b.keys[at] === key);
  const other = others.find(
    (setting) => (covers(setting, entry) || covers(entry, setting)) && identityOf(setting) !== identityOf(entry),
  );
  const help = "To take this one, remove the other and import again.";
  return other && notImported(`${nameOf(entry)} has another value in ${other.origin}`, entry.place(), help);
}

/** A hook that has changed since an earlier import, here or there, would run twice. */
function hasOlderHook(entry: ImportEntry, dropped: Setting[]): Diagnostic | undefined {
  const [top, event] = entry.keys;
  if (top !== "hooks") return undefined;
  const other = dropped.find(
    ({ keys, value }) => keys[0] === top && keys[1] === event && kinsOf(value)[0] === kinsOf(entry.value)[0],
  );
  const help = "To take this one, remove the other and import again. To run both, copy this one by hand.";
  return (
    other && notImported(`a different ${event} hook in ${other.origin} runs the same program`, entry.place(), help)
  );
}

/** A compile gives that variable a meaning, which it does not have now. */
function namesPluginRoot(entry: ImportEntry): Diagnostic | undefined {
  if (!commandsIn([entry]).some((text) => scriptPaths(text).some(({ inPlugin }) => inPlugin))) return undefined;
  const help = "Write the path from .claude/ instead. Then import again.";
  return notImported("CLAUDE_PLUGIN_ROOT is set only in a plugin", entry.place(), help);
}
