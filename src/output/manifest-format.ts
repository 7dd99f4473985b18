import { compare } from "../diagnostics/compare.js";
import { diagnostic } from "../diagnostics/diagnostic.js";
import type { Result } from "../diagnostics/result.js";
import { mergeSides } from "../fs/merge-sides.js";
import { parseJsonObject } from "../syntax/json.js";

/** Format 3 adds `entries`, and is written only when there are any, so that an older agentcc reads the rest. */
const VERSION = 3;
const SLOTS = 256;
const ENTRY_SLOTS = 64;

/** What agentcc wrote in an output folder: a SHA-256 for each path. */
export interface Manifest {
  /** The projects that wrote it, as `owner.ts` names them. Format 1 does not say. */
  projects: string[];
  files: Map<string, string>;
  /** The same for the entries of shared files, each under `/FILE#POINTER`. */
  entries: Map<string, string>;
  /** Other hashes that files and entries may have: what a killed run was about to write, or their side of a merge conflict. */
  pending: Map<string, string>;
  /** Set when it was read from both sides of a merge conflict. */
  conflicted?: true;
}

export function emptyManifest(): Manifest {
  return { projects: [], files: new Map(), entries: new Map(), pending: new Map() };
}

/** A manifest with any error but a merge conflict is treated as empty, so that it lets nothing be overwritten. */
export function parseManifest(file: string, text: string): Result<Manifest> {
  const data = parseJsonObject(text);
  const sides = data ? undefined : mergeSides(text);
  const version = sides ? Math.max(...sides.map(versionIn)) : data?.version;
  if (typeof version === "number" && version > VERSION) {
    const message = `this manifest is in format ${version}, and this agentcc reads format ${VERSION}`;
    return {
      value: emptyManifest(),
      diagnostics: [diagnostic("unsupported-version", message, { file }, "Upgrade agentcc.")],
    };
  }
  if (version === 1 || version === 2 || version === VERSION) {
    const { projects = [], files, entries = {}, pending = {} } = data ?? {};
    const [written, shared, intended] = [files, entries, pending].map(hashesIn);
    if (written && shared && intended && isTextList(projects))
      return { value: { projects, files: written, entries: shared, pending: intended }, diagnostics: [] };
    const both = sides && readSides(sides);
    if (both) {
      const place = { file, line: text.slice(0, text.search(/^<{7}/m)).split("\n").length };
      const message = "the manifest holds an unresolved merge, so the files of both sides count as agentcc's";
      const help = "Building this folder again, without --strict, writes it anew. Then `git add` it.";
      return { value: both, diagnostics: [diagnostic("manifest-damaged", message, place, help)] };
    }
  }
  const message = "the manifest is damaged, so no file counts as agentcc's unless it equals its source";
  const help = "A compile writes it anew. If git has a good copy, restore that first, so that old outputs are removed.";
  return { value: emptyManifest(), diagnostics: [diagnostic("manifest-damaged", message, { file }, help)] };
}

function versionIn(text: string): number {
  return Number(/^\s*"version": (\d+)/m.exec(text)?.[1] ?? 0);
}

/** Reads by the line, since a side need not be JSON once git has merged the lines around its conflicts. */
function readSides(sides: string[]): Manifest | undefined {
  const manifest: Manifest = { ...emptyManifest(), conflicted: true };
  for (const [line] of sides.join("\n").matchAll(/^\s*".*": (?:"[0-9a-f]{64}"|\[.*\])/gm)) {
    const { projects = [], ...entry } = parseJsonObject(`{${line}}`) ?? {};
    const hashes = hashesIn(entry);
    if (!hashes || !isTextList(projects)) return undefined;
    manifest.projects = [...new Set([...manifest.projects, ...projects])];
    for (const [path, hash] of hashes) {
      const known = isEntryKey(path) ? manifest.entries : manifest.files;
      if (!known.has(path)) known.set(path, hash);
      else if (known.get(path) !== hash) manifest.pending.set(path, hash);
    }
  }
  return manifest;
}

/**
 * Git cannot merge changes to lines that touch. So a blank line follows each hash, which keeps edits apart, and the
 * hashes are spread between fixed dividers, which keeps additions and removals apart.
 */
export function formatManifest({ projects, files, entries, pending }: Manifest): string {
  const hasEntries = entries.size > 0 || [...pending.keys()].some(isEntryKey);
  const head = `  "version": ${hasEntries ? VERSION : 2},\n  "projects": ${JSON.stringify(projects)},\n`;
  const pairs = [...pending].map(([path, hash]) => `${JSON.stringify(path)}:"${hash}"`);
  const intended = pending.size > 0 ? `  "pending": {${pairs}},\n` : "";
  const shared = hasEntries ? `,\n  "entries": ${formatHashes(entries, ENTRY_SLOTS, (key) => key)}` : "";
  return `{\n${head}${intended}  "files": ${formatHashes(files, SLOTS, unitOf)}${shared}\n}\n`;
}

function formatHashes(hashes: Map<string, string>, count: number, unit: (key: string) => string): string {
  const slots = Array.from({ length: count }, () => "");
  for (const key of [...hashes.keys()].sort(compare))
    slots[slotOf(unit(key)) % count] += `    ${JSON.stringify(key)}: "${hashes.get(key)}",\n\n`;
  return `{\n${slots.map((lines, slot) => `${lines}    "/${slot}": null`).join(",\n")}\n  }`;
}

/** The files of one skill or plugin's part share a slot, so that adding it changes one place. */
function unitOf(path: string): string {
  return /^(?:plugins\/[^/]+\/)?[^/]*\/?[^/]*/.exec(path)?.[0] ?? path;
}

function slotOf(unit: string): number {
  // FNV-1a, folded.
  let hash = 0x811c9dc5;
  for (let index = 0; index < unit.length; index++) hash = Math.imul(hash ^ unit.charCodeAt(index), 0x01000193);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/** A shared file lies in the output folder or beside it. */
export function isEntryKey(key: string): boolean {
  return /^\/(?:\.\.\/)?[\w.-]+\.(?:json|md|toml)#\//.test(key);
}

const LEAVES_FOLDER = /(?:^|[/\\])\.{0,2}(?:[/\\]|$)|^[A-Za-z]:|\0/;

/** The hashes by path, less the dividers. Undefined unless all are sound. */
export function hashesIn(value: unknown): Map<string, string> | undefined {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  const pairs = Object.entries(value).filter(([path, hash]) => hash !== null || !path.startsWith("/"));
  const sound = pairs.every(
    ([path, hash]) => (isEntryKey(path) || !LEAVES_FOLDER.test(path)) && typeof hash === "string" && hash.length === 64,
  );
  return sound ? new Map(pairs) : undefined;
}

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}
