import { posix } from "node:path";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { Collector } from "../../diagnostics/result.js";
import type { SourceFile } from "../../fs/source-file.js";
import { listTree } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import type { KeyPath, PlaceOf } from "../../syntax/yaml-place.js";
import type { NativeEntry, NativePrompt, NativeSetup } from "../native-setup.js";

/** One thing that a file holds. `left` says what no source can say. */
export type Part = NativePrompt | NativeEntry | Diagnostic | { left: string };

/** The reader for some files of a client's folder. */
export interface FileReader {
  /** A folder or a file, from the client's folder. */
  at: string;
  /** For a folder: the paths in it to read. The first group, with colons for slashes, is the id. */
  paths?: RegExp;
  read(source: SourceFile, id: string): Part[];
}

/** Every path with no hidden step. The id has no extension. */
export const VISIBLE = /^(?!\.|.*\/\.)(.+?)(?:\.\w+)?$/s;

export function readFolder(
  workspace: Workspace,
  dir: string,
  skip: (file: string) => boolean,
  readers: FileReader[],
): Result<NativeSetup> {
  const found = new Collector();
  const setup: NativeSetup = { prompts: [], entries: [], left: [], files: [] };
  for (const { at, paths, read } of readers) {
    const inside = paths ? found.take(listTree(workspace, `${dir}/${at}`)).filter((path) => paths.test(path)) : [""];
    for (const path of inside) {
      const file = posix.join(dir, at, path);
      const source = skip(file) ? undefined : workspace.disk.find(file);
      if (!source) continue;
      setup.files.push(file);
      for (const part of read(source, paths?.exec(path)?.[1]?.replaceAll("/", ":") ?? "")) {
        if ("code" in part) found.add([part]);
        else if ("left" in part) setup.left.push({ file, what: part.left });
        else if ("setting" in part) setup.entries.push(part);
        else setup.prompts.push(part);
      }
    }
  }
  return found.result(setup);
}

/** What stands `at` a place in a file, as the value under `keys` in Claude Code's settings or servers. */
export function nativeEntry(file: string, placeOf: PlaceOf, at: KeyPath, keys: string[], value: unknown): NativeEntry {
  const type = keys[0] === "mcpServers" ? "key" : "member";
  return { file, at, setting: { type, keys, value, origin: file, place: () => placeOf(at, "key") } };
}
