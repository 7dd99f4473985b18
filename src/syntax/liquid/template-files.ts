import { posix } from "node:path";
import type { FS } from "liquidjs";
import type { SourceFile } from "../../fs/source-file.js";

/** The template that `name` means, with or without its extension. */
export function fullName(templates: Map<string, SourceFile>, name: string): string | undefined {
  return [`${name}.liquid`, `${name}.md.liquid`, name, `${name}.md`].find((candidate) => templates.has(candidate));
}

/** The file system that Liquid sees: the project's templates by layer, and nothing else. */
export function templateFs(templates: Map<string, SourceFile>): FS {
  const existsSync = (name: string): boolean => templates.has(name);
  const readFileSync = (name: string): string => templates.get(name)?.text() ?? "";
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
