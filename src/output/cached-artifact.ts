import { attemptInto, type Diagnostic, diagnostic, Failure } from "../diagnostics/diagnostic.js";
import type { Cache } from "../fs/cache.js";
import { sha256 } from "../fs/hash.js";
import type { Artifact } from "./artifact.js";

export interface Recipe {
  path: string;
  origin: string;
  mode?: number;
  /** Covers everything that the content and its diagnostics depend on. */
  stamp: string | number;
  /** Makes the content, adding warnings to `into`. May throw a Failure. */
  make(into: Diagnostic[]): Buffer;
}

interface Made {
  hash: string;
  diagnostics: Diagnostic[];
}

/** A wanted file. While the stamp holds, its hash and diagnostics come from the cache and nothing is made. */
export function cachedArtifact(
  cache: Cache,
  { path, origin, mode, stamp, make }: Recipe,
  into: Diagnostic[],
): Artifact[] {
  const key = `file ${path} ${origin}`;
  let made = cache.get<Made>(key, stamp);
  let bytes: Buffer | undefined;
  const diagnostics = made?.diagnostics ?? [];
  if (!made) bytes = attemptInto(diagnostics, () => make(diagnostics));
  for (const entry of diagnostics) into.push(entry);
  if (bytes) {
    made = { hash: sha256(bytes), diagnostics };
    cache.set(key, stamp, made);
  }
  if (!made) return [];
  const { hash } = made;
  return [{ path, origin, mode, hash, content: bytes ? constant(bytes) : () => remake(make, hash, origin) }];
}

/** A closure of its own, so that a finished file does not keep its recipe's inputs alive. */
function constant(bytes: Buffer): () => Buffer {
  return () => bytes;
}

function remake(make: Recipe["make"], hash: string, file: string): Buffer {
  const bytes = make([]);
  if (sha256(bytes) === hash) return bytes;
  throw new Failure(
    diagnostic("unreadable-file", "a source changed during the compile", { file }, "Run the command again."),
  );
}
