import { Collector, type Result } from "../../../diagnostics/result.js";
import type { Workspace } from "../../../fs/workspace.js";
import type { LoadedKind } from "../../../kinds/catalogue.js";
import type { Entry } from "../../../output/entries/entry.js";
import { mapStrings } from "../../../syntax/fields.js";
import { checkPluginEntries, renamedTools } from "../differences.js";
import type { Left } from "../left.js";
import { type Destination, type Placed, placeItems } from "../placement.js";
import type { Origin } from "../read-origin.js";
import { announceEntries, checkLeftBehind } from "./announce.js";
import { type ImportEntry, isEntryInPlace } from "./entry.js";
import { placeEntries } from "./place-entries.js";
import { readEntries } from "./read-entries.js";
import { OriginScripts, onlyCompiled } from "./scripts.js";
import { awayFrom } from "./secrets.js";
import { type EntrySource, entrySources } from "./write-entries.js";

export interface SetupSurvey {
  scripts: Placed;
  sources: EntrySource[];
  /** The entries of the project's shared files that become agentcc's. */
  adopted: ImportEntry[];
  /** The files that entries were read from. */
  files: string[];
  /** The old start of each of a plugin's tool names, with the new one. */
  tools: Map<string, string>;
  left: Left[];
}

export interface SetupDestination extends Destination {
  kinds: LoadedKind[];
  /** Entries that are outputs, although the manifest does not say so. */
  outputs: Entry[];
  /** Whether a file needs no import. */
  skips(file: string): boolean;
}

/** Works out what becomes of a folder's settings, hooks, servers and scripts. */
export function surveySetup(workspace: Workspace, origin: Origin, destination: SetupDestination): Result<SetupSurvey> {
  const found = new Collector();
  const read = found.take(readEntries(workspace, origin));
  const tools = renamedTools(origin, read);
  // A guard whose matcher kept a tool's old name would never run.
  const rename = (text: string): string => [...tools].reduce((result, [old, now]) => result.replaceAll(old, now), text);
  const entries = tools.size === 0 ? read : read.map((entry) => ({ ...entry, value: mapStrings(entry.value, rename) }));

  const originScripts = new OriginScripts(workspace, origin, destination.skips);
  const checkScripts = (entry: ImportEntry) => originScripts.checkFree(entry);
  const placed = found.take(placeEntries(entries, { ...destination, checkScripts }));
  const sources = found.take(entrySources(placed, destination));
  const added = sources.flatMap((source) => source.entries);
  const held = placed.held.filter((entry) => added.includes(entry) || !placed.fresh.includes(entry));

  const { items, left } = found.take(originScripts.read(held));
  const { fresh, known } = found.take(placeItems(items, destination));
  const compiled = new Set(onlyCompiled(workspace.disk.root, [...fresh, ...known], held));
  const scripts = {
    fresh: fresh.filter((item) => compiled.has(item)),
    known: known.filter((item) => compiled.has(item)),
  };
  found.add(
    announceEntries(destination.kinds, sources),
    checkPluginEntries(origin, added, scripts.fresh),
    scripts.fresh.length + added.length > 0 ? checkLeftBehind(origin, left) : [],
  );
  const adopted = [...added, ...placed.known].filter(isEntryInPlace);
  const files = [...new Set(entries.map((entry) => entry.origin))];
  return {
    value: { scripts, sources, adopted, files, tools, left },
    diagnostics: awayFrom(placed.secretive, found.diagnostics),
  };
}
