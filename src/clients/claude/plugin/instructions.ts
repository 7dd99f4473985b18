import { HOOKS_FILE } from "../../../kinds/script/layer-scripts.js";
import { type Artifact, textArtifact } from "../../../output/artifact.js";
import type { Entry } from "../../../output/entries/entry.js";
import { HOOK_OUTPUT_LIMIT, PLUGIN_ROOT } from "./facts.js";

export const INSTRUCTIONS_FILE = "hooks/instructions.md";

/**
 * The client loads no CLAUDE.md or rule from a plugin. A forced output style would reach the main thread too, but it
 * displaces the user's own and every other plugin's. So a hook prints the text, with a `cat` that sh and PowerShell
 * both have.
 */
export function printedAtStart(file: string, text: string, origin: string): (Artifact | Entry)[] {
  const parts = split(text).map((part, index) =>
    textArtifact(index === 0 ? file : file.replace(/\.md$/, `-${index + 1}.md`), part, origin),
  );
  const commands = parts.map(({ path }) => `cat "${PLUGIN_ROOT}/${path}"`);
  // The client does not expand the variable in what a hook prints.
  if (text.includes(PLUGIN_ROOT)) commands.push(`echo "In these instructions, CLAUDE_PLUGIN_ROOT is ${PLUGIN_ROOT}"`);
  const hooks = commands.map((command) => ({ type: "command", command }));
  // A resumed session holds the text already.
  const value = { matcher: "startup|clear|compact", hooks };
  const keys = ["hooks", "SessionStart"];
  return [...parts, { file: HOOKS_FILE, type: "member", keys, value, origin, place: () => ({ file: origin }) }];
}

/** What that hook prints never reaches a subagent, so each agent carries the text itself. */
export function withInstructions(prompt: string, text: string): string {
  return `${prompt.trimEnd()}\n\n<project_instructions>\n${text.trim()}\n</project_instructions>\n`;
}

/** Parts that each fit in one hook's output, cut before a heading or between paragraphs where that can be done. */
function split(text: string): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > HOOK_OUTPUT_LIMIT - 100) {
    const head = rest.slice(0, HOOK_OUTPUT_LIMIT - 100).replace(/[\ud800-\udbff]$/, "");
    const cut = ["\n#", "\n\n", "\n", " "].map((mark) => head.lastIndexOf(mark) + 1).find((at) => at > head.length / 2);
    parts.push(head.slice(0, cut));
    rest = rest.slice(cut ?? head.length);
  }
  return [...parts, rest];
}
