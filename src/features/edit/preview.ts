import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { applyRules } from "../../diagnostics/rules.js";
import { promptTokens } from "../../kinds/agent/budget.js";
import type { ResolvedAgent } from "../../kinds/agent/skills.js";
import { noValues } from "../../kinds/catalogue.js";
import type { Artifact } from "../../output/artifact.js";
import { build } from "../../pipeline/build.js";
import { rulesOf } from "../../project/config.js";
import type { Project } from "../../project/load.js";
import { type Resolution, resolveProject } from "../../project/resolve.js";

/** What a project would compile to. It is built only when its tokens or its warnings are asked for. */
export class Preview {
  readonly resolution: Resolution;
  private readonly agents: Map<string, ResolvedAgent>;
  private files: Map<string, Artifact | undefined> | undefined;

  constructor(readonly project: Project) {
    this.resolution = resolveProject(project);
    this.agents = new Map(this.resolution.agents.map((agent) => [agent.id, agent]));
  }

  /** Undefined for one that is not in the project, or is too broken to resolve. */
  agent(id: string): ResolvedAgent | undefined {
    return this.agents.get(id);
  }

  /** Estimated as `maxTokens` counts them. 0 for an agent that does not compile. */
  tokensOf(id: string): number {
    this.files ??= this.buildAgents();
    const [agent, file] = [this.agents.get(id), this.files.get(id)];
    return agent && file ? promptTokens(agent, file, this.project.cache) : 0;
  }

  get tokens(): number {
    return [...this.agents.keys()].reduce((sum, id) => sum + this.tokensOf(id), 0);
  }

  /** What is wrong with an agent's skills, such as a broken `requires`. */
  warningsOf(id: string): Diagnostic[] {
    const { diagnostics } = build(this.project, { agents: [id] });
    const ofSkills = diagnostics.filter(({ code }) => code.startsWith("skill-"));
    return applyRules(ofSkills, rulesOf(this.project.config));
  }

  private buildAgents(): Map<string, Artifact | undefined> {
    const { resolution } = this;
    const { outputs } = build(this.project, {
      resolution: { ...resolution, ...noValues(), agents: resolution.agents },
    });
    return new Map(outputs.map(({ id, artifacts }) => [id, artifacts[0]]));
  }
}
