import { type Diagnostic, diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { attempt, type Result } from "../diagnostics/result.js";
import type { Cache } from "../fs/cache.js";
import { sha256Of } from "../fs/hash.js";
import type { Artifact } from "./artifact.js";
import { hashWithLf } from "./on-disk.js";

/** Bytes, or the pieces of them. */
export type Content = Buffer | Buffer[];

export interface Recipe {
  path: string;
  origin: string;
  mode?: number;
  parts?: Artifact["parts"];
  /** Set where several clients make a file of one path from one source. */
  client?: string;
  /** Covers everything that the content and its diagnostics depend on. */
  stamp: string | number;
  /** Makes the content, which is undefined if that fails. May throw a Failure. */
  make(): Result<Content | undefined>;
}

interface Made {
  hash: string;
  lfHash?: string;
  diagnostics: Diagnostic[];
}

/** One artifact, or none if it cannot be made. While the stamp holds, its hash and diagnostics come from the cache. */
export function cachedArtifact(cache: Cache, recipe: Recipe): Result<Artifact[]> {
  const { stamp, make } = recipe;
  const key = keyOf(recipe);
  const known = cache.get<Made>(key, stamp);
  if (known) return resultFor(recipe, known, () => remake(recipe, known.hash));
  const attempted = attempt(make);
  const { value: content, diagnostics } = attempted.value ?? { ...attempted, value: undefined };
  if (!content) return { value: [], diagnostics };
  const pieces = asPieces(content);
  const lfHash = pieces.some((piece) => piece.includes(CR)) ? hashWithLf(whole(pieces)) : undefined;
  const made: Made = { hash: sha256Of(pieces), lfHash, diagnostics };
  cache.set(key, stamp, made);
  return resultFor(recipe, made, constant(pieces));
}

const CR = 13;

function resultFor(
  { path, origin, mode, parts }: Recipe,
  { hash, lfHash, diagnostics }: Made,
  pieces: () => Buffer[],
): Result<Artifact[]> {
  return { value: [{ path, origin, mode, hash, lfHash, parts, pieces, content: () => whole(pieces()) }], diagnostics };
}

export function isCached(cache: Cache, recipe: Omit<Recipe, "make">): boolean {
  return cache.get(keyOf(recipe), recipe.stamp) !== undefined;
}

function keyOf({ client = "file", path, origin }: Omit<Recipe, "make">): string {
  return `${client} ${path} ${origin}`;
}

/** A separate closure, so that the artifact does not keep the inputs of `make` in memory. */
function constant(pieces: Buffer[]): () => Buffer[] {
  return () => pieces;
}

function asPieces(content: Content): Buffer[] {
  return Array.isArray(content) ? content : [content];
}

function whole(pieces: Buffer[]): Buffer {
  return (pieces.length === 1 && pieces[0]) || Buffer.concat(pieces);
}

function remake({ make, origin }: Recipe, hash: string): Buffer[] {
  const content = make().value;
  if (content && sha256Of(asPieces(content)) === hash) return asPieces(content);
  throw changedMeanwhile(origin);
}

export function changedMeanwhile(file: string): Failure {
  return new Failure(
    diagnostic("unreadable-file", "a source changed during the compile", { file }, "Run the command again."),
  );
}
