import type { FolderScope, Output } from "../clients/client.js";
import type { ClientOutput } from "../clients/other-client.js";
import { AGENTS_FOLDER, clientFolder, OTHER_CLIENTS } from "../clients/registry.js";
import { diagnostic } from "../diagnostics/diagnostic.js";
import type { Result } from "../diagnostics/result.js";
import type { Disk } from "../fs/disk.js";
import type { Workspace } from "../fs/workspace.js";
import { readLocalRecord } from "../output/local-record.js";
import { readManifest } from "../output/manifest.js";
import { checkCollisions } from "../output/placement.js";
import { clientsOf } from "../project/config.js";
import type { Project } from "../project/load.js";
import { placesIn } from "../syntax/frontmatter.js";
import type { Build } from "./build.js";
import { build } from "./build.js";
import type { FolderBuild, JobBuild } from "./job.js";
import { failedBuild } from "./job.js";
import { FOR_CLIENT } from "./owner.js";

/** An empty build for each such folder that an earlier compile wrote, so that a client which is taken out leaves nothing. */
function writtenClientFolders(disk: Disk): FolderBuild[] {
  return [AGENTS_FOLDER, ...OTHER_CLIENTS.map((row) => clientFolder(disk, row))].flatMap((dir) => {
    const { projects } = readManifest(disk, dir).value;
    const isWritten =
      projects.some((owner) => owner.startsWith(FOR_CLIENT)) || readLocalRecord(disk, dir).entries.size > 0;
    return isWritten ? { dir, files: [] } : [];
  });
}

/** Wants nothing, in any client's folder. */
export async function emptyBuild({ disk }: Workspace): Promise<JobBuild> {
  return { ...failedBuild([]), beside: writtenClientFolders(disk) };
}

/** An output, and the folder that it goes to. Only those of the other clients have a `client`. */
export type PlacedOutput = Output & { dir: string } & Partial<Pick<ClientOutput, "client" | "losses">>;

/** What each folder should hold: Claude Code's, and those of the other clients that are on or have been. */
export async function foldersOf(
  project: Project,
  built: Build,
  { dir, inPlace }: FolderScope,
  personal: Set<string>,
): Promise<Result<{ own: FolderBuild; others: FolderBuild[]; outputs: PlacedOutput[] }>> {
  const own = { dir, files: built.artifacts, entries: built.entries };
  const place = (all: Output[]): PlacedOutput[] =>
    all.map(({ kind, id, artifacts, entries }) => ({ kind, id, artifacts, entries, dir }));
  const others = clientsOf(project.config).filter((id) => id !== "claude");
  if (!inPlace) {
    const message = `--output holds only Claude Code's files, so nothing is written for ${others.join(", ")}`;
    const lost = diagnostic(
      "unsupported-kind",
      message,
      placesIn(project.configFile)(["clients"]),
      "Compile without it for those.",
    );
    return { value: { own, others: [], outputs: place(built.outputs) }, diagnostics: others.length > 0 ? [lost] : [] };
  }
  const former = writtenClientFolders(project.disk);
  if (others.length === 0) return { value: { own, others: former, outputs: place(built.outputs) }, diagnostics: [] };

  // An agent's file may depend on the rest, such as the servers and the deny rules.
  const { partial, agents, skills } = built.resolution;
  const { buildClients } = await import("./build-clients.js");
  const { value, diagnostics } = await buildClients(project, partial ? build(project) : built, personal);
  const asked = new Set([...agents.map(({ id }) => `agent ${id}`), ...skills.map(({ id }) => `skill ${id}`)]);
  const outputs = [...place(value.claude), ...value.others].filter(
    ({ kind, id }) => !partial || asked.has(`${kind} ${id}`),
  );
  const folderAt = (folder: string): FolderBuild => {
    const here = outputs.filter((output) => output.dir === folder);
    // Clients that share a file each name it.
    const files = new Map(
      here.flatMap(({ artifacts }) => artifacts.map((file) => [`${file.path} ${file.hash}`, file] as const)),
    );
    return { dir: folder, files: [...files.values()], entries: here.flatMap(({ entries }) => entries) };
  };
  const dirs = new Set([...value.others, ...former].map((one) => one.dir));
  const folders = [...dirs].filter((folder) => folder !== dir).map(folderAt);
  const collisions = folders.flatMap(({ files }) => checkCollisions(files));
  return { value: { own: folderAt(dir), others: folders, outputs }, diagnostics: [...diagnostics, ...collisions] };
}
