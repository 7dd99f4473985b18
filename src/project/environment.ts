const VARIABLES = ["HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR", "AGENTCC_CACHE_DIR", "XDG_CACHE_HOME", "LOCALAPPDATA"];

/** The environment variables that say where plugins and fetched sources are, and so can change what a project loads. */
export function loadEnvironment(): (string | undefined)[] {
  return VARIABLES.map((name) => process.env[name]);
}
