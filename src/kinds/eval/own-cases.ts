import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import type { Catalogue, Values } from "../catalogue.js";
import { type Definition, type Index, isOwn } from "../definition.js";
import { unknownId } from "../lookup.js";
import type { SkillDefinition } from "../skill/definition.js";
import type { Case } from "./case.js";
import { readCase } from "./read.js";
import { readSkillCases, SKILL_CASES } from "./skill-cases.js";

export function ownIn<D extends Definition>(index: Index<D>): D[] {
  return [...index.values()].flatMap(([first]) => (first && isOwn(first) ? first : []));
}

/** The project's own skills that have cases, of those that it compiles. */
export function skillsWithCases({ skills }: Values): SkillDefinition[] {
  return skills.map(({ definition }) => definition).filter((skill) => isOwn(skill) && skill.files.has(SKILL_CASES));
}

/** A case's agent must be one that the project compiles. */
export function checkCaseAgent({ agent }: Case, catalogue: Catalogue, { agents }: Values): Diagnostic[] {
  const ids = agents.map(({ id }) => id);
  if (!agent || ids.includes(agent.id)) return [];
  if (!catalogue.agents.has(agent.id)) return [unknownId("agent", agent, ids)];
  const message = `this project does not compile the agent "${agent.id}"`;
  return [diagnostic("invalid-case", message, agent.place(), `Run \`agentcc add agent ${agent.id}\` first.`)];
}

/** For `validate`. The value is the files that were checked. */
export function checkOwnCases(catalogue: Catalogue, values: Values): Result<string[]> {
  const found = new Collector();
  found.add(catalogue.evals.unread ?? []);
  const files = ownIn(catalogue.evals).flatMap((definition) => {
    const one = found.take(readCase(definition));
    if (one) found.add(checkCaseAgent(one, catalogue, values), one.unsupported);
    return [...definition.files].flatMap(([name, { file }]) =>
      /^(?:prompt\.md|case\.yaml|graders\/[^/]+\.md)$/.test(name) ? file : [],
    );
  });
  for (const skill of skillsWithCases(values)) {
    // This file was the skill's own business before agentcc read it, and may be in another tool's format.
    const { diagnostics } = readSkillCases(skill);
    found.add(diagnostics.map((entry): Diagnostic => ({ ...entry, code: "skill-cases-invalid", severity: "warning" })));
    files.push(skill.files.get(SKILL_CASES)?.file ?? skill.source.file);
  }
  return found.result(files);
}
