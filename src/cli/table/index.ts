import type { CommandSpec, OptionSpec } from "../command.js";
import { adoptionCommands } from "./adoption.js";
import { authoringCommands } from "./authoring.js";
import { compileCommands } from "./compile.js";
import { inspectingCommands } from "./inspecting.js";
import { pluginCommands } from "./plugins.js";
import { runCommands } from "./runs.js";
import { serverCommands } from "./server.js";
import { sourceCommands } from "./sources.js";
import { specCommands } from "./specs.js";
import { testCommands } from "./tests.js";

const userWide: OptionSpec = {
  flags: "-g, --global",
  help: "work on ~/.claude-src/, which compiles into the user's own folder",
};

/** Every command that works on a project's prompts can work on the user's own. */
function orUserWide(spec: CommandSpec): CommandSpec {
  return spec.name === "shell-init" ? spec : { ...spec, options: [...(spec.options ?? []), userWide] };
}

export const commands: CommandSpec[] = [
  ...[...compileCommands, ...adoptionCommands, ...authoringCommands, ...inspectingCommands, ...sourceCommands].map(
    orUserWide,
  ),
  ...pluginCommands,
  ...testCommands,
  ...specCommands,
  ...runCommands,
  ...serverCommands,
];

/** The first words of two-word commands. */
export const groups: Record<string, string> = {
  cache: "Look after the cache of git sources",
  plugin: "Package agents, skills and stacks as Claude Code plugins",
  workflow: "Compile, run and follow workflows",
};

export const globalOptions: OptionSpec[] = [
  { flags: "-C, --project <dir>", help: "the project's folder (default: the nearest one upward)" },
  { flags: "--json", help: "print one JSON object on stdout" },
  { flags: "-v, --verbose", help: "say more" },
  { flags: "-q, --quiet", help: "print only errors and what was asked for" },
];
