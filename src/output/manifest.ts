import { compare } from "../diagnostics/compare.js";
import { diagnostic } from "../diagnostics/diagnostic.js";
import { attempt, type Result } from "../diagnostics/result.js";
import type { Disk } from "../fs/disk.js";
import type { FileInfo } from "../fs/disk-file.js";
import { decode } from "../fs/text.js";
import { parseJsonObject } from "../syntax/json.js";

export const MANIFEST_NAME = ".agentcc.json";
/** New files wait here before they move into place. It is in the output folder, so no rename crosses a file system. */
export const STAGING_NAME = ".agentcc-staging";
const MANIFEST_VERSION = 1;

/** What agentcc wrote in an output folder: a SHA-256 for each path. */
export interface Manifest {
  files: Map<string, string>;
  /** What a run was about to write. Present only while it writes, or after it was killed. */
  pending: Map<string, string>;
}

function emptyManifest(): Manifest {
  return { files: new Map(), pending: new Map() };
}

/** A manifest with any error is treated as empty, so that it lets nothing be overwritten. */
function parseManifest(file: string, bytes: Buffer): Result<Manifest> {
  const { version, files, pending = {} } = parseJsonObject(decode(bytes) ?? "") ?? {};
  if (typeof version === "number" && version > MANIFEST_VERSION) {
    const message = `this manifest is in format ${version}, and this agentcc reads format ${MANIFEST_VERSION}`;
    return {
      value: emptyManifest(),
      diagnostics: [diagnostic("unsupported-version", message, { file }, "Upgrade agentcc.")],
    };
  }
  const [written, intended] = [entries(files), entries(pending)];
  if (version === MANIFEST_VERSION && written && intended) {
    return { value: { files: written, pending: intended }, diagnostics: [] };
  }
  const message = "the manifest is damaged, so no file counts as agentcc's unless it equals its source";
  const help = "A compile writes it anew. If git has a good copy, restore that first, so that old outputs are removed.";
  return { value: emptyManifest(), diagnostics: [diagnostic("manifest-damaged", message, { file }, help)] };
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

/** A run asks for the manifest several times, and at 2,000 agents it is 200 KB. */
const parsed = new WeakMap<FileInfo, Result<Manifest>>();

/** The manifest of an output folder; an empty one when there is none. */
export function readManifest(disk: Disk, dir: string): Result<Manifest> {
  const file = `${dir}/${MANIFEST_NAME}`;
  const info = disk.stat(file);
  if (!info) return { value: emptyManifest(), diagnostics: [] };
  let result = parsed.get(info);
  if (!result) {
    const { value: bytes, diagnostics } = attempt(() => disk.open(file).bytes());
    result = bytes ? parseManifest(file, bytes) : { value: emptyManifest(), diagnostics };
    parsed.set(info, result);
  }
  return result;
}

/** Tells whether agentcc wrote a file, given from the project, in the output folder `dir`. */
export function generatedIn(disk: Disk, dir: string): (file: string) => boolean {
  let manifest: Manifest | undefined;
  return (file) => {
    manifest ??= readManifest(disk, dir).value;
    const path = file.slice(dir.length + 1);
    return file.startsWith(`${dir}/`) && (manifest.files.has(path) || manifest.pending.has(path));
  };
}
