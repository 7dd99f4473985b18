import { Collector, type Result } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { encode } from "../../fs/text.js";
import type { Artifact } from "../../output/artifact.js";
import { cachedArtifact, isCached } from "../../output/cached-artifact.js";
import type { Renderer } from "../../syntax/liquid/renderer.js";
import type { RenderContext } from "../render-context.js";
import { checkBudget } from "./budget.js";
import { type PreparedAgent, prepareAgent } from "./prepare.js";
import { type AgentInputs, renderAgent } from "./render.js";
import { RenderThreads } from "./render-threads.js";
import type { ResolvedAgent } from "./skills.js";
import type { AgentTarget } from "./variables.js";

export interface AgentArtifact extends Artifact {
  /** Its plain inputs, if rendering those is all that an edit needs: it has no budget, and no warning to withdraw. */
  plain?: string;
}

/** Turns agents into files, and renders only those whose inputs have changed. */
export class AgentEmitter {
  private readonly prepared = new Map<ResolvedAgent, Result<PreparedAgent | undefined>>();
  private threads: RenderThreads | undefined;

  constructor(
    private readonly pathOf: (id: string) => string,
    private readonly target: AgentTarget,
    private readonly context: RenderContext & { disk: Disk },
  ) {}

  /** Says which agents will be emitted, in order, so that other threads can start on the last of them. */
  expect(agents: ResolvedAgent[]): void {
    const { target, context } = this;
    if (RenderThreads.countFor(agents.length) === 0) return;
    const stale = agents.flatMap((agent) => {
      const prepared = prepareAgent(agent, target, context);
      this.prepared.set(agent, prepared);
      const { value } = prepared;
      return value && !isCached(context.cache, { path: this.pathOf(agent.id), ...value }) ? value : [];
    });
    this.threads = RenderThreads.start(stale, context.disk.root, context);
  }

  emit(agent: ResolvedAgent): Result<AgentArtifact[]> {
    const { target, context } = this;
    const found = new Collector();
    const prepared = found.take(this.prepared.get(agent) ?? prepareAgent(agent, target, context));
    if (!prepared) return found.result([]);
    const { inputs, origin, stamp, plain } = prepared;
    const make = (): Result<Buffer | undefined> => {
      const ready = this.threads?.take(prepared);
      if (ready) return { value: ready, diagnostics: [] };
      const { value, diagnostics } = renderAgent(inputs, context);
      return { value: value && encode(value.text), diagnostics };
    };
    const parts = (): string[] => partsOf(inputs, context.renderer);
    const made = cachedArtifact(context.cache, { path: this.pathOf(agent.id), origin, stamp, make, parts });
    const artifact: AgentArtifact | undefined = found.take(made)[0];
    if (!artifact) return found.result([]);
    if (made.diagnostics.length === 0 && !agent.budget) artifact.plain = plain;
    found.add(checkBudget(agent, artifact, context.cache));
    return found.result([artifact]);
  }
}

function partsOf({ body, partials, embedded, prepend, append }: AgentInputs, renderer: Renderer): string[] {
  const fragments = [...prepend, ...append].map(({ id, place }) => renderer.at(place).template(id));
  return [body, ...Object.values(partials), ...fragments, ...embedded.map((skill) => skill?.source)].flatMap(
    (source) => source?.file ?? [],
  );
}
