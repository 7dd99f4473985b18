import type { SourceFile } from "../../fs/source-file.js";
import type { Fields } from "../../syntax/fields.js";
import type { Definition } from "../definition.js";
import type { PartialName } from "./partials.js";

export interface AgentDefinition extends Definition {
  form: "folder" | "file";
  category?: string;
  /** Undefined when its YAML cannot be parsed. */
  fields?: Fields;
  /** Set for a single file whose frontmatter must be rendered before its fields are known. */
  hasLiquidHead?: true;
  partials: Partial<Record<PartialName, SourceFile>>;
  /** The output-format.md of the nearest category folder. */
  categoryFormat?: SourceFile;
}
