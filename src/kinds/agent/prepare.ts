import { attempt, Collector, type Result } from "../../diagnostics/result.js";
import { sha256 } from "../../fs/hash.js";
import { packStamps } from "../../fs/stamp.js";
import type { RenderContext } from "../render-context.js";
import { frameOf, promptFiles } from "./merge.js";
import { isAsOnDisk, plainInputs } from "./plain-inputs.js";
import type { AgentInputs } from "./render.js";
import type { ResolvedAgent } from "./skills.js";
import { type AgentTarget, agentMetadata } from "./variables.js";

/** An agent that is ready to render for one target. */
export interface PreparedAgent {
  inputs: AgentInputs;
  origin: string;
  /** Covers all that its text depends on. */
  stamp: string;
  /** Its `PlainInputs` as JSON. Undefined when a path does not say it all, as for a skill that is itself rendered. */
  plain?: string;
}

/** Not cached, because its warnings can point into the config, whose lines move. */
export function prepareAgent(
  agent: ResolvedAgent,
  target: AgentTarget,
  context: RenderContext,
): Result<PreparedAgent | undefined> {
  const { partials, body, vars, prepend, append } = agent;
  const { qualifier } = target;
  const found = new Collector();
  const sanitize = agent.settings.sanitize ?? true;
  const template = frameOf(agent);
  const named = [{ id: template, place: () => agent.placeOf("template") }, ...prepend, ...append];
  const frames = named.map(({ id, place }) => found.take(attempt(() => context.renderer.template(id, place))));
  if (frames.includes(undefined)) return found.result(undefined);

  const metadata = found.take(agentMetadata(agent, sanitize, target));
  const sources = promptFiles(agent);
  const embedded = agent.skills.map(({ skill, delivery }) => {
    if (delivery !== "embedded" && delivery !== "both") return undefined;
    sources.push(skill.definition.source);
    return { source: skill.definition.source, text: skill.body, once: delivery === "embedded" };
  });
  const inputs = { metadata, sanitize, template, partials, body, vars, prepend, append, embedded, qualifier };
  const json = JSON.stringify(plainInputs(inputs));
  return found.result({
    inputs,
    origin: agent.chain[0].source.file,
    stamp: sha256(`${context.stamp} ${qualifier?.stamp} ${packStamps(sources.map(({ stamp }) => stamp))} ${json}`),
    plain: !qualifier && sources.every(isAsOnDisk) ? json : undefined,
  });
}
