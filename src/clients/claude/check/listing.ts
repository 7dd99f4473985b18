import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import type { SourceFile } from "../../../fs/source-file.js";
import type { SkillInfo } from "../../../kinds/skill/definition.js";
import { SKILL_DESCRIPTION_LIMIT, SKILL_LISTING_LIMIT } from "../facts.js";

/** A skill or a command, as the client lists it for the model. */
export interface Listed {
  id: string;
  info: SkillInfo;
  source: SourceFile;
}

/** Warns when the skills and commands together are past what the client shows of them. */
export function checkListing(listed: Listed[]): Diagnostic[] {
  const sizes = listed
    .filter(({ info }) => info.loadable)
    .map(({ id, info, source }) => ({
      source,
      size: id.length + Math.min(info.description.length + info.usage.length, SKILL_DESCRIPTION_LIMIT),
    }));
  const total = sizes.reduce((sum, { size }) => sum + size, 0);
  const [longest] = sizes.sort((a, b) => b.size - a.size);
  if (!longest || total <= SKILL_LISTING_LIMIT) return [];
  const message = `the descriptions of ${sizes.length} skills and commands have ${total} characters, and past ${SKILL_LISTING_LIMIT} Claude Code drops some`;
  const help =
    "Shorten them, starting with this one, or set `disable-model-invocation: true` on those that only people start.";
  return [diagnostic("skill-listing", message, { file: longest.source.file, line: 1 }, help)];
}
