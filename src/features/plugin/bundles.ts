import { type Diagnostic, diagnostic, Failure, type Place } from "../../diagnostics/diagnostic.js";
import { orFail } from "../../diagnostics/result.js";
import type { ResolvedAgent } from "../../kinds/agent/skills.js";
import { noValues, type Values } from "../../kinds/catalogue.js";
import { lookUp, typedId } from "../../kinds/lookup.js";
import { type ResolvedSkill, SkillResolver } from "../../kinds/skill/resolver.js";
import type { Config } from "../../project/config.js";
import { linkSkills } from "../../project/link-skills.js";
import type { Project } from "../../project/load.js";
import { withConfig } from "../../project/load.js";
import { type Resolution, resolveOneAgent, resolveProject } from "../../project/resolve.js";
import { emptyTeam, resolveTeam, type Team } from "../../project/team.js";
import { placesIn } from "../../syntax/frontmatter.js";
import { kebabCase } from "./names.js";
import type { Selection } from "./options.js";

/** What goes into one plugin. */
export interface Bundle {
  name: string;
  /** `project`, or a kind and an id such as `skill react`. */
  from: string;
  /** Empty when its source has none. */
  description: string;
  /** Where its name comes from. */
  place(): Place;
  resolution: Resolution;
}

const NOWHERE = (): Place => ({});

export function chooseBundles(project: Project, projectName: string, selection: Selection): Bundle[] {
  switch (selection.kind) {
    case "skill":
      return [namedSkill(project, selection.id)];
    case "agent":
      return [namedAgent(project, selection.id)];
    case "stack":
      return [namedStack(project, selection.id)];
  }
  const resolution = resolveProject(project, { allHandWritten: true });
  const { config, configFile } = project;
  const place = config.name === undefined ? NOWHERE : (): Place => placesIn(configFile)(["name"]);
  const whole = { name: projectName, from: "project", description: config.description ?? "", place, resolution };
  if (selection.kind === "project") return [whole];
  return [
    whole,
    ...resolution.agents.map((agent) => agentBundle(agent, resolution.team, [])),
    ...resolution.skills.flatMap((skill) => (skill.definition.plugin ? [] : skillBundle(project, skill))),
  ];
}

function namedSkill(project: Project, id: string): Bundle {
  const resolver = new SkillResolver(project.catalogue.skills, project.cache);
  const skill = resolver.use(typedId(id));
  const { diagnostics } = resolver;
  if (!skill) throw new Failure(diagnostics);
  if (!skill.definition.plugin) return skillBundle(project, skill);
  const message = `"${id}" belongs to ${skill.definition.layer.name}, so it is not yours to package`;
  throw new Failure(diagnostic("plugin-foreign-skill", message, {}, "Have your users install that plugin."));
}

/** A skill, with all that it `requires`. */
function skillBundle(project: Project, skill: ResolvedSkill): Bundle {
  const diagnostics: Diagnostic[] = [];
  const resolver = new SkillResolver(project.catalogue.skills, project.cache);
  resolver.use(typedId(skill.id));
  const skills = new Map([[skill.id, skill]]);
  for (const { id: user, info, definition } of skills.values()) {
    for (const id of definition.plugin ? [] : info.requires) {
      const place = (): Place => placesIn(definition.files.get("metadata.yaml") ?? definition.source)(["requires"]);
      const required = resolver.has(id) ? resolver.use({ id, place }) : undefined;
      if (required) skills.set(required.id, required);
      else if (!resolver.has(id)) {
        const help = "Add that skill, or take it out of `requires`.";
        diagnostics.push(diagnostic("skill-requires", `"${user}" requires "${id}", which no layer has`, place(), help));
      }
    }
  }
  const own = [...skills.values()].map((one) => resolver.use(typedId(one.id)) ?? one);
  const { value: team } = resolveTeam(project);
  linkSkills(project, team, own, () => own.map(({ definition }) => definition));
  return {
    name: kebabCase(skill.id),
    from: `skill ${skill.id}`,
    description: skill.info.description,
    place: () => ({ file: skill.definition.source.file }),
    resolution: resolutionOf({ skills: own }, emptyTeam(), [...diagnostics, ...resolver.diagnostics]),
  };
}

function namedAgent(project: Project, id: string): Bundle {
  const { agent, resolution } = resolveOneAgent(project, id);
  return agentBundle(agent, resolution.team, resolution.diagnostics);
}

function agentBundle(agent: ResolvedAgent, team: Team, diagnostics: Diagnostic[]): Bundle {
  const skills = agent.skills.map(({ skill }) => skill);
  return {
    name: kebabCase(agent.id),
    from: `agent ${agent.id}`,
    description: String(agent.fields.description ?? ""),
    place: () => ({ file: agent.chain[0].source.file }),
    resolution: resolutionOf({ agents: [agent], skills }, team, diagnostics),
  };
}

/** A stack as it is defined, without what the project's config adds to it or takes away. */
function namedStack(project: Project, id: string): Bundle {
  const stack = orFail(lookUp("stack", project.catalogue.stacks, typedId(id)));
  const { vars, preload, sanitize, maxTokens } = project.config;
  const config: Config = { extends: id, vars, preload, sanitize, maxTokens };
  return {
    name: kebabCase(id),
    from: `stack ${id}`,
    description: stack.stack?.description ?? "",
    place: () => ({ file: stack.source.file }),
    resolution: resolveProject(withConfig(project, config), { withoutOwn: true }),
  };
}

function resolutionOf(values: Partial<Values>, team: Team, diagnostics: Diagnostic[]): Resolution {
  return { ...noValues(), ...values, team, used: { agents: [] }, diagnostics };
}
