import { CLAUDE_FOLDER } from "../clients/claude/facts.js";
import type { JobResult } from "./job.js";
import type { PromptOptions } from "./prompt-options.js";
import { runJob } from "./run.js";

/** Compiles a project's agents, skills, commands and CLAUDE.md. */
export function compilePrompts(root: string, options: PromptOptions = {}): Promise<JobResult> {
  const { output = CLAUDE_FOLDER, agents, only, sources, agentSource, unsaved } = options;
  return runJob(
    {
      root,
      name: "prompts",
      output,
      unsaved,
      settings: [agents, only, sources, agentSource],
      command: "agentcc compile",
      build: async (workspace, dir) => (await import("./prompt-build.js")).buildPrompts(workspace, dir, options),
    },
    unsaved ? { ...options, dryRun: true } : options,
  );
}
