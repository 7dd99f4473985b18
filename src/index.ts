// The public API. Every export here is a promise to keep.
export {
  type CompileOptions,
  type CompileResult,
  compile,
  compileAllAgents,
  compileAllCommands,
  compileAllSkills,
  createLiquidEngine,
  recompileAgents,
  validateCompiledAgent,
} from "./api/compile.js";
export { compileAgentPlugin, compileSkillPlugin, compileStackPlugin, type PluginBuildOptions } from "./api/plugins.js";
export type { Diagnostic } from "./diagnostics/diagnostic.js";
export type { FileChange } from "./pipeline/job.js";
