import { posix } from "node:path";
import type { FileInfo } from "./disk-file.js";

/** A file as it would be once saved. */
export interface UnsavedFile {
  /** Relative to the project. */
  path: string;
  /** Undefined when the file is to be deleted. */
  content: string | Buffer | undefined;
  mode?: number;
}

/** A folder's changed entries by name. Undefined marks a deleted one. */
type Changes = Map<string, "file" | "folder" | undefined>;

/** Unsaved files and the folders above them. Their stamps are random, so nothing cached on disk is reused for them. */
export class Overlay {
  private readonly infos = new Map<string, FileInfo | undefined>();
  private readonly folders = new Map<string, Changes>();

  constructor(files: readonly UnsavedFile[]) {
    for (const { path, content, mode = 0o644 } of files) {
      const unsaved = typeof content === "string" ? Buffer.from(content) : content;
      this.infos.set(path, unsaved && { stamp: Math.random(), mode, size: unsaved.length, kind: "file", unsaved });
      for (let child = path; child !== "."; child = posix.dirname(child)) {
        const folder = posix.dirname(child);
        const changes: Changes = this.folders.get(folder) ?? new Map();
        this.folders.set(folder, changes.set(posix.basename(child), child === path ? unsaved && "file" : "folder"));
        this.infos.set(folder, { stamp: Math.random(), mode: 0o755, size: 0, kind: "folder" });
      }
    }
  }

  has(path: string): boolean {
    return this.infos.has(path);
  }

  stat(path: string): FileInfo | undefined {
    return this.infos.get(path);
  }

  entriesOf(folder: string): Changes | undefined {
    return this.folders.get(folder);
  }
}
