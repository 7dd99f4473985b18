import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { attempt } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { splitPath } from "../../fs/paths.js";
import { isLiquid } from "../../fs/source-file.js";
import { LITTER } from "../../fs/tree.js";
import { isIgnored, SOURCES } from "../../kinds/layer.js";
import type { Edit, Edited, EditedFile } from "../job.js";
import type { PromptOptions } from "../prompt-options.js";
import { agentRedoer } from "./redo-agent.js";
import {
  linesNaming,
  type Saved,
  type SavedAgent,
  type SavedRendering,
  type SavedSkillFile,
  savedProject,
  textFilesOf,
} from "./saved.js";

/** Each changed file is a search of all that was saved, so past this many a whole build is no slower. */
const MOST_FILES = 50;

/** What is made from the changed files. */
interface Users {
  /** By their saved lines. */
  agents: Map<string, SavedAgent>;
  skillFiles: SavedSkillFile[];
}

/** The outputs that an edit touches. Undefined unless the rest of a build would see no difference. */
export async function redoEdited(edit: Edit, options: PromptOptions): Promise<Edited | undefined> {
  const { disk, changed, saved, diagnostics } = edit;
  const files = changed.filter((path) => !disk.isFolder(path));
  const users = usersOf(files, saved);
  if (!users || !changed.every((path) => !disk.isFolder(path) || hasSameFiles(disk, path))) return undefined;

  // Such a diagnostic's line may have moved, or its file may be gone.
  const { renderings } = savedProject(saved);
  const templates = renderings.flatMap(({ context }) => context.templates.map(([, file]) => file));
  const near = new Set([...changed, ...templates, ...[...users.agents.values()].flatMap(textFilesOf)]);
  const isNear = ({ file = "" }: Diagnostic): boolean => near.has(file) || near.has(splitPath(file)[0]);

  const texts = diagnostics.some(isNear) ? undefined : await redoTexts(disk, files, users, renderings);
  if (texts) return { files: texts, saved };
  if (users.skillFiles.length > 0 || users.agents.size === 0) return undefined;
  for (const { chain } of users.agents.values()) for (const file of chain) near.add(file);
  disk.forgetOpened();
  return (await import("./slice.js")).buildSlice(edit, users.agents, isNear, options);
}

/** Without loading the project, which takes that only texts have changed. */
async function redoTexts(
  disk: Disk,
  files: string[],
  users: Users,
  renderings: SavedRendering[],
): Promise<EditedFile[] | undefined> {
  // Clients share a rendering only while no template asks which of them it is for.
  if (renderings.length > 1 && files.some((file) => isLiquid({ file }) && disk.textOrEmpty(file).includes("client")))
    return undefined;
  const outputs: EditedFile[] = [];
  for (const file of users.skillFiles) {
    const made = (await import("./redo-skill.js")).redoSkillFile(disk, renderings, file);
    if (!made) return undefined;
    outputs.push(...made);
  }
  const redoAgent = agentRedoer(disk, renderings, files);
  for (const agent of users.agents.values()) {
    const made = await redoAgent(agent);
    if (!made) return undefined;
    outputs.push(...made);
  }
  return outputs;
}

/** Undefined if a file has no use that was saved, or has another. */
function usersOf(files: string[], saved: string): Users | undefined {
  if (files.length > MOST_FILES) return undefined;
  const users: Users = { agents: new Map(), skillFiles: [] };
  for (const file of files) {
    const lines = linesNaming(saved, file);
    for (const line of lines) {
      const user: Saved = JSON.parse(line);
      if ("source" in user && user.source === file) users.skillFiles.push(user);
      else if ("chain" in user && [...user.chain, ...textFilesOf(user)].includes(file)) users.agents.set(line, user);
      else return undefined;
    }
    if (lines.length === 0) return undefined;
  }
  return users;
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
