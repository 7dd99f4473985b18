import { type Zippable, zipSync } from "fflate";
import { sha256 } from "../../fs/hash.js";
import type { Artifact } from "../../output/artifact.js";
import { modeOf, type PluginFile } from "./plugin-file.js";

const UNIX = 3;
const REGULAR_FILE = 0o100000;

export function archivePath(name: string, version: string): string {
  return `archives/${name}-${version}.zip`;
}

/** The plugin that a path of the marketplace belongs to, as a file or as an archive. */
export function pluginOf(path: string): string | undefined {
  return (/^plugins\/([^/]+)\//.exec(path) ?? /^archives\/([^.]+?)-\d+\.\d+\.\d+.*\.zip$/.exec(path))?.[1];
}

/** The same files, in the same order, give the same archive on every machine. */
export function archive(path: string, files: PluginFile[], origin: string): Artifact {
  // The format stores local time, so a local date is the same in every zone.
  const mtime = new Date(2000, 0, 1, 12);
  const entries: Zippable = Object.fromEntries(
    files.map((file) => [file.path, [file.bytes, { mtime, os: UNIX, attrs: (REGULAR_FILE | modeOf(file)) * 0x10000 }]]),
  );
  const bytes = Buffer.from(zipSync(entries));
  return { path, origin, hash: sha256(bytes), content: () => bytes };
}
