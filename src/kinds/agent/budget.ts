import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { type Cache, cached } from "../../fs/cache.js";
import { estimateTokens } from "../../llm/tokens.js";
import type { Artifact } from "../../output/artifact.js";
import type { ResolvedSkill } from "../skill/resolver.js";
import type { ResolvedAgent } from "./skills.js";

/** What an agent starts with: its file, and the skills that the client adds to it. */
export function promptText(agent: ResolvedAgent, file: Artifact): string {
  return [file.content().toString(), ...listedSkills(agent).map((skill) => skill.body())].join("\n");
}

function listedSkills({ skills }: ResolvedAgent): ResolvedSkill[] {
  return skills.flatMap(({ delivery, skill }) =>
    (delivery === "listed" || delivery === "both") && !skill.definition.plugin ? skill : [],
  );
}

/** The estimate that is compared with `maxTokens`. */
export function promptTokens(agent: ResolvedAgent, file: Artifact, cache: Cache): number {
  const stamp = listedSkills(agent)
    .map((skill) => skill.definition.source.stamp)
    .join();
  return cached(cache, `tokens ${file.hash}`, stamp, () => estimateTokens(promptText(agent, file)));
}

export function checkBudget(agent: ResolvedAgent, file: Artifact, cache: Cache): Diagnostic[] {
  const { id, budget } = agent;
  const tokens = budget ? promptTokens(agent, file, cache) : 0;
  if (!budget || tokens <= budget.tokens) return [];
  const message = `"${id}" has an estimated ${tokens} tokens, and its budget is ${budget.tokens}`;
  const help = `\`agentcc explain ${id}\` shows where they go. Make a preloaded skill dynamic, or raise the budget.`;
  return [diagnostic("token-budget", message, budget.place(), help)];
}
