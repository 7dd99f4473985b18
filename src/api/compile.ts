import type { Liquid } from "liquidjs";
import { checkAgentFile } from "../clients/claude/check/agent.js";
import { type Diagnostic, Failure, hasErrors } from "../diagnostics/diagnostic.js";
import { applyRules } from "../diagnostics/rules.js";
import { compileProject } from "../features/compile/compile-project.js";
import { requireProjectRoot } from "../fs/project-root.js";
import { textSource } from "../fs/source-file.js";
import { readOnlyWorkspace } from "../fs/workspace.js";
import { templatesByName } from "../kinds/template.js";
import type { FileChange, JobResult, WriteOptions } from "../pipeline/job.js";
import { compilePrompts } from "../pipeline/prompts.js";
import { openProject } from "../project/load.js";
import { Renderer } from "../syntax/liquid/renderer.js";

export interface CompileOptions extends WriteOptions {
  /** The project's folder. Default: the nearest one from the current folder upward. */
  project?: string;
  /** Absolute, or relative to the project. Default: `.claude`. */
  output?: string;
  /** Only these agents, and their skills. */
  agents?: string[];
  /** The outcome of a command that rebuilds an output folder. */
  sources?: string[];
  /** Takes the place of the config's `agentsSource`. */
  agentSource?: string;
}

export interface CompileResult {
  ok: boolean;
  diagnostics: Diagnostic[];
  files: FileChange[];
  /** Present under `diff`. */
  diff?: string;
}

/** Everything that `agentcc compile` does. Bad input gives diagnostics, and never throws. */
export function compile(options: CompileOptions = {}): Promise<CompileResult> {
  return inProject(options.project, (root) => compileProject(root, options));
}

/** Agents, skills, commands and CLAUDE.md, without the workflows. */
export function recompileAgents(options: CompileOptions = {}): Promise<CompileResult> {
  return inProject(options.project, (root) => compilePrompts(root, options));
}

/** Only `agents/` of the output. */
export function compileAllAgents(options: CompileOptions = {}): Promise<CompileResult> {
  return inProject(options.project, (root) => compilePrompts(root, { ...options, only: "agents" }));
}

/** Only `skills/` of the output. */
export function compileAllSkills(options: CompileOptions = {}): Promise<CompileResult> {
  return inProject(options.project, (root) => compilePrompts(root, { ...options, only: "skills" }));
}

/** Only `commands/` of the output. */
export function compileAllCommands(options: CompileOptions = {}): Promise<CompileResult> {
  return inProject(options.project, (root) => compilePrompts(root, { ...options, only: "commands" }));
}

/** The Liquid that a compile of this folder uses: layered roots, strict, and bounded. Rejects if the config is invalid. */
export async function createLiquidEngine(project: string = process.cwd()): Promise<Liquid> {
  const { catalogue } = await openProject(readOnlyWorkspace(project));
  return new Renderer(templatesByName(catalogue.templates)).engine;
}

/** Checks the text of an agent's file as Claude Code will read it. `file` is the name to put in diagnostics. */
export function validateCompiledAgent(text: string, file = "agent.md"): { ok: boolean; diagnostics: Diagnostic[] } {
  const diagnostics = applyRules(checkAgentFile(textSource(file, text)).diagnostics);
  return { ok: !hasErrors(diagnostics), diagnostics };
}

/** Runs a job in a project, and keeps only the public part of its result. */
export async function inProject(
  project: string | undefined,
  job: (root: string) => Promise<JobResult>,
): Promise<CompileResult> {
  try {
    const { inputs: _, ...result } = await job(requireProjectRoot(project, process.cwd()));
    return result;
  } catch (error) {
    if (error instanceof Failure) return { ok: false, diagnostics: error.diagnostics, files: [] };
    throw error;
  }
}
