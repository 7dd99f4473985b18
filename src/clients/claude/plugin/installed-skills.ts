import { posix } from "node:path";
import type { Disk } from "../../../fs/disk.js";
import { childOf } from "../../../fs/paths.js";
import type { Layer } from "../../../kinds/definition.js";
import { idProblem } from "../../../kinds/ids.js";
import type { SkillDefinition } from "../../../kinds/skill/definition.js";
import { readMarkdown } from "../../../syntax/frontmatter.js";
import { findInstalledPlugins } from "./installed.js";
import type { Plugin } from "./manifest.js";

export type PluginSkill = SkillDefinition & Required<Pick<SkillDefinition, "plugin">>;

/** The skills of every enabled plugin, each `plugin:skill` once. */
export function findPluginSkills(disk: Disk): PluginSkill[] {
  const byRef = new Map<string, PluginSkill>();
  for (const plugin of findInstalledPlugins(disk)) {
    const layer = pluginLayer(plugin.name);
    for (const [dir, id] of skillFolders(disk, plugin)) {
      const ref = `${plugin.name}:${id}`;
      if (byRef.has(ref) || idProblem(id) || idProblem(plugin.name)) continue;
      const source = disk.open(childOf(dir, "SKILL.md"));
      const metadata = disk.find(childOf(dir, "metadata.yaml"));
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

/** Each skill's folder, with its id. */
function skillFolders(disk: Disk, { dir, skillFolders: roots }: Plugin): Map<string, string> {
  const standard = childOf(dir, "skills");
  const holdsSkill = (folder: string): boolean => disk.stat(childOf(folder, "SKILL.md"))?.kind === "file";
  const found = new Map<string, string>();
  for (const root of roots) {
    if (root !== standard && holdsSkill(root)) {
      // A skill that is found only by its own path goes by its `name`.
      if (!found.has(root)) found.set(root, declaredName(disk, root) ?? posix.basename(root));
      continue;
    }
    for (const name of namesIn(disk, root)) if (holdsSkill(childOf(root, name))) found.set(childOf(root, name), name);
  }
  return found;
}

function declaredName(disk: Disk, folder: string): string | undefined {
  const source = disk.open(childOf(folder, "SKILL.md"));
  const name = readMarkdown(source).fields?.name;
  return typeof name === "string" ? name : undefined;
}

function namesIn(disk: Disk, folder: string): string[] {
  try {
    return disk.list(folder).map(({ name }) => name);
  } catch {
    return [];
  }
}
