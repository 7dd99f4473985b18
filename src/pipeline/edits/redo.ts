import { attempt } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { splitPath } from "../../fs/paths.js";
import { LITTER } from "../../fs/tree.js";
import { isIgnored, SOURCES } from "../../kinds/layer.js";
import type { Edit, EditedFile } from "../job.js";
import { agentRedoer, filesOf } from "./redo-agent.js";
import { linesNaming, type Saved, type SavedAgent, type SavedSkillFile, savedRenderings } from "./saved.js";

/** Each changed file is a search of all that was saved, so past this many a whole build is no slower. */
const MOST_FILES = 50;

/** The outputs that hold the edited texts. Undefined unless the rest of a build would see no difference. */
export async function redoEdited(disk: Disk, { changed, saved, diagnostics }: Edit): Promise<EditedFile[] | undefined> {
  const folders = changed.filter((path) => disk.isFolder(path));
  const files = changed.filter((path) => !disk.isFolder(path));
  const users = usersOf(files, saved);
  if (!users || !folders.every((folder) => hasSameFiles(disk, folder))) return undefined;

  // A diagnostic's line may have moved, or its file may be gone.
  const renderings = savedRenderings(saved);
  const templates = renderings.flatMap(({ context }) => context.templates.map(([, file]) => file));
  const near = new Set([
    ...changed,
    ...templates,
    ...users.flatMap((one) => ("inputs" in one ? filesOf(one.inputs) : [])),
  ]);
  if (diagnostics.some(({ file = "" }) => near.has(file) || near.has(splitPath(file)[0]))) return undefined;
  // Clients share a rendering only while no template asks which of them it is for.
  if (
    renderings.length > 1 &&
    files.some((file) => file.endsWith(".liquid") && disk.textOrEmpty(file).includes("client"))
  )
    return undefined;

  const redoAgent = agentRedoer(disk, renderings, files);
  const outputs: EditedFile[] = [];
  for (const user of users) {
    const made =
      "inputs" in user
        ? await redoAgent(user)
        : (await import("./redo-skill.js")).redoSkillFile(disk, renderings, user);
    if (!made) return undefined;
    outputs.push(...made);
  }
  return outputs;
}

/** What has its text in these files. Undefined unless that is all that the files are. */
function usersOf(files: string[], saved: string): (SavedAgent | SavedSkillFile)[] | undefined {
  if (files.length > MOST_FILES) return undefined;
  const users = new Map<string, SavedAgent | SavedSkillFile>();
  for (const file of files) {
    const lines = linesNaming(saved, file);
    for (const line of lines) {
      const user: Saved = JSON.parse(line);
      if (!("inputs" in user ? filesOf(user.inputs).includes(file) : "source" in user && user.source === file))
        return undefined;
      users.set(line, user as SavedAgent | SavedSkillFile);
    }
    if (lines.length === 0) return undefined;
  }
  return [...users.values()];
}

/** An editor that saves by renaming changes the folder's stamp, and leaves the same files in it. */
function hasSameFiles(disk: Disk, folder: string): boolean {
  // In a skill, or a folder such as `_templates`, every name counts.
  const mayHoldNotes = `${folder}/`.startsWith(`${SOURCES}/agents/`);
  const entries = isIgnored(folder.slice(SOURCES.length)) ? undefined : attempt(() => disk.list(folder)).value;
  return (
    entries?.every(
      ({ name, kind }) =>
        LITTER.test(name) ||
        (mayHoldNotes && isIgnored(name)) ||
        (kind !== "link" && disk.seen.get(`${folder}/${name}`)),
    ) ?? false
  );
}
