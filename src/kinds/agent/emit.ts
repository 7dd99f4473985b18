import { attempt, Collector, type Result } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { sha256 } from "../../fs/hash.js";
import { encode } from "../../fs/text.js";
import type { Artifact } from "../../output/artifact.js";
import { cachedArtifact, isCached, type Recipe } from "../../output/cached-artifact.js";
import type { Renderer } from "../../syntax/liquid/renderer.js";
import type { RenderContext } from "../render-context.js";
import { checkBudget } from "./budget.js";
import type { MergedAgent } from "./merge.js";
import { type AgentInputs, renderAgent } from "./render.js";
import { RenderThreads } from "./render-threads.js";
import type { ResolvedAgent } from "./skills.js";
import { type AgentTarget, agentMetadata } from "./variables.js";

export interface AgentArtifact extends Artifact {
  /** Set when rendering these is all that an edit of its text needs: it has no budget, and no warning to withdraw. */
  inputs?: AgentInputs;
}

interface Prepared extends Omit<Recipe, "make"> {
  inputs: AgentInputs;
}

/** Turns agents into files, and renders only those whose inputs have changed. */
export class AgentEmitter {
  private readonly prepared = new Map<ResolvedAgent, Result<Prepared | undefined>>();
  private threads: RenderThreads | undefined;

  constructor(
    private readonly pathOf: (id: string) => string,
    private readonly target: AgentTarget,
    private readonly context: RenderContext & { disk: Disk },
  ) {}

  /** Says which agents will be emitted, in order, so that other threads can start on the last of them. */
  expect(agents: ResolvedAgent[]): void {
    if (RenderThreads.countFor(agents.length) === 0) return;
    const stale = agents.flatMap((agent) => {
      const prepared = this.prepare(agent);
      this.prepared.set(agent, prepared);
      return prepared.value && !isCached(this.context.cache, prepared.value) ? prepared.value.inputs : [];
    });
    this.threads = RenderThreads.start(stale, this.context.disk.root, this.context);
  }

  emit(agent: ResolvedAgent): Result<AgentArtifact[]> {
    const { context } = this;
    const found = new Collector();
    const prepared = found.take(this.prepared.get(agent) ?? this.prepare(agent));
    if (!prepared) return found.result([]);
    const { inputs, path, origin, stamp } = prepared;
    const make = (): Result<Buffer | undefined> => {
      const ready = this.threads?.take(inputs);
      if (ready) return { value: ready, diagnostics: [] };
      const { value, diagnostics } = renderAgent(inputs, context);
      return { value: value === undefined ? value : encode(value), diagnostics };
    };
    const made = cachedArtifact(context.cache, { path, origin, stamp, make });
    const isPlain = made.diagnostics.length === 0 && !agent.budget;
    return found.result(
      found.take(made).map((artifact) => {
        found.add(checkBudget(agent, artifact, context.cache));
        return { ...artifact, inputs: isPlain ? inputs : undefined, parts: () => partsOf(inputs, context.renderer) };
      }),
    );
  }

  /** Not cached, because its warnings can point into the config, whose lines move. */
  private prepare(agent: ResolvedAgent): Result<Prepared | undefined> {
    const { target, context } = this;
    const { partials, body, vars, prepend, append } = agent;
    const { qualifier } = target;
    const found = new Collector();
    const sanitize = agent.settings.sanitize ?? true;
    const template = frameOf(agent);
    const named = [{ id: template, place: () => agent.placeOf("template") }, ...prepend, ...append];
    const frames = named.map(({ id, place }) => found.take(attempt(() => context.renderer.template(id, place))));
    if (frames.includes(undefined)) return found.result(undefined);
    const metadata = found.take(agentMetadata(agent, sanitize, target));
    const embedded = agent.skills.map(({ skill, delivery }) =>
      delivery === "embedded" || delivery === "both"
        ? { source: skill.definition.source, text: skill.body, once: delivery === "embedded" }
        : undefined,
    );
    const sources = [body, ...Object.values(partials)].map((source) => source && `${source.file} ${source.stamp}`);
    const skills = embedded.map((skill) => skill && `${skill.once} ${skill.source.stamp}`);
    const all = [context.stamp, qualifier?.stamp, metadata, sanitize, named, prepend.length, vars, sources, skills];
    return found.result({
      path: this.pathOf(agent.id),
      origin: agent.chain[0].source.file,
      stamp: sha256(JSON.stringify(all)),
      inputs: { metadata, sanitize, template, partials, body, vars, prepend, append, embedded, qualifier },
    });
  }
}

/** The template around an agent's text. A single file keeps its own, and gets only the section on its skills. */
export function frameOf({ body, settings }: MergedAgent): string {
  return body ? "skills" : (settings.template ?? "agent");
}

function partsOf({ body, partials, embedded, prepend, append }: AgentInputs, renderer: Renderer): string[] {
  const fragments = [...prepend, ...append].map(({ id, place }) => renderer.at(place).template(id));
  return [body, ...Object.values(partials), ...fragments, ...embedded.map((skill) => skill?.source)].flatMap(
    (source) => source?.file ?? [],
  );
}
