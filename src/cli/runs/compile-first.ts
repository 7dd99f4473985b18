import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../diagnostics/diagnostic.js";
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
