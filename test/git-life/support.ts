import { spawnSync } from "node:child_process";
import { git } from "../plugin/support.js";
import type { Project } from "../support/project.js";

export const MANIFEST = ".claude/.agentcc.json";

export function commitAll(p: Project) {
  git(p, ".", "init");
  git(p, ".", "add", "-A");
  git(p, ".", "commit", "--allow-empty", "-m", "Change");
}

/** Makes each change on a branch of its own, runs `command` and commits. Merges them, and gives the unmerged paths. */
export function merge(p: Project, ours: () => void, theirs: () => void, command = ["compile"], style = "merge") {
  const change = (make: () => void) => {
    make();
    const { status, stderr } = p.run(...command);
    if (status !== 0) throw new Error(stderr);
    commitAll(p);
  };
  change(() => {});
  git(p, ".", "checkout", "-b", "theirs");
  change(theirs);
  git(p, ".", "checkout", "-b", "ours", "main");
  change(ours);
  const settings = ["user.name=Test", "user.email=test@example.com", `merge.conflictStyle=${style}`];
  const args = [...settings.flatMap((setting) => ["-c", setting]), "merge", "--no-edit", "theirs"];
  const { stdout } = spawnSync("git", args, { cwd: p.dir, env: p.env, encoding: "utf8" });
  if (!/Merge made|CONFLICT/.test(stdout)) throw new Error(`git did not merge: ${stdout}`);
  return git(p, ".", "diff", "--name-only", "--diff-filter=U").split("\n").filter(Boolean);
}
