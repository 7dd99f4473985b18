import { findPluginSkills, type PluginSkill, pluginLayer } from "../clients/claude/plugin/installed-skills.js";
import { compare } from "../diagnostics/compare.js";
import type { Disk } from "../fs/disk.js";
import type { SkillInfo } from "../kinds/skill/definition.js";
import { LOCK_FILE, type LockedSkill } from "./lockfile.js";

/**
 * The plugin skills that a project can use. Locked skills win over installed ones, so the output does not depend on
 * which plugins, or which versions, a machine has.
 */
export function availablePluginSkills(disk: Disk, locked: LockedSkill[]): PluginSkill[] {
  const installed = new Map(findPluginSkills(disk).map((skill) => [skill.plugin.ref, skill]));
  const pinned = [...locked]
    .sort((a, b) => Number(b.preferred ?? false) - Number(a.preferred ?? false) || compare(a.id, b.id))
    .map((entry): PluginSkill => {
      const [plugin = "", id = ""] = entry.id.split(":");
      const layer = pluginLayer(`${plugin} (not installed)`);
      const absent = { id, layer, source: disk.open(LOCK_FILE), files: new Map(), diagnostics: [] };
      return { ...(installed.get(entry.id) ?? absent), plugin: { ref: entry.id, info: infoOf(entry) } };
    });
  for (const { id } of locked) installed.delete(id);
  return [...pinned, ...installed.values()];
}

export function lockedSkill(ref: string, info: SkillInfo, preferred: boolean): LockedSkill {
  const { description, usage, alias, category, requires, conflictsWith, loadable } = info;
  return {
    id: ref,
    description,
    ...(usage !== "" && { usage }),
    ...(alias !== undefined && !ref.endsWith(`:${alias}`) && { alias }),
    ...(category !== undefined && { category }),
    ...(requires.length > 0 && { requires }),
    ...(conflictsWith.length > 0 && { conflictsWith }),
    ...(!loadable && { loadable }),
    ...(preferred && { preferred }),
  };
}

function infoOf(entry: LockedSkill): SkillInfo {
  const { description, usage = "", alias, category, requires = [], conflictsWith = [], loadable = true } = entry;
  // A plugin's skill is never embedded, so whether the client expands its text makes no difference.
  return { description, usage, alias, category, requires, conflictsWith, loadable, expands: false };
}
