import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { SourceFile } from "../fs/source-file.js";
import type { Fields } from "../syntax/fields.js";
import type { KeyPath } from "../syntax/yaml-place.js";
import type { PartialName } from "./agent/read.js";
import type { SkillDefinition } from "./skill/definition.js";
import type { Stack } from "./stack/schema.js";

export interface Layer {
  kind: "project" | "hand-written" | "source" | "builtin" | "plugin";
  /** As `list` and `explain` show it. */
  name: string;
}

export interface Definition {
  id: string;
  layer: Layer;
  /** The file that defines it. */
  source: SourceFile;
  /** Reported only if it is used, so that a fault in an unused part of a source stops nobody. */
  diagnostics: Diagnostic[];
}

export interface AgentDefinition extends Definition {
  form: "folder" | "file";
  category?: string;
  /** Undefined when its YAML cannot be parsed. */
  fields?: Fields;
  partials: Partial<Record<PartialName, SourceFile>>;
  /** The output-format.md of the nearest category folder. */
  categoryFormat?: SourceFile;
}

export interface StackDefinition extends Definition {
  /** Undefined when it is invalid. */
  stack?: Stack;
  /** Where it starts within its file. */
  path: KeyPath;
  claudeMd?: SourceFile;
}

/** Every definition of each id, the one that wins first. */
export type Index<T extends Definition> = Map<string, T[]>;

export interface TemplateRoot {
  layer: Layer;
  files: Map<string, SourceFile>;
}

/** Everything that a project can use. */
export interface Catalogue {
  agents: Index<AgentDefinition>;
  skills: Index<SkillDefinition>;
  commands: Index<Definition>;
  stacks: Index<StackDefinition>;
  /** The first root with a file wins. The built-in one is last. */
  templates: TemplateRoot[];
  claudeMd?: SourceFile;
}
