import { attempt } from "../diagnostics/result.js";
import type { Disk } from "../fs/disk.js";
import { sha256 } from "../fs/hash.js";

/** What is on disk at an output's path. */
export interface OutputOnDisk {
  hash: string;
  /** Whether it has this hash, or would have but for line ends that a checkout converted. */
  matches(hash: string | undefined): boolean;
}

/** Undefined for anything that is not a readable file, which the plan then reports as being in the way. */
export function readOutput(disk: Disk, file: string): Buffer | undefined {
  return disk.stat(file)?.kind === "file" ? attempt(() => disk.open(file).bytes()).value : undefined;
}

export function readOnDisk(disk: Disk, file: string): OutputOnDisk | undefined {
  const bytes = readOutput(disk, file);
  if (!bytes) return undefined;
  const own = sha256(bytes);
  const converted = (): string[] => {
    if (bytes.includes(0)) return [];
    const lf = bytes.toString("latin1").replaceAll("\r\n", "\n");
    return [lf, lf.replaceAll("\n", "\r\n")].map((text) => sha256(Buffer.from(text, "latin1")));
  };
  return { hash: own, matches: (hash) => hash !== undefined && (hash === own || converted().includes(hash)) };
}

/** The hash that text with CRLF would have with LF. Undefined for any other content. */
export function hashWithLf(bytes: Buffer): string | undefined {
  if (!bytes.includes("\r\n") || bytes.includes(0)) return undefined;
  return sha256(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}

/** A copy's mode is its source's, and always lets its owner replace it. */
export function outputMode(sourceMode: number): number {
  return sourceMode | 0o200;
}

/** Write bits for others follow the umask of whoever checked the file out, so they do not count. */
export function hasMode(actual: number, wanted: number | undefined): boolean {
  return (
    wanted === undefined ||
    process.platform === "win32" ||
    (outputMode(actual) & 0o755) === (outputMode(wanted) & 0o755)
  );
}
