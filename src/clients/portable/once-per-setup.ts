import type { Setup } from "../other-client.js";

/** Computes something once for a build. */
export function oncePerSetup<T>(make: (setup: Setup) => T): (setup: Setup) => T {
  const made = new WeakMap<Setup, T>();
  return (setup) => {
    if (!made.has(setup)) made.set(setup, make(setup));
    return made.get(setup) as T;
  };
}
