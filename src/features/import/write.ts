import { dirname, join } from "node:path";
import fs from "fs-extra";
import type { Disk } from "../../fs/disk.js";
import { sha256 } from "../../fs/hash.js";
import { ensureStateFolder, replaceFile } from "../../fs/state-folder.js";
import { formatManifest, MANIFEST_NAME, type Manifest } from "../../output/manifest.js";
import { outputMode } from "../../output/ownership.js";
import { DEFAULT_OUTPUT } from "../../pipeline/prompt-options.js";
import { type ImportItem, SOURCES } from "./item.js";

/** Each source appears whole or not at all, so an import that was cut short can be run again. */
export function writeSources(disk: Disk, sources: Pick<ImportItem, "target" | "files">[]): void {
  const staging = ensureStateFolder(disk.root, "import");
  try {
    fs.emptyDirSync(staging);
    for (const [index, { files }] of sources.entries()) {
      for (const { name, bytes, mode } of files) {
        const path = join(staging, String(index), name);
        fs.outputFileSync(path, bytes);
        if (mode !== undefined) fs.chmodSync(path, outputMode(mode));
      }
    }
    for (const [index, { target }] of sources.entries()) {
      const path = disk.absolute(`${SOURCES}/${target}`);
      fs.ensureDirSync(dirname(path));
      fs.moveSync(join(staging, String(index)), path);
    }
  } finally {
    fs.removeSync(staging);
  }
}

/** Records files as agentcc's. Each hash is of the copy that was saved, so a later edit is still a conflict. */
export function takeOwnership(disk: Disk, manifest: Manifest, copies: Map<string, string>): void {
  if (copies.size === 0) return;
  const files = new Map(manifest.files);
  for (const [file, copy] of copies)
    files.set(file.slice(DEFAULT_OUTPUT.length + 1), sha256(fs.readFileSync(disk.absolute(copy))));
  replaceFile(disk.absolute(`${DEFAULT_OUTPUT}/${MANIFEST_NAME}`), formatManifest({ ...manifest, files }));
}
