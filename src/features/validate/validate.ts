import { attempt } from "../../diagnostics/result.js";
import { applyRules, type Rules } from "../../diagnostics/rules.js";
import type { Disk } from "../../fs/disk.js";
import { findProjectRoot } from "../../fs/project-root.js";
import { rebase, rebaseDiagnostic } from "../../fs/rebase.js";
import { listTree } from "../../fs/tree.js";
import { readOnlyWorkspace } from "../../fs/workspace.js";
import { rulesOf } from "../../project/config.js";
import { findConfig } from "../../project/find-config.js";
import { inheritConfig } from "../../project/inherit.js";
import { findRoot } from "../../project/packages.js";
import { hasWorkflows } from "../../workflow/build/compile-workflows.js";
import { AGENT_SPECS, WORKFLOW_SPECS } from "../../workflow/build/paths.js";
import { compileProject } from "../compile/compile-project.js";
import { checkBeyondCompile } from "./beyond-compile.js";
import { type Checked, mergeChecked, PathChecker } from "./paths.js";

/** Whether the output is current is for `compile --check` to say. */
const OF_OUTPUT = /^(?:output-|manifest-)/;

/** The whole job of `agentcc validate`. `paths` are absolute, and the result's are relative to `base`. */
export async function validatePaths(base: string, paths: string[], strict = false): Promise<Checked> {
  const workspace = readOnlyWorkspace(base);
  const { disk } = workspace;
  const compiled = new Set<string>();
  const checker = new PathChecker(workspace, (dir) => checkProject(disk, dir, compiled));
  const parts: Checked[] = [];
  for (const path of paths) {
    const { value: files, diagnostics } = await checker.check(disk.relative(path));
    parts.push({ value: files, diagnostics: applyRules(diagnostics, rulesAt(findProjectRoot(path))) });
  }
  const { value: files, diagnostics } = mergeChecked(parts);
  return { value: [...new Set(files)].sort(), diagnostics: applyRules(diagnostics, {}, strict) };
}

/** `done` has the folders that were compiled. A root's compile covers its packages. */
async function checkProject(base: Disk, dir: string, done: Set<string>): Promise<Checked> {
  const workspace = readOnlyWorkspace(base.absolute(dir));
  const { disk } = workspace;
  const root = attempt(() => findRoot(disk)).value;
  const isCovered = root !== undefined && done.has(disk.real(root.dir)) && !hasWorkflows(disk.root);
  const compiled = isCovered ? { diagnostics: [] } : await compileProject(disk.root, { dryRun: true });
  done.add(disk.root);
  // A source that could not be fetched is not asked for a second time.
  const unreachable = compiled.diagnostics.some(({ code }) => code === "source-unreachable");
  const beyond = unreachable ? { value: [], diagnostics: [] } : await checkBeyondCompile(workspace);
  const specs = [WORKFLOW_SPECS, AGENT_SPECS].flatMap((folder) =>
    listTree(workspace, folder).value.map((name) => `${folder}/${name}`),
  );
  const diagnostics = [...compiled.diagnostics.filter(({ code }) => !OF_OUTPUT.test(code)), ...beyond.diagnostics];
  return {
    value: [...beyond.value, ...specs].map((file) => rebase(disk, base, file)),
    diagnostics: applyRules(diagnostics, rulesAt(disk.root)).map((entry) => rebaseDiagnostic(disk, base, entry)),
  };
}

function rulesAt(root: string | undefined): Rules | undefined {
  if (root === undefined) return undefined;
  const workspace = readOnlyWorkspace(root);
  return rulesOf(inheritConfig(findConfig(workspace).config ?? {}, attempt(() => findRoot(workspace.disk)).value));
}
