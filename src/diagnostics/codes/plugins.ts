import { error, fatal, warning } from "./entry.js";

export const pluginCodes = {
  "plugin-name-refused": fatal("Claude Code refuses or reserves this name for a plugin or a marketplace."),
  "plugin-name-misleading": warning("A plugin's name reads as one of Anthropic's."),
  "plugin-name-taken": fatal("Two plugins of one marketplace would have the same name."),
  "plugin-empty": fatal("A plugin would hold nothing."),
  "plugin-foreign-skill": fatal("`--skill` names a skill that belongs to someone else's plugin."),
  "plugin-dependency": warning("A plugin uses a skill of another plugin, which `plugin.dependencies` does not name."),
  "plugin-field-lost": warning("Claude Code ignores this field of an agent in a plugin."),
  "plugin-settings-lost": warning("A plugin carries no settings but hooks, so its deny rules are not enforced."),
  "plugin-rule-lost": warning("A plugin cannot carry a rule that has `paths`."),
  "plugin-path": warning("A path to a skill or a script in `.claude/` will lead nowhere once the plugin is installed."),
  "plugin-tool-name": warning("A script names an MCP tool that has another name in the plugin."),
  "plugin-file-taken": fatal("Two sources would become the same file of a plugin."),
  "plugin-literal-secret": error(
    "A hook or an MCP server would be published with what looks like a key or a password.",
  ),
  "plugin-secret-file": warning(
    "A file of a skill or a hook looks like a secret and is not in git, so it is not packaged.",
  ),
  "plugin-ignored-file": warning("Git ignores a source, so it is not packaged. `--strict` lets this pass."),
  "plugin-ignored-skill": warning(
    "Git ignores a whole skill of the project, which is packaged because an agent needs it.",
  ),
  "plugin-version-pinned": fatal("The pinned version is lower than a built one, or was built with other content."),
  "plugin-versions-damaged": fatal("The marketplace's record of versions cannot be read."),
  "plugin-foreign-files": error("The output folder, or a plugin in it, holds files that agentcc did not write."),
};
