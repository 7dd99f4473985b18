// Apart from the rest of `explain`, since completions read it on every key press.

import { type KindName, kindsFor } from "../../kinds/registry.js";

export const EXPLAINED_KINDS: KindName[] = [...kindsFor("list").map(({ name }) => name), "instructions"];
