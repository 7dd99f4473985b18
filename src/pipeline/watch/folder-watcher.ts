import { existsSync, type FSWatcher, lstatSync, realpathSync, watch } from "node:fs";
import { dirname, join, sep } from "node:path";
import { isSystemError } from "../../diagnostics/system-error.js";

/**
 * Reports changes to a set of paths, including ones that do not exist yet. It watches folders and never files, so it
 * survives an editor that saves by renaming, and needs few of the system's watches.
 */
export class FolderWatcher {
  private readonly watchers = new Map<string, FSWatcher>();
  /** What each path leads to if it is a link, and otherwise the path itself. */
  private readonly targets = new Map<string, string>();
  /** Inputs that are folders. They were listed, so a new file in one counts. */
  private readonly listed = new Set<string>();
  private inputs = new Set<string>();
  private folders = new Set<string>();

  constructor(private readonly onChange: (path: string) => void) {}

  /** Follows exactly these absolute paths. True if that took a new watch, which may have missed a change. */
  follow(paths: string[]): boolean {
    this.inputs = new Set([...paths, ...paths.map((path) => this.targetOf(path))]);
    this.folders = new Set();
    for (const path of this.inputs) {
      for (let dir = dirname(path); !this.folders.has(dir); dir = dirname(dir)) this.folders.add(dir);
    }
    const wanted = new Set([...this.folders, ...[...this.inputs].filter((path) => this.listed.has(path))]);
    for (const dir of this.watchers.keys()) if (!wanted.has(dir)) this.drop(dir);
    return [...wanted].filter((dir) => !this.watchers.has(dir) && this.add(dir)).length > 0;
  }

  close(): void {
    for (const dir of this.watchers.keys()) this.drop(dir);
  }

  private targetOf(path: string): string {
    let target = this.targets.get(path);
    if (target === undefined) {
      const exists = existsSync(path);
      const stats = exists ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
      target = stats?.isSymbolicLink() ? realpathSync.native(path) : path;
      if (stats && !stats.isFile()) this.listed.add(path);
      if (exists) this.targets.set(path, target);
    }
    return target;
  }

  private add(dir: string): boolean {
    try {
      const watcher = watch(dir, (event, name) => this.changed(dir, event, name));
      this.watchers.set(
        dir,
        watcher.on("error", () => this.changed(dirname(dir), "rename", dir.slice(dirname(dir).length + 1))),
      );
      return true;
    } catch (error) {
      // A folder that is absent or closed to us is seen from the folder above it.
      if (isSystemError(error) && ["ENOENT", "ENOTDIR", "EACCES", "EPERM"].includes(error.code ?? "")) return false;
      throw error;
    }
  }

  private changed(dir: string, event: string, name: string | null): void {
    const path = join(dir, name ?? "");
    if (event === "rename") {
      this.targets.delete(path);
      // A watch dies with its folder, even if another of the same name has taken its place.
      if (this.watchers.has(path)) {
        for (const other of this.watchers.keys()) if (other === path || other.startsWith(path + sep)) this.drop(other);
      }
    }
    if (this.inputs.has(path) || this.folders.has(path) || this.inputs.has(dir)) this.onChange(path);
  }

  private drop(dir: string): void {
    this.watchers.get(dir)?.close();
    this.watchers.delete(dir);
  }
}
