import { type DiffSide, diffFile } from "../../output/diff.js";
import { pathInRepository } from "../../project/sources/cached-file.js";
import { changedFiles, type ItemChange, type ItemFile } from "./items.js";

/** A change in a git source, as a unified diff. */
export function diffItem(change: ItemChange): string {
  const side = (file: ItemFile | undefined): DiffSide =>
    file && { name: pathInRepository(file.file) ?? file.file, content: file.bytes() };
  return changedFiles(change)
    .map(({ old, now }) => diffFile(side(old), side(now)))
    .join("");
}
