// Monorepos: which folders are a root's packages, and which root a folder belongs to.

import { posix } from "node:path";
import picomatch from "picomatch";
import { compare } from "../diagnostics/compare.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnostic, Failure } from "../diagnostics/diagnostic.js";
import type { Result } from "../diagnostics/result.js";
import { attempt, Collector } from "../diagnostics/result.js";
import { NO_CACHE } from "../fs/cache.js";
import type { Disk } from "../fs/disk.js";
import { findRepository, repositoryAt } from "../fs/git-repository.js";
import { findFolders } from "../fs/glob.js";
import { LIMITS } from "../fs/limits.js";
import { isHome } from "../fs/project-root.js";
import type { SourceFile } from "../fs/source-file.js";
import { SOURCES } from "../kinds/layer.js";
import { placesIn } from "../syntax/frontmatter.js";
import type { Config } from "./config.js";
import type { FoundConfig } from "./find-config.js";
import { configPath, findConfig } from "./find-config.js";

/** The root of a package's monorepo. Paths are from the package. */
export interface Root {
  /** Such as `../..`. */
  dir: string;
  /** The way back, such as `apps/web`. */
  path: string;
  config: Config;
  configFile: SourceFile;
}

/** The config in `dir`, if it may have packages. Most have none, and are not parsed for this. */
function configWithPackages(disk: Disk, dir: string): FoundConfig | undefined {
  const file = configPath(disk, dir);
  const text = file && attempt(() => disk.open(file, LIMITS.configBytes).text()).value;
  return text && /\bpackages["']?\s*:/.test(text) ? findConfig({ disk, cache: NO_CACHE }, dir) : undefined;
}

/** The project above this one that lists it. Throws a Failure when that cannot be told, since its config is invalid. */
export function findRoot(disk: Disk): Root | undefined {
  const top = findRepository(disk, disk.root)?.top;
  for (let below = "."; disk.real(below) !== top && disk.real(below) !== disk.real(`${below}/..`); ) {
    const dir = posix.join(below, "..");
    if (isHome(disk.absolute(dir))) return undefined;
    const found = configWithPackages(disk, dir);
    if (found && !found.config) throw new Failure(found.diagnostics);
    const path = disk.at(dir).relative(disk.root);
    if (found?.config && isListed(path, found.config.packages ?? []))
      return { dir, path, config: found.config, configFile: found.source };
    below = dir;
  }
  return undefined;
}

/** A root's packages, sorted. */
export function findPackages(disk: Disk, { packages = [] }: Config, configFile: SourceFile): Result<string[]> {
  const found = new Collector();
  const all = packages.flatMap((written, index) => {
    const refuse = (code: "bad-package" | "no-package", message: string, help: string): [] => {
      found.add(diagnostic(code, message, placesIn(configFile)(["packages", index]), help));
      return [];
    };
    if (isHome(disk.root))
      return refuse("bad-package", "the user-wide set-up has no packages", "Remove it. It reaches every project.");
    if (written.startsWith("!")) return [];
    const pattern = normalize(written);
    if (/^(?:\.\.?(?:\/|$)|[/~]|[A-Za-z]:)|[{,]\.\./.test(pattern)) {
      const help = "Name a folder below this project. One elsewhere can take this project as one of its `sources`.";
      return refuse("bad-package", `the package "${written}" is not below this project's folder`, help);
    }
    const depth = pattern.includes("**") ? LIMITS.folderDepth : pattern.split("/").length;
    const folders = picomatch.scan(pattern).isGlob ? findFolders(disk, ".", pattern, depth) : [pattern];
    const matches = folders.filter((dir) => disk.stat(`${dir}/${SOURCES}`));
    if (matches.length === 0) {
      const example = folders.find((dir) => disk.isFolder(dir));
      const help = example
        ? `Start one with \`agentcc init -C ${example}\`, or remove this entry.`
        : "Correct it, or remove it. It starts from the project's folder, and is written with /.";
      return refuse("no-package", `"${written}" matches no folder${example ? ` that has a ${SOURCES}/` : ""}`, help);
    }
    return matches.flatMap((dir) => {
      if (!isListed(dir, packages)) return [];
      const problem = whyNoPackage(disk, dir);
      return problem ? refuse("bad-package", `${dir} ${problem}`, `Leave it out with "!${dir}".`) : dir;
    });
  });
  return found.result([...new Set(all)].sort(compare));
}

/** What a package may not have, since its root has it. */
export function checkPackage(disk: Disk, root: Root, config: Config, configFile: SourceFile): Diagnostic[] {
  const found: Diagnostic[] = [];
  if (config.packages) {
    const help = `List them in ${root.configFile.file}.`;
    found.push(diagnostic("bad-package", "a package has no packages", placesIn(configFile)(["packages"], "key"), help));
  }
  const file = `${SOURCES}/lock.yaml`;
  if (disk.stat(file)) {
    const help = `Move the pins that you want to keep to ${root.dir}/${file}, and delete this file.`;
    found.push(diagnostic("package-lock", "a package is pinned by its root's lock, not by this one", { file }, help));
  }
  return found;
}

function normalize(pattern: string): string {
  return posix.normalize(pattern).replace(/(?<=.)\/$/, "");
}

function isListed(path: string, patterns: string[]): boolean {
  const matches = (pattern: string): boolean => picomatch.isMatch(path, normalize(pattern));
  return (
    !path.split("/").includes("node_modules") &&
    patterns.some((pattern) => !pattern.startsWith("!") && matches(pattern)) &&
    !patterns.some((pattern) => pattern.startsWith("!") && matches(pattern.slice(1)))
  );
}

/** From such a folder, neither agentcc nor a client would find its way to the root. */
function whyNoPackage(disk: Disk, dir: string): string | undefined {
  if (disk.relative(disk.real(dir)) !== dir) return `is a link to ${disk.relative(disk.real(dir))}`;
  for (let folder = dir; folder !== "."; folder = posix.dirname(folder))
    if (repositoryAt(disk, disk.absolute(folder))) return "is in another git repository";
  return undefined;
}
