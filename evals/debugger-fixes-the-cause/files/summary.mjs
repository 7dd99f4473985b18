import { median } from "./scores.mjs";

/** `scores` are in the order in which they were played. */
export function summary(scores) {
  return { median: median(scores), latest: scores.at(-1) };
}
