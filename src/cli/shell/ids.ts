import { resolve } from "node:path";
import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import { compare } from "../../diagnostics/compare.js";
import { NO_CACHE } from "../../fs/cache.js";
import { Disk } from "../../fs/disk.js";
import { findProjectRoot } from "../../fs/project-root.js";
import { listTree } from "../../fs/tree.js";
import { loadKinds } from "../../kinds/catalogue.js";
import { folderOfKind, type KindName, keyOfKind } from "../../kinds/registry.js";
import { readManifest } from "../../output/manifest.js";
import { findCatalogue } from "../../project/find-definitions.js";
import { WORKFLOW_SPECS } from "../../workflow/build/paths.js";

export type IdKind = KindName | "workflow";

/** The ids of the project, the library and the last compile. Sources are left out: a key press must never fetch. */
export async function knownIds(kind: IdKind, named: string | undefined, cwd: string): Promise<string[]> {
  const disk = new Disk(named === undefined ? (findProjectRoot(cwd) ?? cwd) : resolve(cwd, named));
  const workspace = { disk, cache: NO_CACHE };
  if (kind === "workflow")
    return listTree(workspace, WORKFLOW_SPECS).value.flatMap((name) => /^([^/_][^/]*)\.md$/.exec(name)?.[1] ?? []);
  const { value: catalogue } = findCatalogue(workspace, await loadKinds(), { sources: [] });
  const folder = folderOfKind(kind);
  const output = new RegExp(kind === "skill" ? "^skills/([^/]+)/" : `^${folder}/(.+)\\.md$`);
  const compiled = [...readManifest(disk, CLAUDE_FOLDER).value.files.keys()].flatMap(
    (path) => output.exec(path)?.[1]?.replaceAll("/", ":") ?? [],
  );
  return [...catalogue[keyOfKind(kind)].keys(), ...compiled].sort(compare);
}
