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

export const commands: CommandSpec[] = [
  ...compileCommands,
  ...adoptionCommands,
  ...authoringCommands,
  ...inspectingCommands,
  ...sourceCommands,
  ...pluginCommands,
  ...testCommands,
  ...specCommands,
  ...runCommands,
  ...serverCommands,
];

/** The first words of two-word commands. */
export const groups: Record<string, string> = {
  plugin: "Package agents, skills and stacks as Claude Code plugins",
  workflow: "Compile, run and follow workflows",
};

export const globalOptions: OptionSpec[] = [
  { flags: "-C, --project <dir>", help: "the project's folder (default: the nearest one upward)" },
  { flags: "--json", help: "print one JSON object on stdout" },
  { flags: "-v, --verbose", help: "say more" },
  { flags: "-q, --quiet", help: "print only errors and what was asked for" },
];
