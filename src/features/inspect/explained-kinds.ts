// Apart from the rest of `explain`, since completions read it on every key press.

import { type KindName, kindsFor } from "../../kinds/registry.js";

/** A case compiles to nothing, and often has the name of what it tests. */
export const EXPLAINED_KINDS: KindName[] = [
  ...kindsFor("list").flatMap(({ name }) => (name === "eval" ? [] : name)),
  "instructions",
];
