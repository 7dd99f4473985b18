import { attempt } from "../../diagnostics/result.js";
import { sha256 } from "../../fs/hash.js";
import { isWithin } from "../../fs/paths.js";
import type { ResolvedSkill } from "../../kinds/skill/resolver.js";
import { followLinks } from "../../output/placement.js";
import { moveSkillPaths } from "../claude/skill-paths.js";
import type { FolderContext } from "../other-client.js";
import { AGENTS_FOLDER } from "../registry.js";
import { withSkillsIn } from "./body.js";
import type { Mover } from "./prompts.js";

// Where a client finds each skill, and how prompts name that place.

import { homedir } from "node:os";
import { sep } from "node:path";

export interface SkillHomes extends Mover {
  /** The folder that holds a skill's `skills/ID/`, from the project. */
  dirOf(id: string): string;
  /** The skill's own folder, as a prompt spells it. */
  folderOf(id: string): string;
}

/** The folder of the skills that all clients share. Where `.claude/skills` is a link to it, or from it, that is one folder. */
function sharedSkillsDir({ disk, scope }: FolderContext): string {
  const [claudes, agents] = [scope.dir, AGENTS_FOLDER].map((dir) => followLinks(disk.absolute(`${dir}/skills`)));
  return claudes !== undefined && claudes === agents ? scope.dir : AGENTS_FOLDER;
}

interface Exceptions {
  /** These differ between clients, so each has them in its own folder, `dir`. */
  own: Set<string>;
  dir: string;
  /** In a package: those that the client loads from the root. */
  atRoot: Set<string>;
}

export function skillHomes(
  context: FolderContext,
  skills: ResolvedSkill[],
  { own, dir, atRoot }: Exceptions,
): SkillHomes {
  const { disk, scope } = context;
  const shared = sharedSkillsDir(context);
  // The same goes for a link to, or from, one skill's folder.
  const realOf = (folder: string, id: string): string | undefined =>
    followLinks(disk.absolute(`${folder}/skills/${id}`));
  const links = new Set(
    [scope.dir, shared].flatMap((folder) =>
      (attempt(() => disk.list(`${folder}/skills`)).value ?? []).flatMap(({ name, kind }) =>
        kind === "link" ? name : [],
      ),
    ),
  );
  const isLinked = (id: string): boolean =>
    links.has(id) && realOf(scope.dir, id) !== undefined && realOf(scope.dir, id) === realOf(shared, id);
  const linked = new Set(shared === scope.dir ? [] : skills.map(({ id }) => id).filter(isLinked));
  const dirOf = (id: string): string =>
    (scope.type === "package" && atRoot.has(id) ? `${scope.toRoot}/` : "") +
    (own.has(id) ? dir : linked.has(id) ? scope.dir : shared);
  // A user's skills must be found from any project. Within quotes, a shell does not expand `~`.
  const spell = (folder: string): [plain: string, quoted: string] => {
    if (scope.type !== "user") return [folder, folder];
    const absolute = disk.absolute(folder).replaceAll(sep, "/");
    return [isWithin(homedir(), disk.absolute(folder)) ? `~/${folder}` : absolute, absolute];
  };
  const ids = new Set(skills.flatMap(({ id, definition }) => (definition.plugin ? [] : id)));
  const dirs = new Map([...ids].map((id) => [id, dirOf(id)]));
  const move = (text: string): string => {
    if (!text.includes(".claude/skills/")) return text;
    if (scope.type !== "user") return withSkillsIn(text, dirs);
    return moveSkillPaths(moveSkillPaths(text, own, ...spell(dir)), ids, ...spell(shared));
  };
  return {
    dirOf,
    dirs,
    folderOf: (id) => `${spell(dirOf(id))[0]}/skills/${id}`,
    move,
    stamp: sha256(
      JSON.stringify([spell(shared), own.size > 0 && spell(dir), [...own], [...atRoot], [...ids], [...linked]]),
    ),
  };
}
