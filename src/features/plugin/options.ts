import type { WriteOptions } from "../../pipeline/job.js";

/** What to package. `project` is one bundled plugin, and `all` adds one for each agent and skill. */
export type Selection = { kind: "project" | "all" } | { kind: "skill" | "agent" | "stack"; id: string };

export interface PluginOptions extends WriteOptions {
  /** The marketplace's folder: absolute, or relative to the project. Default: `marketplace`. */
  output?: string;
  /** Also write an archive of each plugin. */
  zip?: boolean;
}
