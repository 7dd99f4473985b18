import { CacheFile } from "../fs/cache-file.js";
import type { Disk } from "../fs/disk.js";
import { ABSENT } from "../fs/disk-file.js";

interface Stored<T> {
  paths: string[];
  stamps: number[];
  result: T;
}

/** The result of the last clean run, with the stamp of every path that it read. It is valid while no stamp changes. */
export class Snapshot<T> {
  private readonly file: CacheFile;

  /** `settings` holds whatever else the result depends on. */
  constructor(
    private readonly disk: Disk,
    name: string,
    settings: unknown,
  ) {
    this.file = new CacheFile(disk, `${name}.snapshot`, settings);
  }

  /** The result, with the paths below `folders` that have changed since. Undefined if any other has, or one came or went. */
  recall(folders: string[] = []): { result: T; changed: string[] } | undefined {
    const stored = this.file.read<Stored<T>>();
    const changed: string[] = [];
    const holds = stored?.paths?.every((path, index) => {
      const before = stored.stamps[index];
      const now = this.disk.stat(path)?.stamp ?? ABSENT;
      if (before === now) return true;
      changed.push(path);
      return folders.some((folder) => `${path}/`.startsWith(`${folder}/`)) && before !== ABSENT && now !== ABSENT;
    });
    return stored && holds ? { result: stored.result, changed } : undefined;
  }

  record(result: T): void {
    if (!this.disk.isRecorded) return;
    const stored: Stored<T> = { paths: [], stamps: [], result };
    const known = new Map<string, number>();
    for (const [path, info] of this.disk.allSeen()) {
      const stamp = info?.stamp ?? ABSENT;
      // Packages read the same sources. A path that two of them saw differently is kept twice, and so never matches.
      if (known.get(path) === stamp) continue;
      known.set(path, stamp);
      stored.paths.push(path);
      stored.stamps.push(stamp);
    }
    this.file.write(stored);
  }
}
