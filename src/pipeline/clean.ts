import { CLAUDE_FOLDER } from "../clients/claude/facts.js";
import { outputFolderOf } from "../clients/claude/user-folder.js";
import { emptyBuild } from "./client-folders.js";
import { failedBuild, type Job, type JobResult, type WriteOptions } from "./job.js";
import { runJob } from "./run.js";

/** Removes what agentcc wrote in an output folder, and in a root's packages: the plan for wanting no files. */
export function cleanOutput(root: string, name: string, output: string, options: WriteOptions): Promise<JobResult> {
  const build: Job["build"] = async (workspace, dir) =>
    dir === workspace.disk.relative(outputFolderOf(root)) ? emptyBuild(workspace) : failedBuild([]);
  const parts: Job["parts"] = async ({ disk }) => {
    if (disk.relative(output) !== CLAUDE_FOLDER) return undefined;
    return [{ disk, dir: CLAUDE_FOLDER, build }, ...(await import("./monorepo.js")).builtPackages(disk)];
  };
  return runJob({ root, name, output, settings: "clean", command: "agentcc clean", build, parts }, options);
}
