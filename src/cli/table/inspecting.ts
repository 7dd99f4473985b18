import { folderOfKind, kindsFor } from "../../kinds/registry.js";
import type { CommandSpec } from "../command.js";

export const inspectingCommands: CommandSpec[] = [
  {
    name: "new",
    summary: "Start an agent, skill, command, stack or workflow that compiles",
    arguments: [
      { name: "<kind>", help: "what to start", choices: [...kindsFor("new").map(({ name }) => name), "workflow"] },
      { name: "<name>", help: "its id; an agent may be category/id, and a command group:id" },
    ],
    examples: ["new agent review/api-reviewer", "new skill money", "new workflow release-notes"],
    load: () => import("../commands/new.js"),
  },
  {
    name: "eject",
    summary: "Copy something from a source or the library into the project, to edit it",
    arguments: [
      { name: "<kind>", help: "what to copy", choices: kindsFor("eject").map(({ name }) => name) },
      { name: "[id]", help: "which one (default: the agent template, or the project's stack)" },
    ],
    examples: ["eject agent reviewer", "eject template", "eject template workflow"],
    load: () => import("../commands/eject.js"),
  },
  {
    name: "list",
    summary: "List what the project can use, where each comes from and what it hides",
    arguments: [
      {
        name: "[kind]",
        help: "only these",
        choices: [...new Set(kindsFor("list").flatMap(({ name, key }) => [folderOfKind(name), key]))],
      },
    ],
    examples: ["list", "list skills --verbose"],
    load: () => import("../commands/list.js"),
  },
  {
    name: "explain",
    summary: "Show where each part of an agent's prompt comes from, and its estimated tokens",
    arguments: [{ name: "<agent>", help: "the agent's id" }],
    examples: ["explain reviewer"],
    load: () => import("../commands/explain.js"),
  },
  {
    name: "shell-init",
    summary: "Print the shell code for completions and the `cc` function",
    arguments: [
      { name: "[shell]", help: "the shell (default: bash or zsh)", choices: ["bash", "zsh", "fish", "powershell"] },
    ],
    options: [{ flags: "--complete <line>", help: "print the completions of a command line", hidden: true }],
    examples: ["shell-init", "shell-init fish"],
    load: () => import("../commands/shell-init.js"),
  },
];
