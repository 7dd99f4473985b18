import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import { AGENTS_FOLDER, OTHER_CLIENTS } from "../../clients/registry.js";

/** Within a client's folder. Anything else there may be its state, or hold a key. */
const LOADED = `agents agent skills skill commands command rules instructions output-styles CLAUDE.md AGENTS.md
  copilot-instructions.md settings.json config.toml opencode.json opencode.jsonc`.split(/\s+/);
const AT_TOP = ["CLAUDE.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md", "opencode.json", "opencode.jsonc"];

/** The paths that a client may load from a project, which are all that its scratch copy gets. `within` leads to a package. */
export function copiedPaths(within = "."): string[] {
  const folders = [CLAUDE_FOLDER, AGENTS_FOLDER, ...OTHER_CLIENTS.map(({ folder }) => folder)];
  const paths = [...AT_TOP, ...folders.flatMap((folder) => LOADED.map((name) => `${folder}/${name}`))];
  return within === "." ? paths : [...paths, ...paths.map((path) => `${within}/${path}`)];
}
