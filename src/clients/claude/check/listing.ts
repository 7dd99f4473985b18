import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import type { SourceFile } from "../../../fs/source-file.js";
import type { SkillInfo } from "../../../kinds/skill/definition.js";
import { textField } from "../../../syntax/fields.js";
import { SKILL_DESCRIPTION_LIMIT, skillListingBudget } from "../facts.js";
import { type CheckedAgent, whyNoSkillTool } from "./rules.js";

/** A skill or a command, as the client lists it for the model. */
export interface Listed {
  id: string;
  info: SkillInfo;
  source: SourceFile;
}

/** Warns when the skills and commands together are past what the client shows of them on its default model. */
export function checkListing(listed: Listed[]): Diagnostic[] {
  const [longest] = listed.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const problem = overBudget(listed);
  if (!longest || !problem) return [];
  const help =
    "Shorten them, starting with this one, or set `disable-model-invocation: true` on those that only people start.";
  return [diagnostic("skill-listing", problem, { file: longest.source.file, line: 1 }, help)];
}

/** The same for an agent whose own model is shown less. */
export function checkAgentListing({ fields, placeOf }: CheckedAgent, listed: () => Listed[]): Diagnostic[] {
  const model = textField(fields.model);
  if (model === "" || skillListingBudget(model).total === skillListingBudget().total || whyNoSkillTool(fields))
    return [];
  const problem = overBudget(listed(), model);
  const help = "Choose a newer model, preload the skills that the agent needs, or shorten the descriptions.";
  return problem ? [diagnostic("skill-listing", problem, placeOf("model"), help)] : [];
}

function overBudget(listed: Listed[], model?: string): string | undefined {
  const sizes = listed.map(sizeOf).filter((size) => size > 0);
  const used = sizes.reduce((sum, size) => sum + size, 0);
  const { total, free } = skillListingBudget(model);
  if (used <= free) return undefined;
  return `the descriptions of ${sizes.length} skills and commands have ${used} characters, and Claude Code drops some: ${model ?? "the model"} is shown ${total}, and the client's own skills leave about ${free}`;
}

function sizeOf({ id, info }: Listed): number {
  if (!info.loadable || info.conditional) return 0;
  return id.length + Math.min(info.description.length + info.usage.length, SKILL_DESCRIPTION_LIMIT);
}
