import type { CommandSpec } from "../command.js";

export const adoptionCommands: CommandSpec[] = [
  {
    name: "import",
    summary: "Turn the set-up of any client, a plugin or a folder into sources",
    arguments: [{ name: "[dir]", help: "the folder to import (default: the project's own set-up)" }],
    options: [
      { flags: "--split", help: "turn single-file agents into partials" },
      { flags: "--dedupe", help: "move each repeated passage of the sources into a fragment" },
      { flags: "--dry-run", help: "write nothing, and list the sources that would change" },
      { flags: "--diff", help: "write nothing, and show how the sources would change" },
    ],
    examples: ["import", "import --split", "import --dedupe --diff", "import ../plugins/code-review"],
    load: () => import("../commands/import.js"),
  },
  {
    name: "validate",
    summary: "Check a project, a client's folder, a plugin or single files",
    arguments: [{ name: "[path...]", help: "what to check (default: the project, or else this folder)" }],
    options: [
      { flags: "--strict", help: "make every warning an error" },
      { flags: "--format <format>", help: "how to print the problems", choices: ["text", "json", "github", "sarif"] },
    ],
    examples: ["validate", "validate .claude/agents/reviewer.md", "validate ../my-plugin --strict --format github"],
    load: () => import("../commands/validate.js"),
  },
];
