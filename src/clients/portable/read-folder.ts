import type { Place } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { Collector } from "../../diagnostics/result.js";
import type { SourceFile } from "../../fs/source-file.js";
import { listTree } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import type { ClientId } from "../../kinds/client-fields.js";
import type { Fields } from "../../syntax/fields.js";
import type { KeyPath } from "../../syntax/yaml-place.js";
import type { NativeEntry, NativeSetup } from "../native-setup.js";
import type { Member } from "./bridge/read.js";

export type FileContents = Result<Partial<Omit<NativeSetup, "files">>>;

/** The reader for some files of a client's folder. */
export interface FileReader {
  /** A folder or a file, from the client's folder. */
  at: string;
  /** For a folder: the paths in it that the client loads. The first group is the id. */
  paths?: RegExp;
  read(source: SourceFile, id: string): FileContents;
}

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
      const file = [dir, at, path].filter(Boolean).join("/");
      const source = skip(file) ? undefined : workspace.disk.find(file);
      if (!source) continue;
      const id = paths?.exec(path)?.[1]?.replaceAll("/", ":") ?? "";
      const { prompts = [], entries = [], left = [] } = found.take(read(source, id));
      setup.files.push(file);
      for (const prompt of prompts) setup.prompts.push(prompt);
      for (const entry of entries) setup.entries.push(entry);
      for (const one of left) setup.left.push(one);
    }
  }
  return found.result(setup);
}

export function nativeEntry(file: string, at: KeyPath, place: () => Place, { keys, value }: Member): NativeEntry {
  return { file, at, setting: { type: keys[0] === "mcpServers" ? "key" : "member", keys, value, origin: file, place } };
}

export function givenFields(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** Claude Code's fields, with the client's own under `clients`. */
export function withNative(client: ClientId, fields: Fields, native: Fields): Fields {
  const own = givenFields(native);
  return givenFields({ ...fields, clients: Object.keys(own).length > 0 ? { [client]: own } : undefined });
}
