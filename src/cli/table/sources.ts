import type { CommandSpec, OptionSpec } from "../command.js";

export const sourceOptions: OptionSpec[] = [
  { flags: "-s, --source <source>", help: "a source that ranks above the config's", repeatable: true },
  { flags: "--agent-source <source>", help: "use this in place of the config's agentsSource" },
];

export const sourceCommands: CommandSpec[] = [
  {
    name: "update",
    summary: "Move the lock to the newest commits, and show what arrives",
    arguments: [{ name: "[source]", help: "only this source, by its name or address, or this plugin" }],
    options: [
      { flags: "--check", help: "write nothing, and fail if a pin is behind" },
      { flags: "--dry-run", help: "write nothing, and list what would change" },
      { flags: "--diff", help: "write nothing, and show what would change" },
      { flags: "--strict", help: "refuse a new hook, MCP server, script or wider permission" },
      ...sourceOptions,
    ],
    examples: ["update", "update team --diff", "update --strict", "update --check"],
    load: () => import("../commands/update.js"),
  },
  {
    name: "cache prune",
    summary: "Remove the cached commits that no project pins",
    options: [{ flags: "--dry-run", help: "remove nothing, and list what would go" }],
    examples: ["cache prune", "cache prune --dry-run"],
    load: () => import("../commands/cache-prune.js"),
  },
];
