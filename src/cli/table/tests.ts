import type { CommandSpec } from "../command.js";

export const testCommands: CommandSpec[] = [
  {
    name: "test",
    summary: "Run the project's cases with a real model, through Claude Code, and grade what it does",
    arguments: [{ name: "[case...]", help: "names, or globs of the project's own (default: all of its own)" }],
    options: [
      { flags: "--runs <n>", help: "runs of each case (default: its `runs`, or 3; at least 5 under --against)" },
      { flags: "--all", help: "run again what has a kept result too" },
      { flags: "--against <ref>", help: "run the sources of a git ref as well, and fail on a regression" },
      { flags: "--tag <tag>", help: "only cases with this tag", repeatable: true },
      { flags: "--model <model>", help: "the model for every case (default: the case's, its agent's, the client's)" },
      { flags: "--judge-model <model>", help: "the model for llm graders (default: haiku)" },
      { flags: "--threshold <score>", help: "the mean score, up to 1, at which a case passes (default: 1)" },
      { flags: "--max-cost <usd>", help: "start no more runs once this much is spent" },
      { flags: "-j, --jobs <n>", help: "runs at once (default: 4)" },
      { flags: "--format <format>", help: "how to print the results", choices: ["text", "json", "junit"] },
    ],
    examples: [
      "test",
      "test 'reviewer-*' --runs 5",
      "test --against main --max-cost 5",
      "test --format junit > report.xml",
    ],
    load: () => import("../commands/test.js"),
  },
];
