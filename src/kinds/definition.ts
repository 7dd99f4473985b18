import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { SourceFile } from "../fs/source-file.js";

/** One place that definitions come from. A higher layer's definition hides a lower one's of the same id. */
export interface Layer {
  kind: "project" | "hand-written" | "source" | "builtin" | "plugin";
  /** As `list` and `explain` show it. */
  name: string;
}

/** One agent, skill or the like, as one layer has it. */
export interface Definition {
  id: string;
  layer: Layer;
  /** The file that defines it. */
  source: SourceFile;
  /** Reported only if the definition is used, so that a broken one in a shared source stops nobody. */
  diagnostics: Diagnostic[];
}

/** Every definition of each id, the one that wins first. */
export type Index<T extends Definition> = Map<string, T[]> & {
  /** Why a source's definitions could not be found. It is reported only when an id is missing. */
  unread?: Diagnostic[];
};

export function isOwn({ layer }: Definition): boolean {
  return layer.kind === "project" || layer.kind === "hand-written";
}
