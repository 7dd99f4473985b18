import { compare } from "../diagnostics/compare.js";
import { attemptInto, type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import type { Disk } from "../fs/disk.js";
import { decode } from "../fs/text.js";
import { parseJsonObject } from "../syntax/json.js";

export const MANIFEST_NAME = ".agentcc.json";
const MANIFEST_VERSION = 1;

/** What agentcc wrote in an output folder: a SHA-256 for each path. */
export interface Manifest {
  files: Map<string, string>;
  /** What a run was about to write. Present only while it writes, or after it was killed. */
  pending: Map<string, string>;
}

export function emptyManifest(): Manifest {
  return { files: new Map(), pending: new Map() };
}

/** A manifest with any fault proves nothing, and reads as empty. */
export function parseManifest(file: string, bytes: Buffer): { manifest: Manifest; diagnostics: Diagnostic[] } {
  const { version, files, pending = {} } = parseJsonObject(decode(bytes) ?? "") ?? {};
  if (typeof version === "number" && version > MANIFEST_VERSION) {
    const message = `this manifest is in format ${version}, and this agentcc reads format ${MANIFEST_VERSION}`;
    return {
      manifest: emptyManifest(),
      diagnostics: [diagnostic("unsupported-version", message, { file }, "Upgrade agentcc.")],
    };
  }
  const [written, intended] = [entries(files), entries(pending)];
  if (version === MANIFEST_VERSION && written && intended) {
    return { manifest: { files: written, pending: intended }, diagnostics: [] };
  }
  const message = "the manifest is damaged, so no file counts as agentcc's unless it equals its source";
  const help = "A compile writes it anew. If git has a good copy, restore that first, so that old outputs are removed.";
  return { manifest: emptyManifest(), diagnostics: [diagnostic("manifest-damaged", message, { file }, help)] };
}

/** Sorted, one file a line, so that it merges well. */
export function formatManifest({ files, pending }: Manifest): string {
  const block = (key: string, map: Map<string, string>): string => {
    const lines = [...map.keys()].sort(compare).map((path) => `\n    ${JSON.stringify(path)}: "${map.get(path)}"`);
    return `,\n  "${key}": {${lines.join(",")}\n  }`;
  };
  return `{\n  "version": ${MANIFEST_VERSION}${block("files", files)}${pending.size > 0 ? block("pending", pending) : ""}\n}\n`;
}

const LEAVES_FOLDER = /(?:^|[/\\])\.{0,2}(?:[/\\]|$)|^[A-Za-z]:|\0/;

function entries(value: unknown): Map<string, string> | undefined {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  const pairs = Object.entries(value);
  const sound = pairs.every(
    ([path, hash]) => !LEAVES_FOLDER.test(path) && typeof hash === "string" && hash.length === 64,
  );
  return sound ? new Map(pairs) : undefined;
}

export interface FoundManifest {
  manifest: Manifest;
  diagnostics: Diagnostic[];
}

/** The manifest of an output folder; an empty one when there is none. */
export function readManifest(disk: Disk, dir: string): FoundManifest {
  const diagnostics: Diagnostic[] = [];
  const source = disk.find(`${dir}/${MANIFEST_NAME}`);
  const parsed = source && attemptInto(diagnostics, () => parseManifest(source.file, source.bytes()));
  return parsed ?? { manifest: emptyManifest(), diagnostics };
}
