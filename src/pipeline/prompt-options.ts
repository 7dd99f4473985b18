import type { UnsavedFile } from "../fs/overlay.js";
import type { SourceOptions } from "../project/sources/find-sources.js";
import type { Progress } from "./build.js";
import type { WriteOptions } from "./job.js";

export interface PromptOptions extends WriteOptions, SourceOptions {
  /** Absolute, or relative to the project. Default: `.claude`. */
  output?: string;
  /** Only these agents, and their skills. */
  agents?: string[];
  /** Only this folder of the output. */
  only?: "agents" | "skills" | "commands";
  /** Files to try before they are saved. Nothing is written. */
  unsaved?: UnsavedFile[];
  onProgress?: Progress;
}
