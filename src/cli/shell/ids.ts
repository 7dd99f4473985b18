import { resolve } from "node:path";
import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import { AS_RULE } from "../../clients/claude/instructions.js";
import { compare } from "../../diagnostics/compare.js";
import { attempt } from "../../diagnostics/result.js";
import { NO_CACHE } from "../../fs/cache.js";
import { Disk } from "../../fs/disk.js";
import { isGlob } from "../../fs/glob.js";
import { findProjectRoot } from "../../fs/project-root.js";
import { listTree } from "../../fs/tree.js";
import { loadKinds } from "../../kinds/catalogue.js";
import { folderOfKind, type KindName, keyOfKind } from "../../kinds/registry.js";
import { readManifest } from "../../output/manifest.js";
import { findConfig } from "../../project/find-config.js";
import { findCatalogue } from "../../project/find-definitions.js";
import { findSources } from "../../project/sources/find-sources.js";
import { nameSources } from "../../project/sources/named.js";
import { idsAt } from "../../syntax/fields.js";
import { WORKFLOW_SPECS } from "../../workflow/build/paths.js";

export type IdKind = KindName | "workflow";

/** The ids of the project, its folder sources, the library, the config and the last compile. A key press never fetches. */
export async function knownIds(kind: IdKind, named: string | undefined, cwd: string): Promise<string[]> {
  const disk = new Disk(named === undefined ? (findProjectRoot(cwd) ?? cwd) : resolve(cwd, named));
  const workspace = { disk, cache: NO_CACHE };
  if (kind === "workflow")
    return listTree(workspace, WORKFLOW_SPECS).value.flatMap((name) => /^([^/_][^/]*)\.md$/.exec(name)?.[1] ?? []);
  const { config = {}, source } = attempt(() => findConfig(workspace)).value ?? {};
  const folders = (source ? nameSources(config, source, {}) : []).flatMap(({ address, name, text }) =>
    address.kind === "local" && disk.isFolder(disk.relative(address.path)) ? { name, url: text } : [],
  );
  const found = source && (await findSources(workspace, { sources: folders }, source, {})).value;
  const { value: catalogue } = findCatalogue(workspace, await loadKinds(), { sources: found?.folders ?? [] });
  const key = keyOfKind(kind);
  const folder = folderOfKind(kind);
  const output = new RegExp(kind === "skill" ? "^skills/([^/]+)/" : `^${folder}/(.+)\\.md$`);
  const compiled = [...readManifest(disk, CLAUDE_FOLDER).value.files.keys()].flatMap((path) =>
    path === AS_RULE ? [] : (output.exec(path)?.[1]?.replaceAll("/", ":") ?? []),
  );
  const configured = ["include", "exclude"].flatMap((list) => idsAt(config, [list, key]).filter((id) => !isGlob(id)));
  return [...catalogue[key].keys(), ...configured, ...compiled].sort(compare);
}
