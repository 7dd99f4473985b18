import { CLAUDE_PARTS } from "../../clients/claude/read.js";
import { compare } from "../../diagnostics/compare.js";
import { attempt } from "../../diagnostics/result.js";
import { isLicenceName } from "../../fs/licences.js";
import { childOf, splitPath } from "../../fs/paths.js";
import { listTree } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { isIgnored, SOURCES } from "../../kinds/layer.js";
import type { Origin } from "./read-origin.js";

/** A file that is rightly no source, so that leaving it is no warning. A folder ends with a slash. */
export interface Left {
  file: string;
  why:
    | "installed packages"
    | "written by scripts"
    | "may hold secrets"
    | "ignored by git"
    | "personal"
    | "your own instructions"
    | "other";
  /** The part of the file that is meant, if not all of it. */
  what?: string;
}

/** Whatever stays of these is reported with its reason. */
const READ = [...CLAUDE_PARTS, "rules", "output-styles", "settings.json"];

/** `local`, and all else in a `.claude/` or a plugin that was neither `read` nor written by agentcc. */
export function findLeft(
  workspace: Workspace,
  { dir, type, boundary, serversDir }: Origin,
  local: Left[],
  read: Set<string>,
  isOutput: (file: string) => boolean,
): Left[] {
  const { disk } = workspace;
  const listed = new Set(local.map(({ file }) => file.replace(/\/$/, "")));
  const skip = (file: string): boolean =>
    listed.has(file) || read.has(file) || isOutput(file) || isIgnored(splitPath(file)[1]);
  const entries = type === "other" || serversDir === undefined ? [] : (attempt(() => disk.list(dir)).value ?? []);
  const others = entries.flatMap(({ name }): Left[] => {
    const file = childOf(dir, name);
    if (READ.includes(name) || isLicenceName(name) || skip(file)) return [];
    if (!disk.isFolder(file)) return [{ file, why: name === "settings.local.json" ? "personal" : "other" }];
    // A folder of which nothing was taken is not listed, since it may be huge.
    const isUntouched =
      !disk.stat(`${SOURCES}/${name}`) && name !== "hooks" && ![...read].some((path) => path.startsWith(`${file}/`));
    if (isUntouched) return [{ file: `${file}/`, why: "other" }];
    return listTree(workspace, file, { boundary, skip }).value.map((path) => ({
      file: `${file}/${path}`,
      why: "other",
    }));
  });
  return [...local, ...others].sort((a, b) => compare(a.file, b.file));
}
