import { posix } from "node:path";
import { NO_CACHE } from "../../../fs/cache.js";
import type { Disk } from "../../../fs/disk.js";
import type { Layer } from "../../../kinds/definition.js";
import { idProblem } from "../../../kinds/ids.js";
import type { SkillDefinition } from "../../../kinds/skill/definition.js";
import { readPluginSkills } from "../read.js";
import { findInstalledPlugins } from "./installed.js";

export type PluginSkill = SkillDefinition & Required<Pick<SkillDefinition, "plugin">>;

/** The skills of every enabled plugin, each `plugin:skill` once. */
export function findPluginSkills(disk: Disk): PluginSkill[] {
  const byRef = new Map<string, PluginSkill>();
  for (const plugin of findInstalledPlugins(disk)) {
    const layer = pluginLayer(plugin.name);
    for (const { id, file } of readPluginSkills({ disk, cache: NO_CACHE }, plugin)) {
      const ref = `${plugin.name}:${id}`;
      if (byRef.has(ref) || idProblem(id) || idProblem(plugin.name)) continue;
      const source = disk.open(file);
      const metadata = disk.find(posix.join(file, "../metadata.yaml"));
      // Such a skill is never copied, so its other files do not matter.
      const files = new Map([["SKILL.md", source]]);
      if (metadata) files.set("metadata.yaml", metadata);
      byRef.set(ref, { id, layer, source, files, diagnostics: [], plugin: { ref } });
    }
  }
  return [...byRef.values()];
}

export function pluginLayer(name: string): Layer {
  return { kind: "plugin", name: `plugin ${name}` };
}
