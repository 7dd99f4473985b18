import type { SourceChange } from "../../fs/write-sources.js";
import { diffFile } from "../../output/diff.js";
import type { FileChange } from "../../pipeline/job.js";

/** Changes that were made one after another, as one change for each file. */
export function combine(changes: SourceChange[]): SourceChange[] {
  const byPath = new Map<string, SourceChange>();
  for (const change of changes)
    byPath.set(change.path, { ...change, original: (byPath.get(change.path) ?? change).original });
  return [...byPath.values()].filter(({ content, original }) => content !== undefined || original);
}

export function fileChange({ path, content, original }: SourceChange): FileChange {
  return { path, action: content === undefined ? "delete" : original ? "update" : "create" };
}

/** A source that becomes a template is shown as renamed. */
export function diffSources(changes: SourceChange[]): string {
  const deleted = new Map(changes.flatMap((change) => (change.content === undefined ? [[change.path, change]] : [])));
  return changes
    .map((change) => {
      const { path, content } = change;
      const { path: name, original } = deleted.get(path.replace(/\.liquid$/, "")) ?? change;
      return content === undefined ? "" : diffFile(original && { name, content: original }, { name: path, content });
    })
    .join("");
}
