import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import type { Workspace } from "../../fs/workspace.js";
import { readManifest } from "../../output/manifest.js";
import type { Config } from "../../project/config.js";

/** Where the agents-inc CLI keeps the agents that are built into it. */
export const AGENTS_INC_SOURCE = "github:agents-inc/cli";

const ITS_KEYS = ["installMode", "expertMode", "selectedAgents", "domains", "boundSkills", "branding"];
const OUR_KEYS = ["extends", "include", "exclude", "overrides", "preload"];

/** The agents of a project that the agents-inc CLI made and agentcc has not taken over. Otherwise undefined. */
export function agentsIncAgents({ disk }: Workspace, config: Config): string[] | undefined {
  const has = (key: string): boolean => key in config;
  if (!ITS_KEYS.some(has) || OUR_KEYS.some(has)) return undefined;
  const owned = [...readManifest(disk, CLAUDE_FOLDER).value.files.keys()];
  if (owned.some((path) => path.startsWith("agents/"))) return undefined;
  return config.agents ?? (typeof config.stack === "object" ? Object.keys(config.stack) : []);
}
