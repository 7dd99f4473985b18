import type { Catalogue } from "../kinds/definition.js";
import type { LoadOptions } from "../project/load.js";
import type { Progress } from "./build.js";
import type { WriteOptions } from "./job.js";

export const DEFAULT_OUTPUT = ".claude";

export interface PromptOptions extends WriteOptions, LoadOptions {
  /** Absolute, or relative to the project. Default: `.claude`. */
  output?: string;
  /** Only these agents, and their skills. */
  agents?: string[];
  /** Only this folder of the output. */
  only?: "agents" | "skills" | "commands";
  /** Lays unsaved files over what is on disk. Goes with `configText`. */
  drafts?(catalogue: Catalogue): Catalogue;
  onProgress?: Progress;
}
