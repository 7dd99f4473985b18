import { Collector, type Result } from "../../diagnostics/result.js";
import { lazy } from "../../fs/cache.js";
import { placeOfTextIn } from "../../fs/source-file.js";
import { encode } from "../../fs/text.js";
import { promptFiles } from "../../kinds/agent/merge.js";
import { prepareAgent } from "../../kinds/agent/prepare.js";
import { renderAgent } from "../../kinds/agent/render.js";
import type { AgentSkill, ResolvedAgent } from "../../kinds/agent/skills.js";
import type { AgentTarget } from "../../kinds/agent/variables.js";
import type { RenderContext } from "../../kinds/render-context.js";
import { changedMeanwhile } from "../../output/cached-artifact.js";
import type { Fields } from "../../syntax/fields.js";
import { type BodyFacts, factsOf, tidyBody } from "./body.js";
import type { SharedPrompt } from "./prompts.js";
import { skillName } from "./skill-files.js";
import type { SkillHomes } from "./skill-homes.js";

/** An agent, for all the clients that share a rendering. */
export interface SharedAgent extends SharedPrompt {
  facts: BodyFacts;
  context: RenderContext;
  /** Its plain inputs, if it has them and no warning. */
  plain?: string;
}

/** Renders an agent only if it has changed, or its body is asked for. `name` is that of the rendering. */
export function sharedAgent(
  agent: ResolvedAgent,
  name: string,
  context: RenderContext,
  homes: SkillHomes,
): Result<SharedAgent | undefined> {
  const found = new Collector();
  const target: AgentTarget = { skillName, skillFolder: ({ id }) => homes.folderOf(id), namesSkillFiles: true };
  const prepared = found.take(prepareAgent(withSkillsEmbedded(agent), target, context));
  if (!prepared) return found.result(undefined);
  const { inputs, origin, stamp, plain } = prepared;
  const render = lazy(() => {
    const { value, diagnostics } = renderAgent(inputs, context);
    if (!value) return { value, diagnostics };
    const body = tidyBody(homes.move(value.body));
    // Copies, since a slice of a string keeps all of that string in memory.
    const { fields, facts } = JSON.parse(JSON.stringify({ fields: value.fields, facts: factsOf(body) }));
    return { value: { bytes: encode(body), fields, facts }, diagnostics };
  });

  const [key, hash] = [`${name} agent ${agent.id}`, `${stamp} ${homes.stamp}`];
  let known = context.cache.get<Result<{ fields: Fields; facts: BodyFacts }>>(key, hash);
  if (!known) {
    const { value, diagnostics } = render();
    if (!value) return { value, diagnostics: [...found.diagnostics, ...diagnostics] };
    known = { value: { fields: value.fields, facts: value.facts }, diagnostics };
    context.cache.set(key, hash, known);
  }
  const { fields, facts } = found.take(known);
  const bodyBytes = (): Buffer => {
    const { value } = render();
    if (!value) throw changedMeanwhile(origin);
    return value.bytes;
  };
  return found.result({
    id: agent.id,
    fields,
    origin,
    hash,
    clients: agent.clients,
    body: () => bodyBytes().toString(),
    bodyBytes,
    placeOf: agent.placeOf,
    placeOfText(text) {
      const sources = [...promptFiles(agent), ...agent.skills.map(({ skill }) => skill.definition.source)];
      return placeOfTextIn(sources, text) ?? { file: origin, line: 1 };
    },
    mover: homes,
    files: new Map(),
    facts,
    context,
    plain: known.diagnostics.length === 0 ? plain : undefined,
  });
}

/** No other client preloads a skill by its name. One of a plugin stays in `skills`, and so is reported as lost. */
function withSkillsEmbedded(agent: ResolvedAgent): ResolvedAgent {
  const missing = agent.unknownSkills.map(({ id }) => id);
  const skills: AgentSkill[] = [];
  for (const entry of agent.skills) {
    if (entry.skill.definition.plugin) missing.push(entry.skill.id);
    else skills.push(entry.delivery === "dynamic" ? entry : { ...entry, delivery: "embedded" });
  }
  const { skills: _named, ...fields } = agent.fields;
  if (missing.length > 0) fields.skills = missing;
  return { ...agent, fields, skills };
}
