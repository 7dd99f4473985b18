import type { Cache } from "./cache.js";
import { CacheFile } from "./cache-file.js";
import type { Disk } from "./disk.js";

type Row = [key: string, stamp: string | number, value: unknown];

/** The results of earlier runs: parsed files, folder listings, and the hash and warnings of each output. */
export class StoredCache implements Cache {
  private readonly file: CacheFile;
  private readonly earlier = new Map<string, Row>();
  private readonly used = new Map<string, Row>();

  constructor(disk: Disk, name: string) {
    this.file = new CacheFile(disk, `${name}.results`);
    const rows = this.file.read<Row[]>();
    for (const row of Array.isArray(rows) ? rows : []) this.earlier.set(row[0], row);
  }

  get<T>(key: string, stamp: string | number): T | undefined {
    const row = this.used.get(key) ?? this.earlier.get(key);
    if (row?.[1] !== stamp) return undefined;
    this.used.set(key, row);
    return row[2] as T;
  }

  set(key: string, stamp: string | number, value: unknown): void {
    this.used.set(key, [key, stamp, value]);
  }

  /** After a run over the whole project, what it did not use belongs to sources that are gone. */
  save({ dropUnused }: { dropUnused: boolean }): void {
    this.file.write([...(dropUnused ? this.used : new Map([...this.earlier, ...this.used])).values()]);
  }
}
