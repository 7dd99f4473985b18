import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Result } from "../diagnostics/result.js";
import type { AgentDefinition } from "../kinds/agent/definition.js";
import type { KindName } from "../kinds/registry.js";
import type { Fields } from "../syntax/fields.js";

/** An agent, a skill or the like, in a client's own form. Paths are relative to the project. */
export interface Installed {
  kind: KindName;
  /** As its path gives it. An agent's `name` may say otherwise. */
  id: string;
  /** The file that defines it. */
  file: string;
  /** That file's path within the folder of its kind. */
  path: string;
  /** For one that is a folder: every file in the folder of `file`, relative to it. */
  listFiles?(): Result<string[]>;
}

/** What a client would look at in a folder. */
export interface ClientFolder {
  dir: string;
  /** `other` is neither the client's own folder nor a plugin, so the client does not load it where it is. */
  type: "client" | "plugin" | "other";
  /** A plugin's name, and what its manifest holds. */
  plugin?: { name: string; fields: Fields };
  items: Installed[];
  /** Agents in the form of sources, as a folder of partials. Only a folder of the type `other` has them. */
  partialAgents: AgentDefinition[];
  /** Warnings for files that the client ignores, and folders that cannot be listed. */
  diagnostics: Diagnostic[];
}

export interface ReadOptions {
  /** No link may leave this folder. */
  boundary?: string;
  /** A marketplace's entry, which makes the folder a plugin and stands in for what its manifest lacks. */
  entry?: Fields;
  /** Treats the folder as the client's own, and reads only this kind. */
  only?: "agent" | "skill";
  /** Items defined by these files are left out, and not read. */
  skip?(file: string): boolean;
}

export function emptyFolder(dir: string): ClientFolder {
  return { dir, type: "other", items: [], partialAgents: [], diagnostics: [] };
}

export function itemsOfKind({ items }: ClientFolder, kind: KindName): Installed[] {
  return items.filter((item) => item.kind === kind);
}
