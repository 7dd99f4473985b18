import type { Stats } from "node:fs";

/**
 * A file's stamp: a 53-bit hash of its times, size, inode and mode, which changes whenever its content may have.
 * `trustedBefore` is when the run started.
 */
export function stampOf({ ctimeMs, mtimeMs, size, ino, mode }: Stats, trustedBefore: number): number {
  // A file that changed within the clock's last tick could change again and keep its times, so it gets a stamp that
  // matches nothing. Times in whole seconds mean a file system whose tick is up to two seconds.
  const coarse = ctimeMs % 1000 === 0;
  if (coarse ? ctimeMs > Date.now() - 2500 : ctimeMs > trustedBefore - 20) return Math.random();
  numbers[0] = ctimeMs;
  numbers[1] = mtimeMs;
  numbers[2] = size;
  numbers[3] = ino;
  let high = mode;
  let low = 0x9e3779b9;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? 0;
    high = Math.imul(high ^ word, 0x85ebca6b);
    high ^= high >>> 13;
    low = Math.imul(low ^ word, 0xc2b2ae35);
    low ^= low >>> 16;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;
}

const numbers = new Float64Array(4);
const words = new Int32Array(numbers.buffer);

/** Stamps as one text. Printing such long numbers takes many times as long. */
export function packStamps(stamps: number[]): string {
  const bytes = Buffer.allocUnsafe(stamps.length * 8);
  for (let index = 0; index < stamps.length; index++) bytes.writeDoubleLE(stamps[index] ?? 0, index * 8);
  return bytes.toString("base64");
}
