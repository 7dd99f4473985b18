import { relative, sep } from "node:path";
import type { Disk } from "../fs/disk.js";
import { DEFINITION_FOLDERS } from "../kinds/registry.js";
import type { Artifact } from "../output/artifact.js";
import { packageRoot } from "../package.js";
import { pathInRepository } from "../project/sources/cached-file.js";

/** What to do about an edited or foreign file that stands where the output of `origin` goes. */
export function conflictHelp(
  disk: Disk,
  _dir: string,
  { origin }: Artifact,
  forceHint = "run again with --force",
): string {
  return `Move what you want to keep to ${placeToEdit(disk, origin)}, then ${forceHint}, which saves a copy first.`;
}

/** Where an edit belongs. One in the built-in library or in the cache of a git source would be lost. */
function placeToEdit(disk: Disk, origin: string): string {
  const copy = "a copy made by `agentcc eject`";
  const fetched = pathInRepository(origin);
  if (fetched) return `${fetched} in its source's repository, or to ${copy}`;
  const inPackage = relative(disk.real(packageRoot), disk.real(origin)).split(sep).join("/");
  return DEFINITION_FOLDERS.some((folder) => inPackage.startsWith(`${folder}/`))
    ? `${copy} (this comes from the built-in ${inPackage})`
    : origin;
}
