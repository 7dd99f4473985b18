import { CLIENT_SKILLS } from "../../clients/claude/facts.js";
import { type Diagnostic, diagnostic, type Place } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import type { Config } from "../../project/config.js";
import type { Assignment } from "../../project/team.js";
import { listField } from "../frontmatter-fields.js";
import type { ResolvedSkill, SkillResolver } from "../skill/resolver.js";
import type { MergedAgent } from "./merge.js";

/** How a skill reaches the model: on demand, in the prompt's text, under `skills:`, or both of those. */
export type Delivery = "dynamic" | "embedded" | "listed" | "both";

export interface AgentSkill {
  skill: ResolvedSkill;
  delivery: Delivery;
  /** Undefined for a skill that only the agent's own `skills` field names. */
  assignment?: Assignment;
  /** The name in the agent's own `skills` field, if it is there. */
  ownName?: string;
  place(): Place;
}

export function resolveAgentSkills(
  agent: MergedAgent,
  assignments: Assignment[],
  preload: Config["preload"],
  resolver: SkillResolver,
  into: Diagnostic[],
): AgentSkill[] {
  const skills = new Map<ResolvedSkill, AgentSkill>();
  for (const id of listField(agent.fields.skills) ?? []) {
    const place = (): Place => agent.placeOf("skills", { text: id });
    const skill = resolver.has(id) ? resolver.take({ id, place }) : undefined;
    if (skill) skills.set(skill, { skill, delivery: "listed", ownName: id, place });
    else if (!resolver.has(id) && !CLIENT_SKILLS.includes(id)) {
      const help = didYouMean(
        id,
        resolver.ids(),
        "If it is installed some other way, set `rules: { missing-skill: off }`.",
      );
      into.push(diagnostic("missing-skill", `no skill is named "${id}", and Claude Code would skip it`, place(), help));
    }
  }
  for (const assignment of assignments) {
    const skill = resolver.take(assignment);
    if (!skill) continue;
    const ownName = skills.get(skill)?.ownName;
    const wanted = deliveryOf(assignment, skill, preload);
    // What the agent lists for itself is sent already.
    const delivery = ownName === undefined || wanted === "both" ? wanted : "listed";
    skills.set(skill, { skill, delivery, assignment, ownName, place: assignment.place });
  }
  const all = [...skills.values()];
  for (const entry of all) into.push(...checkLoadable(agent, entry), ...checkRelations(agent.id, entry, all));
  return all;
}

function deliveryOf(
  { preloaded }: Assignment,
  { definition, info }: ResolvedSkill,
  preload: Config["preload"],
): Delivery {
  if (!preloaded) return "dynamic";
  if (preload === "frontmatter" || definition.plugin) return "listed";
  if (preload === "both") return "both";
  return info.expands ? "listed" : "embedded";
}

function checkLoadable(agent: MergedAgent, { skill, delivery, place }: AgentSkill): Diagnostic[] {
  if (!skill.info.loadable && (delivery === "dynamic" || delivery === "listed")) {
    const message = `"${agent.id}" cannot load "${skill.id}", which sets disable-model-invocation`;
    return [
      diagnostic(
        "skill-not-loadable",
        message,
        place(),
        `Remove that field from ${skill.definition.source.file}, or have the skill embedded.`,
      ),
    ];
  }
  if (delivery !== "dynamic" || !listField(agent.fields.disallowedTools)?.includes("Skill")) return [];
  const message = `"${agent.id}" cannot load "${skill.id}", since its disallowedTools hold Skill`;
  return [diagnostic("skill-not-loadable", message, place(), "Preload the skill, or allow the tool.")];
}

function checkRelations(agent: string, { skill, place }: AgentSkill, all: AgentSkill[]): Diagnostic[] {
  const { requires, conflictsWith } = skill.info;
  if (requires.length + conflictsWith.length === 0) return [];
  const has = (id: string): boolean => all.some((other) => other.skill.id === id || other.skill.info.alias === id);
  return [
    ...requires
      .filter((id) => !has(id))
      .map((id) =>
        diagnostic(
          "skill-requires",
          `"${skill.id}" requires "${id}", which "${agent}" lacks`,
          place(),
          `Run \`agentcc add skill ${id} --to ${agent}\`.`,
        ),
      ),
    ...conflictsWith
      .filter(has)
      .map((id) =>
        diagnostic(
          "skill-conflict",
          `"${skill.id}" conflicts with "${id}", and "${agent}" has both`,
          place(),
          "Remove one of them.",
        ),
      ),
  ];
}
