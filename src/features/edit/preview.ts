import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { applyRules } from "../../diagnostics/rules.js";
import { cached } from "../../fs/cache.js";
import { promptText } from "../../kinds/agent/budget.js";
import { compileAgent } from "../../kinds/agent/render.js";
import type { CompileContext } from "../../kinds/render-context.js";
import type { Estimator } from "../../llm/tokens.js";
import { createContext } from "../../pipeline/build.js";
import { type ProjectSources, type Resolution, type ResolvedAgent, resolveProject } from "../../project/resolve.js";

/** What a project would compile to. Agents are rendered only when their tokens are asked for. */
export class Preview {
  readonly resolution: Resolution;
  private readonly agents: Map<string, ResolvedAgent>;
  private readonly counts = new Map<string, number>();
  private context: CompileContext | undefined;

  constructor(
    readonly project: ProjectSources,
    private readonly estimate: Estimator,
  ) {
    this.resolution = resolveProject(project);
    this.agents = new Map(this.resolution.agents.map((agent) => [agent.id, agent]));
  }

  /** Undefined for one that is not in the project, or is too broken to resolve. */
  agent(id: string): ResolvedAgent | undefined {
    return this.agents.get(id);
  }

  /** Estimated as `maxTokens` counts them. 0 for an agent that does not compile. */
  tokensOf(id: string): number {
    if (!this.counts.has(id)) this.counts.set(id, this.count(id));
    return this.counts.get(id) ?? 0;
  }

  get tokens(): number {
    return [...this.agents.keys()].reduce((sum, id) => sum + this.tokensOf(id), 0);
  }

  /** What is wrong with an agent's skills, such as a broken `requires`. */
  warningsOf(id: string): Diagnostic[] {
    const { diagnostics } = resolveProject(this.project, { agents: [id] });
    const ofSkills = diagnostics.filter(({ code }) => code.startsWith("skill-"));
    return applyRules(ofSkills, this.project.config.rules);
  }

  private count(id: string): number {
    const agent = this.agents.get(id);
    this.context ??= createContext(this.project, this.resolution, { inPlace: true });
    const [file] = agent ? compileAgent(agent, this.context, []) : [];
    if (!agent || !file) return 0;
    return cached(this.project.cache, `preview ${file.hash}`, 0, () => this.estimate(promptText(agent, file)));
  }
}
