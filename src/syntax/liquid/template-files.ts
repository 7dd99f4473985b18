import { posix } from "node:path";
import type { FS } from "liquidjs";
import { Failure } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import type { SourceFile } from "../../fs/source-file.js";
import { asFatal, checkMergeOutsideCode } from "../merge-markers.js";

const ENDINGS = [".liquid", ".md.liquid", "", ".md"];

/** The template that `name` means, with or without its extension. */
export function fullName(templates: Map<string, SourceFile>, name: string): string | undefined {
  const ending = ENDINGS.find((one) => templates.has(name + one));
  return ending === undefined ? undefined : name + ending;
}

/** The file system that Liquid sees: the project's templates by layer, and nothing else. */
export function templateFs(templates: Map<string, SourceFile>): FS {
  const existsSync = (name: string): boolean => templates.has(name);
  const readFileSync = (name: string): string => {
    const source = templates.get(name);
    if (!source) return "";
    const text = source.text();
    const merges = checkMergeOutsideCode(text, locator(source.file, text));
    if (merges.length > 0) throw new Failure(asFatal(merges));
    return text;
  };
  return {
    sep: "/",
    dirname: posix.dirname,
    resolve: (dir, name) => (posix.isAbsolute(name) ? undefined : fullName(templates, posix.join(dir, name))) ?? "",
    existsSync,
    readFileSync,
    exists: async (name) => existsSync(name),
    readFile: async (name) => readFileSync(name),
  };
}
