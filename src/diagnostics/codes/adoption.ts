import { error, fatal, warning } from "./entry.js";

export const adoptionCodes = {
  "nothing-found": fatal("A path given to `import` or `validate` holds nothing that Claude Code loads."),
  "not-imported": warning("`import` left a file or an entry as it is, and says why."),
  "not-split": warning("`--split` imported an agent as one file, since partials would not hold it as it is."),
  "import-differs": warning("Something imported will work differently in this project than where it came from."),
  "rule-lowered": warning("`import` made an error a warning in the config it created, so that the project compiles."),
  "not-loaded": error("Claude Code passes over a file because of its name or its place."),
  "invalid-json": error("A manifest or a settings file is not a JSON object."),
  "invalid-hook": error("Claude Code skips a hook, or drops the agent, the plugin or the settings that hold it."),
  "unknown-event": warning("A hook's event is not one of Claude Code's."),
  "invalid-server": error("Claude Code skips an MCP or LSP server, or drops the plugin that holds it."),
  "invalid-permission": error("Claude Code skips a permission rule, or ignores the settings that hold it."),
  "invalid-setting": error("Claude Code ignores a setting, or the whole file that holds it."),
  "rule-always-on": warning("Claude Code cannot use the `paths` of a rule, and loads the rule in every session."),
  "rule-never-loads": error("A pattern in the `paths` of a rule matches no file."),
  "bad-plugin-path": error("A path in a plugin's or a marketplace's manifest is refused, or leads nowhere."),
  "plugin-layout": warning("A plugin loads, but not all of it, or it fails `claude plugin validate --strict`."),
  "version-mismatch": warning("A marketplace gives a plugin another version than the plugin's own manifest."),
  "bare-skill-name": warning("A plugin's agent names the plugin's skill without the `plugin:` prefix."),
  "skill-listing": warning("The descriptions of all skills are more than Claude Code shows the model."),
  "argument-index": warning("A command counts its arguments from `$1`, and Claude Code counts from `$0`."),
};
