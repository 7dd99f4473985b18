import { type Diagnostic, diagnostic, Failure, type Place } from "../../diagnostics/diagnostic.js";
import { lookUp } from "../../kinds/lookup.js";
import { type ResolvedSkill, SkillResolver } from "../../kinds/skill/resolver.js";
import type { Config } from "../../project/config.js";
import { type ProjectSources, type Resolution, type ResolvedAgent, resolveProject } from "../../project/resolve.js";
import { resolveOneAgent } from "../../project/resolve-agent.js";
import { resolveTeam, type Team } from "../../project/team.js";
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
const NOTHING_ELSE = { chosen: [], commands: [], instructions: [] };

export function chooseBundles(project: ProjectSources, projectName: string, selection: Selection): Bundle[] {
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
    ...resolution.skills.flatMap((skill) => (skill.definition.plugin ? [] : skillBundle(project, skill, []))),
  ];
}

function namedSkill(project: ProjectSources, id: string): Bundle {
  const diagnostics: Diagnostic[] = [];
  const skill = new SkillResolver(project.catalogue.skills, project.cache, diagnostics).take({ id, place: NOWHERE });
  if (!skill) throw new Failure(diagnostics);
  if (!skill.definition.plugin) return skillBundle(project, skill, diagnostics);
  const message = `"${id}" belongs to ${skill.definition.layer.name}, so it is not yours to package`;
  throw new Failure(diagnostic("plugin-foreign-skill", message, {}, "Have your users install that plugin."));
}

/** A skill, with all that it `requires`. */
function skillBundle(project: ProjectSources, skill: ResolvedSkill, diagnostics: Diagnostic[]): Bundle {
  const resolver = new SkillResolver(project.catalogue.skills, project.cache, diagnostics);
  const skills = new Map([[skill.id, skill]]);
  for (const { id: user, info, definition } of skills.values()) {
    for (const id of definition.plugin ? [] : info.requires) {
      const place = (): Place => placesIn(definition.files.get("metadata.yaml") ?? definition.source)(["requires"]);
      const required = resolver.has(id) ? resolver.take({ id, place }) : undefined;
      if (required) skills.set(required.id, required);
      else if (!resolver.has(id)) {
        const help = "Add that skill, or take it out of `requires`.";
        diagnostics.push(diagnostic("skill-requires", `"${user}" requires "${id}", which no layer has`, place(), help));
      }
    }
  }
  const team: Team = { stacks: [], broken: false, members: new Map(), configured: [], commands: [], vars: {} };
  return {
    name: kebabCase(skill.id),
    from: `skill ${skill.id}`,
    description: skill.info.description,
    place: () => ({ file: skill.definition.source.file }),
    resolution: { team, agents: [], skills: [...skills.values()], ...NOTHING_ELSE, diagnostics },
  };
}

function namedAgent(project: ProjectSources, id: string): Bundle {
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
    resolution: { team, agents: [agent], skills, ...NOTHING_ELSE, diagnostics },
  };
}

/** A stack as it is defined, without what the project's config adds to it or takes away. */
function namedStack(project: ProjectSources, id: string): Bundle {
  const { catalogue, configFile } = project;
  const diagnostics: Diagnostic[] = [];
  const stack = lookUp("stack", catalogue.stacks, { id, place: NOWHERE }, diagnostics);
  if (!stack) throw new Failure(diagnostics);
  const config: Config = { extends: id, vars: project.config.vars, preload: project.config.preload };
  const team = resolveTeam(catalogue.stacks, config, configFile, []);
  const agents = [...team.members.keys()].filter((member) => catalogue.agents.has(member));
  const resolution = resolveProject({ ...project, config }, { agents });
  const commands = team.commands.flatMap(
    ({ id, place }) =>
      lookUp("command", catalogue.commands, { id: id.replaceAll("/", ":"), place }, resolution.diagnostics) ?? [],
  );
  return {
    name: kebabCase(id),
    from: `stack ${id}`,
    description: stack.stack?.description ?? "",
    place: () => ({ file: stack.source.file }),
    resolution: {
      ...resolution,
      commands: [...new Set(commands)],
      instructions: team.stacks.flatMap(({ claudeMd }) => claudeMd ?? []),
    },
  };
}
