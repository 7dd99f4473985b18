// What the readers of Codex's and Cursor's folders share.

import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import type { SourceFile } from "../../fs/source-file.js";
import { listTree } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import type { Fields } from "../../syntax/fields.js";
import type { KeyPath, PlaceOf } from "../../syntax/yaml-place.js";
import type { NativeEntry, NativePrompt, NativeSetup } from "../native-setup.js";

/** One thing that a file holds. `left` says what no source can say. */
export type Part = NativePrompt | NativeEntry | Diagnostic | { left: string };

/** Reads a file. `id` is its path below the folder, with colons and no extension. */
export type PartReader = (source: SourceFile, id: string) => Part[];

/** A key of `readers` is a file of `dir`, or a folder if it ends with a slash. */
export function readParts(
  workspace: Workspace,
  dir: string,
  skip: (file: string) => boolean,
  readers: Record<string, PartReader>,
): Result<NativeSetup> {
  const setup: NativeSetup = { prompts: [], entries: [], left: [], files: [] };
  const diagnostics: Diagnostic[] = [];
  for (const [name, read] of Object.entries(readers)) {
    const listed = name.endsWith("/") ? listTree(workspace, `${dir}/${name.slice(0, -1)}`) : undefined;
    diagnostics.push(...(listed?.diagnostics ?? []));
    for (const path of listed?.value ?? [""]) {
      const file = `${dir}/${name}${path}`;
      const source = skip(file) || /(?:^|\/)\./.test(path) ? undefined : workspace.disk.find(file);
      if (!source) continue;
      setup.files.push(file);
      for (const part of read(source, path.replace(/\.\w+$/, "").replaceAll("/", ":"))) {
        if ("code" in part) diagnostics.push(part);
        else if ("left" in part) setup.left.push({ file, what: part.left });
        else if ("setting" in part) setup.entries.push(part);
        else setup.prompts.push(part);
      }
    }
  }
  return { value: setup, diagnostics };
}

/** What stands `at` a place in a file, as the value under `keys` in Claude Code's settings or servers. */
export function nativeEntry(file: string, placeOf: PlaceOf, at: KeyPath, keys: string[], value: unknown): NativeEntry {
  const type = keys[0] === "mcpServers" ? "key" : "member";
  return { file, at, setting: { type, keys, value, origin: file, place: () => placeOf(at, "key") } };
}

/** Without what is undefined, and without empty lists and tables. */
export function withoutEmpty(fields: Fields): Fields {
  const isGiven = (value: unknown): boolean =>
    value != null && (typeof value !== "object" || Object.keys(value).length > 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isGiven(value)));
}

/** How a source says that an agent is read-only. */
export const NO_EDITS = "Edit, Write, NotebookEdit";
