import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { compileWorkflows } from "../../workflow/build/compile-workflows.js";
import { generatedFile, workflowSpecFile } from "../../workflow/build/paths.js";
import type { Call } from "../command.js";

/** Brings a workflow's code up to date with its spec. Code that has no spec is run as it is. */
export async function compileFirst(call: Call, name: string): Promise<void> {
  const has = (file: string): boolean => existsSync(join(call.root(), file));
  if (!has(workflowSpecFile(name)) && has(generatedFile("workflow", name))) return;
  // The commands that run workflows have no --force of their own.
  const forceHint = `run \`agentcc workflow compile ${name} --force\``;
  const { ok, diagnostics, files } = await compileWorkflows(call.root(), { names: [name], forceHint });
  if (!ok) throw new Failure(diagnostics);
  // Repeat warnings only when the spec has changed.
  if (!call.options.json && files.some(({ action }) => action !== "unchanged")) call.report({ diagnostics });
}

/**
 * The same for a run that has started, which must not be stranded because a formatter rewrote its code. The code is
 * then used as it is, with the warnings returned: replay refuses it if its steps are not those of the run.
 */
export async function compileToResume(call: Call, name: string): Promise<Diagnostic[]> {
  try {
    await compileFirst(call, name);
    return [];
  } catch (error) {
    const errors = error instanceof Failure ? error.diagnostics.filter(({ severity }) => severity === "error") : [];
    if (errors.length === 0 || errors.some(({ code }) => code !== "output-conflict")) throw error;
    const message =
      "this file is not as agentcc wrote it, so the run goes on with it and without any change to the spec";
    return errors.map((conflict) => diagnostic("run-code-edited", message, conflict, conflict.help));
  }
}
