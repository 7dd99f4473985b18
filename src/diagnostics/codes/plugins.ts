import { error, fatal, warning } from "./entry.js";

export const pluginCodes = {
  "plugin-name-refused": fatal("Claude Code refuses or reserves this name for a plugin or a marketplace."),
  "plugin-name-misleading": warning("A plugin's name reads as one of Anthropic's."),
  "plugin-name-taken": fatal("Two plugins of one marketplace would have the same name."),
  "plugin-empty": fatal("A plugin would hold nothing."),
  "plugin-foreign-skill": fatal("`--skill` names a skill that belongs to someone else's plugin."),
  "plugin-dependency": warning("A plugin uses a skill of another plugin, which `plugin.dependencies` does not name."),
  "plugin-field-lost": warning("Claude Code ignores this field of an agent in a plugin."),
  "plugin-path": warning("A path into `.claude/skills/` will lead nowhere once the plugin is installed."),
  "plugin-secret-file": warning("A skill's file looks like a secret and is not in git, so it is not packaged."),
  "plugin-ignored-file": warning("Git ignores a source, so it is not packaged. `--strict` lets this pass."),
  "plugin-ignored-skill": warning(
    "Git ignores a whole skill of the project, which is packaged because an agent needs it.",
  ),
  "plugin-version-pinned": fatal("The pinned version is lower than a built one, or was built with other content."),
  "plugin-versions-damaged": fatal("The marketplace's record of versions cannot be read."),
  "plugin-foreign-files": error("The output folder, or a plugin in it, holds files that agentcc did not write."),
};
