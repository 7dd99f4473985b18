import type { Diagnostic, Place } from "../diagnostics/diagnostic.js";
import type { Result } from "../diagnostics/result.js";
import type { Workspace } from "../fs/workspace.js";
import type { Setting } from "../kinds/settings/entries.js";
import type { Fields } from "../syntax/fields.js";
import type { Markdown } from "../syntax/frontmatter.js";
import type { KeyPath } from "../syntax/yaml-place.js";

// What a user wrote for a client other than Claude Code, in the form of agentcc's sources.

/** The only reader of that client's files. `validate`, `import` and `verify` use it. */
export interface ClientReader {
  /** The folders, from its own, that it loads skills from. Skills have one format in every client. */
  skillFolders: string[];
  /** The files, from its own folder in a project, that it loads into every conversation. */
  instructionFiles: string[];
  /** Reads its folder `dir`, less the files that `skip` names. The diagnostics say what it drops or misreads. */
  read(workspace: Workspace, dir: string, skip: (file: string) => boolean): Result<NativeSetup>;
  /** What makes it drop a skill. */
  checkSkill(markdown: Markdown, id: string): Diagnostic[];
  /** The text of a shared file that is not JSON, less some of its entries. */
  without?(text: string, entries: NativeEntry[]): string;
}

/** Paths are from the project. */
export interface NativeSetup {
  prompts: NativePrompt[];
  entries: NativeEntry[];
  /** What no source can say, and so stays where it is. */
  left: { file: string; what: string }[];
  /** All that were read. */
  files: string[];
}

/** One that the client drops is here too, if anything can be made of it. */
export interface NativePrompt {
  kind: "agent" | "command" | "rule";
  id: string;
  file: string;
  /** Claude Code's. What only this client has stands under `clients`. */
  fields: Fields;
  /** With Claude Code's placeholders. */
  body: string;
  placeOf(key: string): Place;
}

/** A server, a hook or a permission rule. */
export interface NativeEntry {
  file: string;
  /** Where it stands in that file. */
  at: KeyPath;
  /** The same in Claude Code's form: a key under `mcpServers`, or a member of a list under `hooks` or `permissions`. */
  setting: Setting;
}
