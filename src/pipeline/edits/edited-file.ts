import { wrapBody } from "../../clients/portable/body.js";
import { resultOf } from "../../diagnostics/result.js";
import { NO_CACHE } from "../../fs/cache.js";
import type { Artifact } from "../../output/artifact.js";
import { cachedArtifact } from "../../output/cached-artifact.js";
import type { EditedFile } from "../job.js";
import type { SavedFile } from "./saved.js";

/** A saved output with its new text. */
export function editedFile(
  { dir, path, wrapping }: SavedFile,
  text: Buffer,
  origin: string,
  mode?: number,
): EditedFile {
  const content = wrapping ? wrapBody(wrapping, text) : text;
  const [file] = cachedArtifact(NO_CACHE, { path, origin, mode, stamp: 0, make: () => resultOf(content) }).value;
  return { dir, file: file as Artifact };
}
