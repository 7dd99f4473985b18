const VARIABLES = ["HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR", "AGENTCC_CACHE_DIR", "XDG_CACHE_HOME", "LOCALAPPDATA"];

/** The variables that say where plugins and fetched sources are, and so can change what discovery finds. */
export function discoveryEnvironment(): (string | undefined)[] {
  return VARIABLES.map((name) => process.env[name]);
}
