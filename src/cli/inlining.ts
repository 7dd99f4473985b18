import { setFlagsFromString } from "node:v8";

// A compile is over before V8's inlining pays for itself: without it, one of a few hundred agents is a tenth faster.
// V8 refuses bytecode that was made under other flags, Node's own too, so it is switched off only between loads.

let depth = 0;

/** Runs `work`, which loads or stores bytecode, under V8's usual flags. */
export function withUsualFlags<T>(work: () => T): T {
  if (depth++ === 0) setFlagsFromString("--turbo-inlining");
  try {
    return work();
  } finally {
    if (--depth === 0) setFlagsFromString("--no-turbo-inlining");
  }
}
