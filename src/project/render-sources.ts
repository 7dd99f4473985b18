import { hiddenFragments } from "../kinds/template.js";
import { clientsOf } from "./config.js";

// Skills and single-file agents may be templates, and what they say of themselves is needed before anything is emitted.

import { lazy } from "../fs/cache.js";
import { sha256 } from "../fs/hash.js";
import { renderedAgent } from "../kinds/agent/read.js";
import type { Catalogue } from "../kinds/catalogue.js";
import type { Definition, Index } from "../kinds/definition.js";
import type { RenderContext } from "../kinds/render-context.js";
import { hasTemplates, renderedSkill } from "../kinds/skill/rendered.js";
import { EVERY_AGENT } from "../kinds/stack/assignments.js";
import { templatesByName } from "../kinds/template.js";
import type { Fields } from "../syntax/fields.js";
import { Renderer } from "../syntax/liquid/renderer.js";
import type { Selectable } from "./select.js";
import type { Team } from "./team.js";
import { resolveTeam } from "./team.js";

/** What every template of a project is rendered with. */
export function renderContextOf(
  { config, catalogue, cache, client = "claude" }: Pick<Selectable, "config" | "catalogue" | "cache" | "client">,
  team: Team,
): RenderContext {
  const renderer = new Renderer(
    templatesByName(catalogue.templates),
    team.broken,
    hiddenFragments(catalogue.templates),
  );
  const { name = "", description = "", author = "" } = config;
  const shared = {
    vars: team.vars,
    project: { name, description, author, stack: team.stacks.at(-1)?.id ?? "" },
    client,
  };
  const partials = clientsOf(config).some((id) => id !== "claude")
    ? { sanitized: new Map(), verbatim: new Map() }
    : undefined;
  return { cache, renderer, shared, partials, stamp: sha256(JSON.stringify([renderer.stamp, shared])) };
}

/** The catalogue with those templates bound to the variables of this config. Each is rendered when it is first read. */
export function bindTemplates(project: Selectable): Catalogue {
  const { catalogue, config } = project;
  const team = lazy(() => resolveTeam(project).value);
  const context = lazy(() => renderContextOf(project, team()));
  const varsOf = (id: string): Fields => {
    const configs = [team().included.get("agents")?.get(id)?.config, config];
    return Object.assign({}, ...configs.flatMap((one) => [EVERY_AGENT, id].map((key) => one?.overrides?.[key]?.vars)));
  };
  return {
    ...catalogue,
    skills: replaced(catalogue.skills, hasTemplates, (skill) => renderedSkill(skill, context())),
    agents: replaced(
      catalogue.agents,
      ({ hasLiquidHead }) => hasLiquidHead === true,
      (agent) => renderedAgent(agent, context(), varsOf(agent.id)),
    ),
  };
}

function replaced<D extends Definition>(
  index: Index<D>,
  matches: (one: D) => boolean,
  change: (one: D) => D,
): Index<D> {
  let result = index;
  for (const [id, layers] of index) {
    if (!layers.some(matches)) continue;
    if (result === index) result = new Map(index);
    result.set(
      id,
      layers.map((one) => (matches(one) ? change(one) : one)),
    );
  }
  return result;
}
