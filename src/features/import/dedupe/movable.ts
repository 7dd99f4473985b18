import { join } from "node:path";
import type { Disk } from "../../../fs/disk.js";
import { isKeptOutOfGit } from "../../../fs/git-ignore.js";
import { SOURCES } from "../../../kinds/layer.js";
import { FRAGMENTS, templateFile } from "./rewrite.js";

/** Returns a function that says why one of `files` must keep its name and its text, where a build would not show it. */
export function obstacleFinder(disk: Disk, files: string[]): (file: string) => string | undefined {
  const top = disk.real(SOURCES);
  const linked = new Set(
    files.flatMap((file) => {
      const [path, real] = [join(top, file.slice(SOURCES.length)), disk.real(file)];
      return path === real ? [] : [file, `${SOURCES}${real.slice(top.length).replaceAll("\\", "/")}`];
    }),
  );
  const fragmentsIgnored = isKeptOutOfGit(disk, `${FRAGMENTS}/any.md.liquid`);
  return (file) => {
    const template = templateFile(file);
    if (linked.has(file)) return "a link leads to it or from it, and would break";
    if (template !== file && disk.stat(template)) return `${template} is in the way`;
    const isIgnored = isKeptOutOfGit(disk, file);
    if (isIgnored === fragmentsIgnored && isIgnored === isKeptOutOfGit(disk, template)) return undefined;
    return isIgnored
      ? "git ignores it, and would not ignore its text"
      : "git would ignore its template or the fragments";
  };
}
