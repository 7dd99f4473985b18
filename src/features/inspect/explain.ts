import { toolNotes } from "../../clients/claude/check/tools.js";
import { skillName } from "../../clients/claude/emit.js";
import { type Diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { applyRules } from "../../diagnostics/rules.js";
import type { SourceFile } from "../../fs/source-file.js";
import { isLiquid } from "../../fs/source-file.js";
import { promptText } from "../../kinds/agent/budget.js";
import { frameOf } from "../../kinds/agent/merge.js";
import { PARTIAL_NAMES } from "../../kinds/agent/partials.js";
import type { AgentSkill, Delivery, ResolvedAgent } from "../../kinds/agent/skills.js";
import { EVERY_AGENT } from "../../kinds/stack/assignments.js";
import { templateId } from "../../kinds/template.js";
import { estimateTokens } from "../../llm/tokens.js";
import { build } from "../../pipeline/build.js";
import { rulesOf } from "../../project/config.js";
import type { Project } from "../../project/load.js";
import { resolveOneAgent, resolveProject } from "../../project/resolve.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";
import { type Origin, originOf } from "./inventory.js";

interface Section extends Origin {
  name: string;
  tokens: number;
}

export interface ExplainedSkill extends Origin {
  id: string;
  delivery: Delivery;
  /** Who gave it to the agent. */
  reason: string;
  /** What it adds before it is loaded. */
  tokens: number;
  tokensOnLoad?: number;
  /** The client sends a listed skill to a subagent only. */
  missingAsMain: boolean;
  notes: string[];
}

export interface Explanation {
  id: string;
  /** Whether the project compiles it. */
  used: boolean;
  /** Its own definition, then those it extends. */
  definitions: (Origin & { id: string })[];
  /** The fields that the config's `overrides` change. */
  overrides: string[];
  /** Where the tools that it gets differ from those that it lists. */
  toolNotes: string[];
  sections: Section[];
  skills: ExplainedSkill[];
  /** The estimate that is compared with `maxTokens`. */
  tokens: number;
  maxTokens?: number;
}

export function explainAgent(project: Project, id: string): { explanation: Explanation; diagnostics: Diagnostic[] } {
  const { config, catalogue } = project;
  const { agent, resolution } = resolveOneAgent(project, id);
  const render = (variant: ResolvedAgent): { text?: string; diagnostics: Diagnostic[] } => {
    // Ignore the budget: people run `explain` to find out why an agent is over it.
    const agents = [{ ...variant, budget: undefined }];
    const { artifacts, diagnostics } = build(project, { resolution: { ...resolution, agents, skills: [] } });
    return {
      text: artifacts[0] && promptText(variant, artifacts[0]),
      diagnostics: applyRules(diagnostics, rulesOf(config)),
    };
  };
  const { text, diagnostics } = render(agent);
  if (text === undefined) throw new Failure(diagnostics);
  const tokens = estimateTokens(text);

  const section = (name: string, source: SourceFile, count: number): Section => {
    const holds = agent.chain.find((link) =>
      [link.source, link.categoryFormat, ...Object.values(link.partials)].includes(source),
    );
    return { name, ...originOf({ layer: (holds ?? agent.chain[0]).layer, source }), tokens: Math.max(0, count) };
  };
  const sections = [
    section("frontmatter", agent.chain[0].source, estimateTokens(text.slice(0, text.indexOf("\n---", 3) + 4))),
  ];
  if (agent.body) {
    const alone = isLiquid(agent.body)
      ? render({ ...agent, partials: {}, skills: [], prepend: [], append: [] }).text
      : undefined;
    sections.push(section("body", agent.body, estimateTokens(parseMarkdown(id, alone ?? agent.body.text()).body)));
  }
  for (const name of PARTIAL_NAMES) {
    const { [name]: source, ...partials } = agent.partials;
    if (!source) continue;
    // A template may wrap, repeat or leave out a partial, so its share is what the prompt loses without it.
    const without = render({ ...agent, partials }).text;
    sections.push(
      section(name, source, without === undefined ? estimateTokens(source.text()) : tokens - estimateTokens(without)),
    );
  }
  for (const key of ["prepend", "append"] as const) {
    for (const fragment of agent[key]) {
      const without = render({ ...agent, [key]: agent[key].filter((other) => other !== fragment) }).text ?? text;
      const [found] = catalogue.templates.get(templateId(fragment.id)) ?? [];
      if (found) sections.push({ name: key, ...originOf(found), tokens: tokens - estimateTokens(without) });
    }
  }
  const skills = agent.skills.map((entry) => explainSkill(entry, project));
  const rest = [...sections, ...skills].reduce((left, part) => left - part.tokens, tokens);
  const templateName = templateId(frameOf(agent));
  const template = catalogue.templates
    .get(templateName.replace(/^builtin\//, ""))
    ?.at(templateName.startsWith("builtin/") ? -1 : 0);
  if (template && (!agent.body || skills.length > 0))
    sections.push({ name: "template", ...originOf(template), tokens: Math.max(0, rest) });

  const explanation: Explanation = {
    id,
    used: resolveProject(project, { agents: [] }).used.agents.some((chosen) => chosen.id === id),
    definitions: agent.chain.map((link) => ({ id: link.id, ...originOf(link) })),
    overrides: Object.keys({ ...config.overrides?.[EVERY_AGENT], ...config.overrides?.[id] }),
    toolNotes: toolNotes(agent.fields),
    sections,
    skills,
    tokens,
    maxTokens: agent.budget?.tokens,
  };
  return { explanation, diagnostics };
}

function explainSkill(entry: AgentSkill, project: Project): ExplainedSkill {
  const { skill, delivery, assignment } = entry;
  const { definition, info } = skill;
  const id = skillName(skill);
  const body = definition.plugin ? 0 : estimateTokens(skill.body());
  const pointer = (): number => estimateTokens(`- \`${id}\`: ${info.description}\n${assignment?.usage ?? info.usage}`);
  const lost = (info.invocationFields ?? []).map((key) => `\`${key}\``).join(", ");
  const notes = [
    delivery === "listed" && `Missing under \`claude --agent\`, since ${whyListed(entry, project)}.`,
    delivery === "listed" && definition.plugin && "Its tokens are not counted.",
    delivery === "both" && "A subagent gets it twice, since the config says `preload: both`.",
    delivery !== "dynamic" && lost !== "" && `Its ${lost} has no effect, since it is preloaded.`,
  ];
  return {
    id,
    ...originOf(definition),
    delivery,
    reason: reasonFor(entry),
    tokens: delivery === "dynamic" ? pointer() : delivery === "both" ? 2 * body : body,
    tokensOnLoad: delivery === "dynamic" && !definition.plugin ? body : undefined,
    missingAsMain: delivery === "listed",
    notes: notes.filter((note) => typeof note === "string"),
  };
}

function reasonFor({ assignment, place }: AgentSkill): string {
  if (!assignment) return "the agent's own `skills` field";
  const giver = assignment.stack === undefined ? `the config, line ${place().line}` : `the stack ${assignment.stack}`;
  return assignment.category ? `${giver}, under ${assignment.category}` : giver;
}

function whyListed({ skill, ownName }: AgentSkill, { config }: Project): string {
  if (ownName !== undefined) return "the agent's own `skills` field names it";
  if (skill.definition.plugin) return "it belongs to a plugin";
  return config.preload === "frontmatter"
    ? "the config says `preload: frontmatter`"
    : "only Claude Code can expand its text";
}
