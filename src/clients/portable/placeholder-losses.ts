import type { Loss, Prompt } from "../other-client.js";
import { respell } from "./arguments.js";

type Placeholder = "all" | "position" | "name" | "shell" | "variable";

const NAMES: Record<Placeholder, string> = {
  all: "`$ARGUMENTS` in a skill",
  position: "arguments by position",
  name: "arguments by name",
  shell: "running a command for its output",
  variable: "Claude Code's variables",
};

const ALL = Object.keys(NAMES) as Placeholder[];

/** A loss for each kind of placeholder that a prompt has, of those that the client leaves as they are. */
export function lostPlaceholders(
  prompt: Pick<Prompt, "id" | "fields" | "body" | "placeOfText">,
  kinds: Placeholder[] = ALL,
): Loss[] {
  if (!["$", "!`", "`!"].some((sign) => prompt.body().includes(sign))) return [];
  const losses: Loss[] = [];
  const note = (kind: Placeholder, written: string): string => {
    if (kinds.includes(kind))
      losses.push({ lost: NAMES[kind], of: prompt.id, place: () => prompt.placeOfText(written) });
    return "";
  };
  respell(prompt, {
    all: (written) => note("all", written),
    argument: (_, written) => note(/^\$(?:\d|ARGUMENTS\[)/.test(written) ? "position" : "name", written),
    shell: (_, written) => note("shell", written),
  });
  // The skill's folder is filled in when it is compiled.
  const variable = /\$\{CLAUDE_(?!SKILL_DIR)[A-Z_]+\}/.exec(prompt.body());
  if (variable) note("variable", variable[0]);
  return losses;
}
