// What Claude Code asks of plugins and marketplaces, as of client 2.1.358.

export const PLUGIN_MANIFEST = ".claude-plugin/plugin.json";
export const MARKETPLACE_MANIFEST = ".claude-plugin/marketplace.json";
export const PLUGIN_SERVERS = ".mcp.json";

/** Replaced by the plugin's folder in agents, SKILL.md, commands, hook commands and servers, and nowhere else. */
export const PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}";

/** Fields that the client drops from an agent in a plugin. */
export const IGNORED_IN_PLUGINS = ["permissionMode", "hooks", "mcpServers", "initialPrompt"];

/** Past this many characters, the model gets only the start of a hook's output. */
export const HOOK_OUTPUT_LIMIT = 10_000;

const KEBAB_CASE = /^[a-z0-9]+(?:-[a-z0-9]+)*$/;
const OFFICIAL = /official-(?:claude|anthropic)|(?:claude|anthropic)-official/;
const RESERVED_PLUGIN = /^(?:claude|anthropics?)(?:-|$)|^cc-plugin-/;
const RESERVED_MARKETPLACE = /^claudeai-|^(?:claude|anthropic)-(?:marketplace|plugins)/;

/** Some of these pass `claude plugin validate`, and fail only when the marketplace is added. */
const RESERVED_MARKETPLACES =
  `agent-skills anthropic-agent-skills anthropic-plugin-directory builtin claude-code-marketplace claude-code-plugins
  claude-community claude-for-financial-services claude-for-legal claude-plugin-directory claude-plugin-test
  claude-tag-plugins constructor financial-services-plugins first-party-plugins healthcare inline
  knowledge-work-plugins life-sciences skills-dir synced`.split(/\s+/);

/** Why the client would refuse a plugin of this name, if it would. */
export function pluginNameProblem(name: string): string | undefined {
  return nameProblem(name, RESERVED_PLUGIN.test(name));
}

/** Why the client would refuse a marketplace of this name, if it would. */
export function marketplaceNameProblem(name: string): string | undefined {
  return nameProblem(name, RESERVED_MARKETPLACE.test(name) || RESERVED_MARKETPLACES.includes(name));
}

/** Anthropic's own marketplaces, and the plugins in them, may have the reserved names. */
export function isAnthropics(name: unknown, owner: unknown): boolean {
  return owner === "Anthropic" && (name === "claude-plugins-official" || RESERVED_MARKETPLACES.includes(String(name)));
}

/** Such a plugin installs, but fails `claude plugin validate --strict`. */
export function looksOfficial(name: string): boolean {
  return /(?:^|-)(?:claude|anthropics?)(?:-|$)/.test(name);
}

function nameProblem(name: string, reserved: boolean): string | undefined {
  if (!KEBAB_CASE.test(name)) return "is not lower-case letters and digits joined by hyphens";
  return reserved || OFFICIAL.test(name) ? "is reserved by Claude Code" : undefined;
}
