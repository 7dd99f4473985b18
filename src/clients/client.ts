import type { ResolvedSkill } from "../kinds/skill/resolver.js";

/** Where the compiled files will live, as far as their content depends on it. */
export interface Target {
  /** The output is the project's own .claude/, so hand-written skills are there already. */
  inPlace: boolean;
  /** The plugin that will hold the files. */
  plugin?: string;
}

/** The name by which an agent loads a skill. */
export function skillRef({ id, definition }: ResolvedSkill, { plugin }: Target): string {
  return definition.plugin?.ref ?? (plugin === undefined ? id : `${plugin}:${id}`);
}

/** The folder from which a skill's links resolve. A skill of someone else's plugin has none that we could name. */
export function skillFolder({ id, definition }: ResolvedSkill, { plugin }: Target): string | null {
  if (definition.plugin) return null;
  return `${plugin === undefined ? ".claude" : "${CLAUDE_PLUGIN_ROOT}"}/skills/${id}`;
}
