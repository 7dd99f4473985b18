import { compilePlugins } from "../features/plugin/job.js";
import type { PluginOptions } from "../features/plugin/options.js";
import { type CompileResult, inProject } from "./compile.js";

export interface PluginBuildOptions extends PluginOptions {
  /** The project's folder. Default: the nearest one from the current folder upward. */
  project?: string;
}

/** `agentcc plugin build --skill`. Bad input gives diagnostics, and never throws. */
export function compileSkillPlugin(id: string, options: PluginBuildOptions = {}): Promise<CompileResult> {
  return inProject(options.project, (root) => compilePlugins(root, { kind: "skill", id }, options));
}

/** `agentcc plugin build --agent`. */
export function compileAgentPlugin(id: string, options: PluginBuildOptions = {}): Promise<CompileResult> {
  return inProject(options.project, (root) => compilePlugins(root, { kind: "agent", id }, options));
}

/** `agentcc plugin build --stack`. */
export function compileStackPlugin(id: string, options: PluginBuildOptions = {}): Promise<CompileResult> {
  return inProject(options.project, (root) => compilePlugins(root, { kind: "stack", id }, options));
}
