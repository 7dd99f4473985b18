import { copyCommand, copySkill, joinInstructions } from "../clients/claude/emit.js";
import type { Target } from "../clients/client.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { sha256 } from "../fs/hash.js";
import { checkBudgets } from "../kinds/agent/budget.js";
import { compileAgent } from "../kinds/agent/render.js";
import type { CompileContext } from "../kinds/render-context.js";
import type { Artifact } from "../output/artifact.js";
import type { ProjectSources, Resolution } from "../project/resolve.js";
import { Renderer } from "../syntax/liquid/renderer.js";

export interface Compiled {
  files: Artifact[];
  /** The resolution's too, and not yet weighed by `rules`. */
  diagnostics: Diagnostic[];
}

export type Progress = (done: number, total: number) => void;

/** Turns a resolution into the files that it calls for. */
export async function compileResolution(
  project: ProjectSources,
  resolution: Resolution,
  target: Target,
  onProgress?: Progress,
): Promise<Compiled> {
  const { agents, skills, commands, instructions } = resolution;
  const context = createContext(project, resolution, target);
  const diagnostics = [...resolution.diagnostics];
  const files = [
    ...agents.flatMap((agent, index) => {
      onProgress?.(index, agents.length);
      return compileAgent(agent, context, diagnostics);
    }),
    ...skills.flatMap((skill) => copySkill(skill, context, diagnostics)),
    ...commands.flatMap((command) => copyCommand(command, context, diagnostics)),
    ...joinInstructions(instructions, context, diagnostics),
  ];
  const all = diagnostics.concat(await checkBudgets(project, agents, files));
  return { files, diagnostics: resolution.team.broken ? all.filter((entry) => !stackCouldSupply(entry)) : all };
}

/** Whether a fault is the lack of a skill or a variable that a stack can give. */
function stackCouldSupply({ code, message }: Diagnostic): boolean {
  return code === "skill-requires" || (code === "template-error" && message.startsWith('unknown variable "vars.'));
}

export function createContext(
  { config, cache, catalogue }: ProjectSources,
  { team }: Resolution,
  target: Target,
): CompileContext {
  const renderer = new Renderer(catalogue.templates);
  const { name = "", description = "", author = "" } = config;
  const shared = { vars: team.vars, project: { name, description, author, stack: team.stacks.at(-1)?.id ?? "" } };
  return { config, cache, renderer, target, shared, stamp: sha256(JSON.stringify([renderer.stamp, shared, target])) };
}
