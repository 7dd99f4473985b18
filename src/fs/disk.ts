import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { compare } from "../diagnostics/compare.js";
import { attempt } from "../diagnostics/result.js";
import { isSystemError } from "../diagnostics/system-error.js";
import { DiskFile, type FileInfo, unreadable } from "./disk-file.js";
import { LIMITS } from "./limits.js";
import { Overlay, type UnsavedFile } from "./overlay.js";
import type { SourceFile } from "./source-file.js";
import { stampOf } from "./stamp.js";

export interface FolderEntry {
  name: string;
  /** A link is not followed. Devices and pipes count as files. */
  kind: "file" | "folder" | "link";
}

/**
 * One run's view of the disk. It records every path that it looks at, absent ones too, so a later run can prove that
 * nothing changed by looking at the same paths. Paths are relative to the project.
 */
export class Disk {
  readonly root: string;
  readonly seen = new Map<string, FileInfo | undefined>();
  /** False once the run has read something that `seen` cannot record, such as git's history. */
  sawEverything = true;
  private readonly started = Date.now();
  private readonly overlay: Overlay | undefined;
  /** The views of this run, by their folders. All of them share this map. */
  private views = new Map<string, Disk>();

  /** `unsaved` files are laid over the real ones, to try a change before it is written. */
  constructor(
    root: string,
    private readonly unsaved: readonly UnsavedFile[] = [],
  ) {
    this.overlay = unsaved.length > 0 ? new Overlay(unsaved) : undefined;
    // Without links in it, `..` in a relative path means what it says.
    this.root = realpathSync.native(root);
    this.views.set(this.root, this);
  }

  /** The same run's view from another project's folder, such as a package. It has the same unsaved files. */
  at(dir: string): Disk {
    const root = this.real(dir);
    let view = this.views.get(root);
    if (!view) {
      const fromThere = (file: string): string => relative(root, this.absolute(file)).replaceAll(sep, "/");
      view = new Disk(
        root,
        this.unsaved.map((file) => ({ ...file, path: fromThere(file.path) })),
      );
      view.views = this.views.set(root, view);
    }
    return view;
  }

  /** What every view of this run has looked at, by its path from here. */
  *allSeen(): Iterable<[file: string, info: FileInfo | undefined]> {
    yield* this.seen;
    for (const view of this.views.values())
      if (view !== this) for (const [file, info] of view.seen) yield [this.relative(view.absolute(file)), info];
  }

  /** The paths that a result depends on. */
  *inputs(): Iterable<string> {
    for (const [file] of this.allSeen()) yield file;
  }

  /** Whether `allSeen` proves all that this run has read. */
  get isRecorded(): boolean {
    return [...this.views.values()].every(({ sawEverything }) => sawEverything);
  }

  absolute(file: string): string {
    return sep === "/" && file[0] !== "/" && !file.startsWith("..") ? `${this.root}/${file}` : resolve(this.root, file);
  }

  /** The name by which this class and diagnostics know a path. */
  relative(path: string): string {
    return relative(this.root, resolve(this.root, path)).replaceAll(sep, "/") || ".";
  }

  stat(file: string): FileInfo | undefined {
    const known = this.seen.get(file);
    return known !== undefined || this.seen.has(file) ? known : this.look(file, this.started);
  }

  /** Looks again at a path that this run has just changed. */
  refresh(file: string): FileInfo | undefined {
    return this.look(file, Number.POSITIVE_INFINITY);
  }

  /** Drops what was seen of some paths, so that they are looked at again. */
  forget(matches: (file: string) => boolean): void {
    for (const file of this.seen.keys()) if (matches(file)) this.seen.delete(file);
  }

  /** Starts the count of how often each file was opened again, for a build that follows an attempt at a shorter way. */
  forgetOpened(): void {
    for (const info of this.seen.values()) if (info) info.opened = 0;
  }

  /** The path with every link resolved, even if its last parts do not exist yet. */
  real(file: string): string {
    const path = this.absolute(file);
    try {
      return realpathSync.native(path);
    } catch {
      return dirname(path) === path ? path : join(this.real(dirname(path)), basename(path));
    }
  }

  isFolder(file: string): boolean {
    return this.stat(file)?.kind === "folder";
  }

  /** A folder's entries, sorted. Empty when it is no folder. Throws a Failure when it cannot be read. */
  list(dir: string): FolderEntry[] {
    // The folder's stamp is taken first, and changes when an entry comes or goes.
    if (!this.isFolder(dir)) return [];
    let entries: FolderEntry[] = [];
    try {
      entries = readdirSync(this.absolute(dir), { withFileTypes: true }).map((entry) => ({
        name: entry.name,
        kind: entry.isDirectory() ? "folder" : entry.isSymbolicLink() ? "link" : "file",
      }));
    } catch (error) {
      const onlyInOverlay = this.overlay?.has(dir) && isSystemError(error) && error.code === "ENOENT";
      if (!onlyInOverlay) throw unreadable(dir, error);
    }
    const changed = this.overlay?.entriesOf(dir);
    if (changed) {
      // A folder above an unsaved file may be a link, and stays one.
      entries = entries.filter(({ name }) => !changed.has(name) || changed.get(name) === "folder");
      const kept = new Set(entries.map(({ name }) => name));
      for (const [name, kind] of changed) if (kind && !kept.has(name)) entries.push({ name, kind });
    }
    return entries.sort((a, b) => compare(a.name, b.name));
  }

  /** Empty when there is no such file, or it is not text. */
  textOrEmpty(file: string): string {
    return attempt(() => this.find(file)?.text()).value ?? "";
  }

  /** The file, if there is anything at that path. */
  find(file: string, limit?: number): SourceFile | undefined {
    return this.stat(file) && this.open(file, limit);
  }

  /** A file that is expected to exist. If it cannot be read, reading it says why. */
  open(file: string, textLimit: number = LIMITS.textBytes): SourceFile {
    const info = this.stat(file);
    if (info) info.opened = (info.opened ?? 0) + 1;
    return new DiskFile(file, this, info, textLimit);
  }

  private look(file: string, trustedBefore: number): FileInfo | undefined {
    const info = this.overlay?.has(file) ? this.overlay.stat(file) : this.statOnDisk(file, trustedBefore);
    this.seen.set(file, info);
    return info;
  }

  private statOnDisk(file: string, trustedBefore: number): FileInfo | undefined {
    try {
      // The system follows `..` itself, and `resolve` would cost as much as the look.
      const path = sep === "/" && file.startsWith("../") ? `${this.root}/${file}` : this.absolute(file);
      const stats = statSync(path, { throwIfNoEntry: false });
      return (
        stats && {
          stamp: stampOf(stats, trustedBefore),
          mode: stats.mode & 0o777,
          size: stats.size,
          opened: 0,
          kind: stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other",
        }
      );
    } catch (error) {
      const absent = isSystemError(error) && error.code === "ENOTDIR";
      return absent ? undefined : { stamp: Math.random(), mode: 0, size: 0, kind: "other" };
    }
  }
}
