import { resolve } from "node:path";
import { compare } from "../../diagnostics/compare.js";
import { NO_CACHE } from "../../fs/cache.js";
import { Disk } from "../../fs/disk.js";
import { findProjectRoot } from "../../fs/project-root.js";
import { listTree } from "../../fs/tree.js";
import { indexTemplates } from "../../kinds/template.js";
import { readManifest } from "../../output/manifest.js";
import { discover } from "../../project/find-definitions.js";
import { WORKFLOW_SPECS } from "../../workflow/build/paths.js";

export type IdKind = "agent" | "skill" | "command" | "stack" | "template" | "workflow";

/** The ids of the project, the library and the last compile. Sources are left out: a key press must never fetch. */
export function knownIds(kind: IdKind, named: string | undefined, cwd: string): string[] {
  const disk = new Disk(named === undefined ? (findProjectRoot(cwd) ?? cwd) : resolve(cwd, named));
  const workspace = { disk, cache: NO_CACHE };
  if (kind === "workflow")
    return listTree(workspace, WORKFLOW_SPECS).value.flatMap((name) => /^([^/_][^/]*)\.md$/.exec(name)?.[1] ?? []);
  const { catalogue } = discover(workspace, []);
  if (kind === "template") return [...indexTemplates(catalogue.templates).keys()];
  const output = new RegExp(kind === "skill" ? "^skills/([^/]+)/" : `^${kind}s/(.+)\\.md$`);
  const compiled = [...readManifest(disk, ".claude").manifest.files.keys()].flatMap(
    (path) => output.exec(path)?.[1]?.replaceAll("/", ":") ?? [],
  );
  return [...catalogue[`${kind}s`].keys(), ...compiled].sort(compare);
}
