import { oneLine } from "../../../diagnostics/terminal-line.js";
import { Disk } from "../../../fs/disk.js";
import { entryLine } from "../../../kinds/settings/entry-text.js";
import { build, scopeOf } from "../../../pipeline/build.js";
import { foldersOf } from "../../../pipeline/client-folders.js";
import type { Project } from "../../../project/load.js";
import { entriesInText, planSharedFiles, type SharedFile, without } from "../../inspect/shared-files.js";
import { diffOf } from "../proposal.js";

/** The shared files of every client that is on, or is being taken out. */
export async function sharedFilesOfAll(project: Project, force?: boolean): Promise<SharedFile[]> {
  const scope = scopeOf(project);
  const { own, others } = (await foldersOf(project, build(project, { scope }), scope, new Set())).value;
  const disk = new Disk(project.disk.root);
  return [own, ...others].flatMap(({ dir, entries = [] }) => planSharedFiles(disk, entries, force, dir).value);
}

/** A diff of a shared file. That of JSON has a line for each entry, so that a hook reads as one, and no secret shows. */
export function sharedDiff({ file, before, after }: SharedFile): string {
  if (before === after) return "";
  if (!file.endsWith(".json")) return diffOf(file, before, after);
  const [old, now] = [entriesInText(file, before), entriesInText(file, after)];
  const lines = [
    ...without(old, now).map((entry) => `- ${oneLine(entryLine(entry))}`),
    ...without(now, old).map((entry) => `+ ${oneLine(entryLine(entry))}`),
  ];
  return lines.length > 0 ? [file, ...lines].join("\n") : "";
}
