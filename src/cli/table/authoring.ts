import { CLIENT_CHOICES } from "../../clients/registry.js";
import { kindsFor } from "../../kinds/registry.js";
import type { ArgumentSpec, CommandSpec, OptionSpec } from "../command.js";

const force: OptionSpec = { flags: "--force", help: "replace files that are in the way, keeping a copy of each" };

const subject: ArgumentSpec[] = [
  { name: "<kind>", help: "what it is", choices: [...kindsFor("add").map(({ name }) => name), "source"] },
  { name: "<id>", help: "its id, or a source's folder or address" },
];

export const authoringCommands: CommandSpec[] = [
  {
    name: "init",
    summary: "Start a project from a stack, and compile it",
    options: [
      {
        flags: "--stack <id>",
        help: "a stack to start from, laid over any before it (default: one that suits the repository)",
        repeatable: true,
      },
      { flags: "-s, --source <source>", help: "add this source, and offer its stacks" },
      { flags: "--include-all", help: "take all that the source has" },
      {
        flags: "--client <id>",
        help: "a client to write for, once for each (default: claude)",
        choices: CLIENT_CHOICES,
        repeatable: true,
      },
      { flags: "-y, --yes", help: "ask nothing, and import nothing" },
      force,
    ],
    examples: [
      "init",
      "init --stack nextjs --yes",
      "init --client claude --client codex",
      "init --source github:acme/prompts --stack acme --stack nextjs",
    ],
    load: () => import("../commands/init.js"),
  },
  {
    name: "edit",
    summary: "Choose the stack, agents, skills, tools, rules, settings, servers, sources and clients, or edit a prompt",
    options: [force],
    examples: ["edit"],
    load: () => import("../commands/edit.js"),
  },
  {
    name: "add",
    summary: "Add an agent, skill, command, rule, style, settings piece, server or source, and compile",
    arguments: subject,
    options: [
      { flags: "--to <agent>", help: "the agent that gets the skill (default: ship it unassigned)" },
      { flags: "--preload", help: "put the skill's text in the prompt" },
      { flags: "--no-preload", help: "make a preloaded skill dynamic" },
      force,
    ],
    examples: [
      "add agent api-developer",
      "add skill vitest --to tester --preload",
      "add source ../team-prompts",
      "add rule api:errors",
      "add output-style terse",
      "add settings acme:hooks",
      "add mcp tracker",
    ],
    load: () => import("../commands/add.js"),
  },
  {
    name: "remove",
    summary: "Remove an agent, skill, command, rule, style, settings piece, server or source, and compile",
    arguments: subject,
    options: [{ flags: "--from <agent>", help: "the agent that loses the skill (default: the whole project)" }, force],
    examples: [
      "remove agent documentor",
      "remove skill flaky-tests --from tester",
      "remove command update-docs",
      "remove settings acme:hooks",
      "remove mcp tracker",
    ],
    load: () => import("../commands/remove.js"),
  },
];
