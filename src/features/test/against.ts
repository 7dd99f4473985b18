// The set-up that the sources of a git ref compile to.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Diagnostic, diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { applyRules } from "../../diagnostics/rules.js";
import { Disk } from "../../fs/disk.js";
import { readOnlyWorkspace } from "../../fs/workspace.js";
import { SOURCES } from "../../kinds/layer.js";
import { build } from "../../pipeline/build.js";
import { rulesOf } from "../../project/config.js";
import { loadProject } from "../../project/load.js";
import { exportCommit } from "../../project/sources/export.js";
import { git, gitReason } from "../../project/sources/git.js";
import { type Setup, setupOf } from "./setup.js";

/** Throws a Failure when there is no such ref, or it does not compile. The checkout is not touched. */
export async function setupAt(root: string, ref: string): Promise<Setup> {
  const unusable = (message: string, help: string): Diagnostic => diagnostic("against-unusable", message, {}, help);
  const ask = async (args: string[], failure: (reason: string) => Diagnostic): Promise<string[]> => {
    const result = await git(root, ["rev-parse", ...args], { discover: true });
    if (result.ok) return result.stdout.toString().split("\n");
    throw new Failure(failure(result.stopped === "missing" ? "git is not installed" : gitReason(result)));
  };
  const [gitDir = "", prefix = ""] = await ask(["--absolute-git-dir", "--show-prefix"], (reason) =>
    unusable(`--against needs a git repository: ${reason}`, "Commit the sources to compare with."),
  );
  const [commit = ""] = await ask(["--verify", "--quiet", "--end-of-options", `${ref}^{commit}`], () =>
    unusable(
      `git knows no commit "${ref}"`,
      "Check its name. In CI, fetch it first: a shallow clone has no other branch.",
    ),
  );

  const folder = await mkdtemp(join(tmpdir(), "agentcc-ref-"));
  try {
    // All of it, since sources, links and references may lead anywhere in the repository.
    const top = join(folder, "tree");
    await exportCommit(gitDir, commit, top, ref);
    if (!new Disk(top).isFolder(prefix + SOURCES))
      throw new Failure(unusable(`${ref} has no ${prefix}${SOURCES}/`, "Compare with a later commit."));
    const { value: project, diagnostics } = await loadProject(readOnlyWorkspace(join(top, prefix)));
    const built = project && build(project);
    const errors = applyRules(built?.diagnostics ?? diagnostics, rulesOf(project?.config)).filter(
      ({ severity }) => severity === "error",
    );
    if (built && errors.length === 0) return setupOf(built);
    // A place would be shown with today's text of that file.
    throw new Failure(
      errors.map(({ file, line, message }) => {
        const place = file ? `${[file, line ?? []].flat().join(":")}: ` : "";
        return unusable(`${ref} does not compile: ${place}${message}`, "Compare with a commit that does.");
      }),
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
