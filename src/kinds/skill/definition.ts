import type { SourceFile } from "../../fs/source-file.js";
import type { ClientFields } from "../client-fields.js";
import type { Definition } from "../definition.js";

/** What a skill says of itself, in SKILL.md and metadata.yaml. */
export interface SkillInfo {
  /** The frontmatter's `name`, which is an alias of the id. */
  alias?: string;
  description: string;
  usage: string;
  category?: string;
  requires: string[];
  conflictsWith: string[];
  /** False under `disable-model-invocation`. */
  loadable: boolean;
  /** True when it holds text that only the client can expand. */
  expands: boolean;
  /** True when it has `paths`, so that the client offers it only once a matching file has been read. */
  conditional?: boolean;
  /** Its fields that have no effect when it is preloaded. */
  invocationFields?: string[];
  clients?: ClientFields;
}

export interface SkillDefinition extends Definition {
  /** Every file of the skill, by its path in the skill's folder. */
  files: Map<string, SourceFile>;
  /** Set for a skill of an installed plugin, which is referred to and never copied. */
  plugin?: {
    /** `plugin:skill`. */
    ref: string;
    /** Stands in for the skill's own files when they are not to be read. */
    info?: SkillInfo;
  };
}
