import { isUtf8 } from "node:buffer";
import { sha256 } from "../../fs/hash.js";
import type { Artifact } from "../../output/artifact.js";

/** A file of a plugin. Its bytes and mode are the same from every checkout, since the version follows them. */
export interface PluginFile {
  /** Relative to the plugin. */
  path: string;
  bytes: Buffer;
  executable: boolean;
  origin: string;
}

export function pluginFile(path: string, content: string | Buffer, origin: string, mode = 0): PluginFile {
  const given = typeof content === "string" ? Buffer.from(content) : content;
  const text = textOf(given);
  // Windows needs CRLF in batch files, and has no executable bit to give a script.
  const bytes =
    text === undefined ? given : Buffer.from(text.replace(/\r?\n/g, /\.(?:bat|cmd)$/i.test(path) ? "\r\n" : "\n"));
  return { path, bytes, origin, executable: (mode & 0o100) !== 0 || text?.startsWith("#!") === true };
}

/** Undefined for a binary file. A PDF may be all ASCII, and still breaks when its offsets move. */
function textOf(bytes: Buffer): string | undefined {
  return bytes.includes(0) || !isUtf8(bytes) || bytes.toString("latin1", 0, 5) === "%PDF-"
    ? undefined
    : bytes.toString();
}

export function modeOf({ executable }: PluginFile): number {
  return executable ? 0o755 : 0o644;
}

export function artifactIn(folder: string, file: PluginFile): Artifact {
  const { path, bytes, origin } = file;
  return { path: `${folder}/${path}`, origin, mode: modeOf(file), hash: sha256(bytes), content: () => bytes };
}
