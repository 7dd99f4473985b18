import { closeSync, openSync, readFileSync, readSync } from "node:fs";

const shared = Buffer.allocUnsafeSlow(64 * 1024);

/**
 * The bytes of a file that is expected to have this size. They hold only until the next call: for a small file, a buffer
 * of its own costs more than the read.
 */
export function readBriefly(path: string, size = shared.length): Buffer {
  if (size >= shared.length) return readFileSync(path);
  const file = openSync(path, "r");
  try {
    return readSync(file, shared, 0, size + 1, 0) === size ? shared.subarray(0, size) : readFileSync(file);
  } finally {
    closeSync(file);
  }
}
