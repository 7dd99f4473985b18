// When Claude Code sends a definition to the model, and what that costs.

import { SKILL_DESCRIPTION_LIMIT } from "../../clients/claude/facts.js";
import { rulePatterns } from "../../kinds/checks/rule.js";
import type { Definition } from "../../kinds/definition.js";
import { styleName } from "../../kinds/output-style.js";
import type { KindName } from "../../kinds/registry.js";
import { describeSkill } from "../../kinds/skill/read.js";
import { estimateTokens } from "../../llm/tokens.js";
import { dataOf, type Entry } from "../../output/entries/entry.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";

export interface Loading {
  /** A sentence. Absent for a kind of which nothing is known. */
  loads?: string;
  /** Of its text, once that is loaded. */
  tokens?: number;
  /** For a skill or a command: what its line in the model's list costs in every conversation. */
  tokensListed?: number;
}

const FIXED: Partial<Record<KindName, string>> = {
  instructions: "At the start of every conversation.",
  settings: "When Claude Code starts.",
  mcp: "When Claude Code starts, once the user has approved the server.",
  stack: "Never itself. It chooses what is compiled.",
  template: "Never itself. It shapes files when they are compiled.",
};

/** `text` is that of its main file, as compiled. `entries` are those of the whole build. */
export function loadingOf(kind: KindName, definition: Definition, text: string | undefined, entries: Entry[]): Loading {
  if (text === undefined) return { loads: FIXED[kind] };
  if (FIXED[kind]) return { loads: FIXED[kind], tokens: estimateTokens(text) };
  const markdown = parseMarkdown(definition.source.file, text);
  const tokens = estimateTokens(markdown.body);
  const paths = rulePatterns(markdown.fields ?? {}).join(", ");
  const onPaths = `Claude reads a file that matches ${paths}`;
  if (kind === "rule") return { tokens, loads: paths === "" ? FIXED.instructions : `When ${onPaths}.` };
  if (kind === "output-style")
    return {
      tokens,
      loads: styleAdvice(definition, entries) ?? "In every conversation, since `outputStyle` names it.",
    };
  if (kind !== "skill" && kind !== "command") return { tokens };

  const { description, usage, loadable, conditional } = describeSkill(markdown);
  const typed = `When someone types /${definition.id}`;
  if (!loadable) return { tokens, tokensListed: 0, loads: `${typed}. The model is not told of it.` };
  const listed = `- ${definition.id}: ${`${description} ${usage}`.trim().slice(0, SKILL_DESCRIPTION_LIMIT)}`;
  const preloaded = kind === "skill" ? " An agent that preloads it starts with it." : "";
  const when = conditional ? `once ${onPaths}` : "in every conversation";
  const loads = `${typed}, or the model asks for it. Its description is listed ${when}.${preloaded}`;
  return { tokens, tokensListed: estimateTokens(listed), loads };
}

/** How to put an output style into effect. Undefined when the settings name it already. */
export function styleAdvice({ source }: Definition, entries: Entry[]): string | undefined {
  const name = styleName(source);
  if (dataOf(entries.filter(({ keys }) => keys[0] === "outputStyle")).outputStyle === name) return undefined;
  return `A style applies only once a setting names it: put "outputStyle": ${JSON.stringify(name)} in .claude-src/settings.json.`;
}
