import { posix } from "node:path";
import { sha256 } from "../fs/hash.js";

/** A file that a build wants in its output folder. */
export interface Artifact {
  /** Relative to the output folder, with forward slashes. */
  readonly path: string;
  readonly hash: string;
  /** The hash with LF line ends, for a copy that has CRLF. It is the same in every checkout. */
  readonly lfHash?: string;
  /** Set when the source is in this clone alone, so the manifest must not name the file. */
  readonly local?: boolean;
  /** Set for copies, which keep their source's mode. */
  readonly mode?: number;
  /** The source to edit instead of this file, relative to the project. */
  readonly origin: string;
  /** The sources whose text is in it, relative to the project. Default: the origin. */
  parts?(): string[];
  /** Called only for a file that is written or shown, so a cached one is never built. */
  content(): Buffer;
  /** The same without a copy, where files share a part. */
  pieces?(): Buffer[];
}

export function textArtifact(path: string, text: string, origin: string, mode?: number): Artifact {
  const bytes = Buffer.from(text);
  return { path, origin, mode, hash: sha256(bytes), content: () => bytes };
}

/** A path of the output folder `dir`, from the project. That of a shared file may lead one folder up. */
export function outputFile(dir: string, path: string): string {
  return path.startsWith("../") ? posix.join(dir, path) : `${dir}/${path}`;
}
