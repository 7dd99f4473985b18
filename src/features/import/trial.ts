import { catalogue } from "../../diagnostics/catalogue.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { attempt } from "../../diagnostics/result.js";
import { Disk } from "../../fs/disk.js";
import { changeText } from "../../fs/editable.js";
import type { UnsavedFile } from "../../fs/overlay.js";
import { readOnlyWorkspace, type Workspace } from "../../fs/workspace.js";
import { writeSources } from "../../fs/write-sources.js";
import type { Entry } from "../../output/entries/entry.js";
import { build } from "../../pipeline/build.js";
import type { JobResult } from "../../pipeline/job.js";
import { compilePrompts } from "../../pipeline/prompts.js";
import { findConfig, readConfigFile } from "../../project/find-config.js";
import { loadProject } from "../../project/load.js";
import { pinKey } from "../../project/lockfile.js";
import { readLock } from "../../project/sources/find-sources.js";
import { nameSources } from "../../project/sources/named.js";
import { isCached } from "../../project/sources/store.js";
import { lenientConfig } from "./config.js";

/** What a compile would do now. Undefined when finding out could take the network. */
export async function tryCompile(root: string, unsaved: UnsavedFile[] = []): Promise<JobResult | undefined> {
  return isOffline(readOnlyWorkspace(root))
    ? compilePrompts(root, { dryRun: true, ...(unsaved.length > 0 && { unsaved }) })
    : undefined;
}

/** The entries that a compile would want in the shared files. None when finding out could take the network. */
export async function plannedEntries(root: string): Promise<Entry[]> {
  const workspace = readOnlyWorkspace(root);
  const project = isOffline(workspace) ? (await loadProject(workspace)).value : undefined;
  return project ? build(project).entries : [];
}

/** Whether the project loads without fetching anything. */
export function isOffline(workspace: Workspace): boolean {
  const { config, source } = findConfig(workspace);
  const pins = attempt(() => readLock(workspace.disk)).value?.sources ?? [];
  return nameSources(config ?? {}, source, {}).every(
    ({ address }) =>
      address.kind !== "git" || pins.some((pin) => pinKey(pin) === pinKey(address) && isCached(address, pin.commit)),
  );
}

/**
 * The errors that stop a compile after an import, and its broken references. Prompts that worked in Claude Code must still compile, so a config
 * that the import created gets `diagnostics` that lower them. The user's own config is never weakened.
 */
export async function findObstacles(
  root: string,
  configIsNew: boolean,
  removals: UnsavedFile[] = [],
): Promise<Diagnostic[]> {
  // What an import leaves behind shows as a broken reference.
  const matters = ({ severity, code }: Diagnostic): boolean =>
    // The plan sees the real files, so the compile that follows the removals says what is still in the way.
    removals.length > 0 && /^(?:output|entry)-/.test(code)
      ? false
      : severity === "error" || code === "dead-reference" || code === "unknown-name" || code === "script-cannot-run";
  const errors = async (): Promise<Diagnostic[]> =>
    (await tryCompile(root, removals))?.diagnostics.filter(matters) ?? [];
  const found = await errors();
  const mild = found.filter(({ code, severity }) => severity === "error" && !catalogue[code].fatal);
  if (!configIsNew || mild.length === 0) return found;
  const disk = new Disk(root);
  const original = readConfigFile(disk);
  const codes = [...new Set(mild.map(({ code }) => code))].sort();
  await writeSources(disk, [changeText(original, lenientConfig(original.text, codes))]);
  const message = `${codes.join(", ")} ${codes.length > 1 ? "are now warnings" : "is now a warning"}, so that the project compiles`;
  const help = "Fix what is reported, then remove `diagnostics` from the config.";
  return [
    diagnostic("rule-lowered", message, { file: original.file }, help),
    ...mild.map((entry): Diagnostic => ({ ...entry, severity: "warning" })),
    ...(await errors()),
  ];
}
