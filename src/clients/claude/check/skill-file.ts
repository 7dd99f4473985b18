import { type Diagnostic, diagnostic, hasErrors } from "../../../diagnostics/diagnostic.js";
import { locator } from "../../../diagnostics/position.js";
import { attempt, type Result } from "../../../diagnostics/result.js";
import type { SourceFile } from "../../../fs/source-file.js";
import { markedEncoding } from "../../../fs/text.js";
import { checkSkillFile } from "../../../kinds/checks/skill-file.js";
import { asWarnings, checkText } from "../../../kinds/checks/text.js";
import type { SkillInfo } from "../../../kinds/skill/definition.js";
import { describeSkill } from "../../../kinds/skill/read.js";
import { type Markdown, readMarkdown } from "../../../syntax/frontmatter.js";
import { maskCode } from "../../../syntax/markdown/mask.js";
import { SKILL_DESCRIPTION_LIMIT, SKILL_LISTING_LIMIT } from "../facts.js";

/** Checks a skill or a command. The value is undefined when it cannot be read. */
export function checkCopied(source: SourceFile): Result<SkillInfo | undefined> {
  const markdown = readMarkdown(source);
  const diagnostics = [...checkSkillFile(markdown), ...checkArguments(markdown)];
  return { value: hasErrors(diagnostics) ? undefined : describeSkill(markdown), diagnostics };
}

export function checkInstructions(source: SourceFile): Diagnostic[] {
  const { value: text = "", diagnostics } = attempt(() => source.text());
  return [...diagnostics, ...asWarnings(checkText(text, locator(source.file, text)))];
}

/** agentcc reads UTF-16, and the client does not. */
export function checkEncoding(source: SourceFile): Diagnostic[] {
  // Reading its text reports a file that cannot be read.
  const { value: bytes } = attempt(() => source.bytes());
  if (!bytes || !markedEncoding(bytes)?.startsWith("utf-16")) return [];
  return [
    diagnostic("bad-encoding", "Claude Code cannot read UTF-16", { file: source.file, line: 1 }, "Save it as UTF-8."),
  ];
}

/** Arguments used to count from 1, and a prompt that still does misses its first. */
function checkArguments({ file, fields = {}, body, bodyLine }: Markdown): Diagnostic[] {
  if (fields["argument-hint"] === undefined || fields.arguments !== undefined) return [];
  if (/\$0(?![\w.])|\$ARGUMENTS\[0\]/.test(body)) return [];
  const at = maskCode(body).prose.search(/(?<!\\)\$1(?!\w|[.,]\d)/);
  if (at === -1) return [];
  const message = "$1 is the second argument, and nothing here uses the first";
  return [diagnostic("argument-index", message, locator(file, body, bodyLine)(at, 2), "Count from $0.")];
}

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
