import { CLAUDE_FOLDER } from "../clients/claude/facts.js";
import { outputFolderOf } from "../clients/claude/user-folder.js";
import type { JobResult } from "./job.js";
import type { PromptOptions } from "./prompt-options.js";
import { runJob } from "./run.js";

/** Compiles a project's agents, skills, commands and CLAUDE.md, and those of its packages. */
export function compilePrompts(root: string, options: PromptOptions = {}): Promise<JobResult> {
  const { output = outputFolderOf(root), agents, only, sources, agentSource, unsaved } = options;
  return runJob(
    {
      root,
      name: "prompts",
      output,
      unsaved,
      settings: [agents, only, sources, agentSource],
      command: "agentcc compile",
      build: async (workspace, dir) => (await import("./prompt-build.js")).buildPrompts(workspace, dir, options),
      edits: {
        folders: [".claude-src/agents", ".claude-src/skills"],
        build: async (edit) => (await import("./edits/redo.js")).redoEdited(edit, options),
      },
      // Some agents alone, or another folder, concern only this project.
      parts: async (workspace) =>
        agents || only || workspace.disk.relative(output) !== CLAUDE_FOLDER
          ? undefined
          : (await import("./monorepo.js")).monorepoParts(workspace, options),
    },
    unsaved ? { ...options, dryRun: true } : options,
  );
}
