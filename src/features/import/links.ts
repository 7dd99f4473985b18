import { dirname, join, posix } from "node:path";
import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Disk } from "../../fs/disk.js";
import { isWithin } from "../../fs/paths.js";
import { SOURCES } from "../../kinds/layer.js";
import { type ImportItem, notImported } from "./item.js";
import { isInPlace } from "./read-origin.js";

/**
 * Returns a function that tells why an item of `.claude/` cannot become an output. A compile writes through a link to a
 * folder of the project. It would replace a link to a file, and overwrite what another tool keeps current.
 */
export function linkChecker(disk: Disk, items: ImportItem[]): (item: ImportItem) => Diagnostic | undefined {
  const output = disk.real(CLAUDE_FOLDER);
  const isDirect = (file: string): boolean => disk.real(file) === join(output, file.slice(CLAUDE_FOLDER.length));
  const byRealFile = new Map<string, ImportItem>();
  for (const item of items) {
    const real = disk.real(item.main.file);
    if (!byRealFile.has(real) || isDirect(item.main.file)) byRealFile.set(real, item);
  }

  return (item) => {
    const { kind, main, originals } = item;
    if (!isInPlace(main.file)) return undefined;
    const folder = posix.dirname(main.file);
    const real = disk.real(folder);
    const refuse = (why: string, place = main, fix = "replace the link with a copy"): Diagnostic =>
      notImported(why, place, `It goes on working where it is. To import it, ${fix}.`);
    const linked = originals.find(({ file }) => disk.real(file) !== join(real, file.slice(folder.length)));
    if (linked) return refuse("this is reached through a link", linked);
    if (kind === "skill" && disk.stat(`${folder}/.git`))
      return refuse("this skill is a git repository", main, "remove its .git");
    if (isDirect(main.file)) return undefined;
    const first = byRealFile.get(disk.real(main.file));
    if (first !== item) return refuse(`a link makes this the same file as ${first?.main.file}`);
    const keeper = keeperOf(disk, real);
    return keeper === undefined ? undefined : refuse(`this is reached through a link ${keeper}`);
  };
}

/** Where a real folder lies, if that is no place for outputs. */
function keeperOf(disk: Disk, real: string): string | undefined {
  if (!isWithin(disk.root, real)) return "that leaves the project";
  if (isWithin(disk.real(SOURCES), real)) return `into ${SOURCES}/`;
  for (let folder = real; folder !== disk.root; folder = dirname(folder)) {
    const path = disk.relative(folder);
    if (posix.basename(path) === "node_modules") return "into node_modules/";
    if (disk.stat(`${path}/.git`)) return `into the git repository ${path}`;
  }
  return undefined;
}
