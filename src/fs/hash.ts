import { createHash, hash } from "node:crypto";

export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data);
}

/** The hash of these pieces in a row. */
export function sha256Of(pieces: Uint8Array[]): string {
  if (pieces.length === 1 && pieces[0]) return sha256(pieces[0]);
  return pieces.reduce((hashing, piece) => hashing.update(piece), createHash("sha256")).digest("hex");
}
