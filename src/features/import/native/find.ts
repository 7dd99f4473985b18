// Finds the set-ups of clients other than Claude Code that an import is to take.

import { CLAUDE_FOLDER } from "../../../clients/claude/facts.js";
import { readClaudeFolder } from "../../../clients/claude/read.js";
import { type HandWritten, readHandWritten } from "../../../clients/hand-written.js";
import { clientPlaces, signOf } from "../../../clients/present.js";
import { AGENTS_FOLDER } from "../../../clients/registry.js";
import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import { attempt } from "../../../diagnostics/result.js";
import type { Disk } from "../../../fs/disk.js";
import type { Workspace } from "../../../fs/workspace.js";
import type { ClientId } from "../../../kinds/client-fields.js";
import { clientsOf } from "../../../project/config.js";
import { findConfig } from "../../../project/find-config.js";
import { inheritConfig } from "../../../project/inherit.js";
import { findRoot } from "../../../project/packages.js";
import { notImported } from "../item.js";

export interface NativeOrigin {
  setups: (HandWritten & { problems: Diagnostic[] })[];
  /** The folder that holds the clients' folders. */
  base: string;
  /** Set when that is the project, so that a compile takes their place. */
  inPlace: boolean;
  /** Set when one client's folder was named, so that nothing else is to be imported. */
  isNamed: boolean;
}

/** `from` is a folder with clients' folders in it, or one of those. `only` limits the clients. */
export async function findNative(workspace: Workspace, from = ".", only?: ClientId[]): Promise<NativeOrigin> {
  const { disk } = workspace;
  const folder = disk.relative(disk.real(from));
  const parent = disk.relative(`${folder}/..`);
  const named = clientPlaces(disk, parent).filter((place) => place.dir === folder && signOf(disk, place));
  const base = named.length > 0 ? parent : folder;
  const inPlace = disk.real(base) === disk.real(".");
  const wanted = inPlace ? (only ?? configuredClients(workspace)) : [];
  const places =
    named.length > 0
      ? named
      : clientPlaces(disk, base).filter(
          (place) => wanted.includes(place.row.id) || (!only && signOf(disk, place) !== undefined),
        );
  const all = await Promise.all(
    places.map(async (place) => {
      const { value, diagnostics } = await readHandWritten(workspace, place, inPlace ? undefined : base);
      return { ...value, problems: diagnostics };
    }),
  );
  const setups = all.filter(({ prompts, entries, skills, left, problems }) =>
    [prompts, entries, skills, left, problems].some((list) => list.length > 0),
  );
  return { setups, base, inPlace, isNamed: named.length > 0 };
}

/** In a package, they may be the root's. */
export function configuredClients(workspace: Workspace): ClientId[] {
  return clientsOf(inheritConfig(findConfig(workspace).config ?? {}, attempt(() => findRoot(workspace.disk)).value));
}

/** Whether a folder with no config is used with Claude Code, and whether its .mcp.json may be Copilot's alone. */
export function claudeSigns(
  disk: Disk,
  { setups, base, isNamed }: NativeOrigin,
): { isUsed: boolean; isCopilots: boolean } {
  const signs = ["CLAUDE.md", isNamed ? CLAUDE_FOLDER : `${base}/CLAUDE.md`];
  return {
    isUsed: signs.some((path) => disk.stat(path)),
    isCopilots: setups.some(({ row }) => row.id === "copilot") && !disk.stat(`${base}/${CLAUDE_FOLDER}`),
  };
}

/** `.agents/skills` does not say which clients it is for, and no compile would write it for Claude Code alone. */
export function checkUnclaimedSkills(workspace: Workspace, { inPlace }: NativeOrigin): Diagnostic[] {
  const { disk } = workspace;
  const skills = inPlace ? readClaudeFolder(workspace, AGENTS_FOLDER, { only: "skill" }).items : [];
  if (skills.every(({ file, path }) => disk.real(file) === disk.real(`${CLAUDE_FOLDER}/skills/${path}`))) return [];
  const help = "Name one with `agentcc init --client ID`, or under `clients` in the config. Then import again.";
  return [notImported("nothing says which clients these skills are for", { file: `${AGENTS_FOLDER}/skills` }, help)];
}
