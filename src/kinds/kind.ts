import type * as z from "zod";
import type { Result } from "../diagnostics/result.js";
import type { Workspace } from "../fs/workspace.js";
import type { SourceChange } from "../fs/write-sources.js";
import type { Entry } from "../output/entries/entry.js";
import type { Contents } from "./contents.js";
import type { Definition, Index, Layer } from "./definition.js";
import type { LayerFolder } from "./layer.js";
import type { PermissionChange } from "./permission-changes.js";

/** One kind of source, such as agents: how it is found, and what each command does with it. It knows no client. */
export interface Kind<D extends Definition = Definition> {
  /** The definitions in one layer. The diagnostics are those that belong to none of them. */
  find(workspace: Workspace, folder: LayerFolder): Result<D[]>;
  /** Set when a layer may define an id twice, and the first wins. Otherwise that is an error. */
  allowsRepeats?: true;
  /** Set when a source may have a folder of this name for other ends, so that what is wrong in it must stop nobody. */
  optionalInSources?: true;
  /** Set when no compile needs it. Its folders are then listed only when its index is first used. */
  foundOnDemand?: true;
  /** The id that someone means by what they typed. */
  normalizeId?(typed: string): string;
  /** The id that a stack of this layer means by `id`. */
  idInLayer?(id: string, layer: Layer): string;
  /** Whether the index has `definition` under `id` only as a second name, which lists leave out. */
  isAlias?(id: string, definition: D): boolean;
  /** A line about it, for `list` and `edit`. */
  describe?(definition: D, context: KindContext<D>): string;
  /** For `validate`: what can be found without compiling it. The value is the files that this covers. */
  check?(definition: D): Result<string[]>;
  /** For `new`. `stacks` are those that the project extends. */
  starter?(name: string, stacks: string[], workspace: Workspace): Starter;
  /** For `eject`, where a name may stand for several definitions. Throws a Failure when it stands for none. */
  matching?(name: string, index: Index<D>): D[];
  /** For `eject`: the files that make it the project's own. Throws a Failure when it cannot be. */
  copies?(definition: D, context: KindContext<D>): SourceChange[];
  /** For `update`: all that it is made of. */
  contents(definition: D): Contents;
  /** For `update`: the permissions that a change adds. `used` says whether the project compiles it. */
  permissionChanges?(before: Contents | undefined, after: Contents, used: boolean): PermissionChange[];
  /** For `update`: the restrictions that go when it is removed. */
  removalChanges?(before: Contents): PermissionChange[];
  /** For `compile`: what one of its entries grants when it first arrives from a source. */
  grantOf?(entry: Entry): PermissionChange | undefined;
  /** The format of its YAML or JSON file, which is published as a JSON Schema. */
  schema?(): z.ZodType;
}

export interface KindContext<D extends Definition> extends Workspace {
  index: Index<D>;
}

/** A new definition. */
interface Starter {
  id: string;
  /** The folder and file names that were taken from what was typed. */
  names: string[];
  /** Its folder or its one file, relative to `.claude-src/`. */
  path: string;
  /** By their paths in `.claude-src/`. */
  files: Record<string, string>;
  /** Set instead for a definition that joins others in one file. */
  change?: SourceChange;
  /** What to do once they are filled in. Default: add it, or compile. */
  next?: string;
}
