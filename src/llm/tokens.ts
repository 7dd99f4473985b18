import { createRequire } from "node:module";
import { join } from "node:path";
import { packageRoot } from "../package.js";

let tokenizer: typeof import("./tokenizer.js") | undefined;

/** Counts tokens with a public table for Claude. Current models may count differently, so it is an estimate. */
export function estimateTokens(text: string): number {
  // The table is megabytes of code, so it has a bundle of its own, which only a question about tokens loads.
  tokenizer ??= createRequire(import.meta.url)(join(packageRoot, "dist", "tokenizer.cjs")) as NonNullable<
    typeof tokenizer
  >;
  return tokenizer.countTokens(text);
}
