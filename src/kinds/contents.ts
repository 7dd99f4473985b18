import { attempt } from "../diagnostics/result.js";
import type { SourceFile } from "../fs/source-file.js";
import type { Fields } from "../syntax/fields.js";

export type ContentFile = Pick<SourceFile, "file" | "mode" | "bytes">;

/** The files of a definition, or of what it compiles to, for comparing two versions. */
export interface Contents {
  /** What reports call it, if not by its id. */
  name?: string;
  /** The one that defines it has the name `MAIN`. */
  files: Map<string, ContentFile>;
  /** Set when they are not the frontmatter of its main file. */
  fields?: Fields;
}

export const MAIN = "";

export function contentsOf(main: ContentFile, others: Record<string, ContentFile | undefined> = {}): Contents {
  const files = new Map([[MAIN, main]]);
  for (const [name, file] of Object.entries(others)) if (file && file !== main) files.set(name, file);
  return { files };
}

/** A file that cannot be read counts as empty here. A compile that uses it reports it. */
export function bytesOf(file: ContentFile): Buffer {
  return attempt(() => file.bytes()).value ?? Buffer.alloc(0);
}

export function isExecutable({ mode }: ContentFile): boolean {
  return (mode & 0o100) !== 0;
}

export function changedFiles(
  before: Contents | undefined,
  after: Contents | undefined,
): { name: string; old?: ContentFile; now?: ContentFile }[] {
  const names = new Set([...(before?.files.keys() ?? []), ...(after?.files.keys() ?? [])]);
  return [...names]
    .map((name) => ({ name, old: before?.files.get(name), now: after?.files.get(name) }))
    .filter(
      ({ old, now }) => !old || !now || isExecutable(old) !== isExecutable(now) || !bytesOf(old).equals(bytesOf(now)),
    );
}
