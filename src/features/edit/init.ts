import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { readOnlyWorkspace } from "../../fs/workspace.js";
import { typedId, unknownId } from "../../kinds/lookup.js";
import type { JobResult } from "../../pipeline/job.js";
import { readConfigFile } from "../../project/find-config.js";
import { openProject, type Project } from "../../project/load.js";
import { resolveProject } from "../../project/resolve.js";
import { copyOf } from "../../syntax/yaml-edit/patch.js";
import { chooseStack, stackOf } from "./choices/team.js";
import { mapToSavedLines, reviseConfig, saveProposal, tryProposal } from "./proposal.js";
import { starterConfig } from "./starter.js";

export interface Started extends JobResult {
  saved: boolean;
  agents: string[];
  commands: string[];
}

/** The folder as a project. Throws a Failure when there is no such stack, or `init` has nothing to do there. */
export async function openForInit(root: string, stack: string | undefined): Promise<Project> {
  const project = await openProject(readOnlyWorkspace(root));
  const { file, bytes } = readConfigFile(project.disk);
  // A config with no stack, such as `import` writes, may still be given one.
  if (bytes && (stack === undefined || stackOf(project) !== undefined)) {
    const help = "Change it with `agentcc edit`, or build it with `agentcc compile`.";
    throw new Failure(diagnostic("config-exists", "this project is set up already", { file }, help));
  }
  const { stacks } = project.catalogue;
  if (stack === undefined || stacks.has(stack)) return project;
  const all = `The stacks are ${[...stacks.keys()].sort().join(", ")}.`;
  throw new Failure(unknownId("stack", typedId(stack), stacks.keys(), all));
}

/** Writes the config, or gives the one that is there a stack, and compiles. Writes nothing that would not compile. */
export async function startProject(root: string, stack: string | undefined, force?: boolean): Promise<Started> {
  const workspace = readOnlyWorkspace(root);
  const original = readConfigFile(workspace.disk);
  const project = await openProject(workspace);
  const changed = { ...project, config: copyOf(project.config) };
  chooseStack(changed, stack);
  // A config with only a `version` can be replaced by the commented starter without loss.
  const blank = /^\s*(?:version: 1\s*)?$/.test(original.text);
  const config = blank
    ? { original, text: starterConfig(stack) }
    : reviseConfig(original, project.config, changed.config);
  const trial = await tryProposal({ root, config, force });
  const { used, commands } = resolveProject(changed);
  const ids = { agents: used.agents.map(({ id }) => id), commands: commands.map(({ id }) => id) };
  if (trial.ok) return { ...(await saveProposal({ root, config, force })), saved: true, ...ids };
  return { ...trial, files: [], diagnostics: mapToSavedLines(config, trial.diagnostics), saved: false, ...ids };
}
