import type { Disk } from "../fs/disk.js";
import { sha256 } from "../fs/hash.js";
import { replaceFile } from "../fs/state-folder.js";
import { MANIFEST_NAME } from "./manifest.js";
import { formatManifest, type Manifest } from "./manifest-format.js";

/**
 * Records files of the output folder `dir` as agentcc's. `copies` has each one's backup, whose hash is the one that is
 * recorded, so an edit made since the backup is still a conflict.
 */
export function takeOwnership(disk: Disk, dir: string, manifest: Manifest, copies: Map<string, string>): void {
  if (copies.size === 0) return;
  const files = new Map(manifest.files);
  for (const [file, copy] of copies) files.set(file.slice(dir.length + 1), sha256(disk.open(copy).bytes()));
  replaceFile(disk.absolute(`${dir}/${MANIFEST_NAME}`), formatManifest({ ...manifest, files }));
}
