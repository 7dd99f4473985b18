import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { type Estimator, loadEstimator } from "../../llm/tokens.js";
import type { Artifact } from "../../output/artifact.js";
import type { ProjectSources, ResolvedAgent } from "../../project/resolve.js";
import { placesIn } from "../../syntax/frontmatter.js";
import type { ResolvedSkill } from "../skill/resolver.js";

/** What an agent starts with: its file, and the skills that the client adds to it. */
export function promptText(agent: ResolvedAgent, file: Artifact): string {
  return [file.content().toString(), ...listedSkills(agent).map((skill) => skill.body())].join("\n");
}

function listedSkills({ skills }: ResolvedAgent): ResolvedSkill[] {
  return skills.flatMap(({ delivery, skill }) =>
    (delivery === "listed" || delivery === "both") && !skill.definition.plugin ? skill : [],
  );
}

/** Checks each agent that has `maxTokens`. */
export async function checkBudgets(
  project: ProjectSources,
  agents: ResolvedAgent[],
  files: Artifact[],
): Promise<Diagnostic[]> {
  const { config, configFile, cache } = project;
  const found: Diagnostic[] = [];
  let byPath: Map<string, Artifact> | undefined;
  let estimate: Estimator | undefined;
  for (const agent of agents) {
    const budget = agent.settings.maxTokens ?? config.maxTokens;
    if (budget === undefined) continue;
    byPath ??= new Map(files.map((file) => [file.path, file]));
    const file = byPath.get(`agents/${agent.id}.md`);
    if (!file) continue;
    const stamp = [file.hash, ...listedSkills(agent).map((skill) => skill.definition.source.stamp)].join();
    let tokens = cache.get<number>(`tokens ${agent.id}`, stamp);
    if (tokens === undefined) {
      estimate ??= await loadEstimator();
      tokens = estimate(promptText(agent, file));
      cache.set(`tokens ${agent.id}`, stamp, tokens);
    }
    if (tokens <= budget) continue;
    const place =
      agent.settings.maxTokens === undefined ? placesIn(configFile)(["maxTokens"]) : agent.placeOf("maxTokens");
    const help = `\`agentcc explain ${agent.id}\` shows where they go. Make a preloaded skill dynamic, or raise the budget.`;
    found.push(
      diagnostic(
        "token-budget",
        `"${agent.id}" has an estimated ${tokens} tokens, and its budget is ${budget}`,
        place,
        help,
      ),
    );
  }
  return found;
}
