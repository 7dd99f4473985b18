import type { Loss, Prompt } from "../other-client.js";
import { respell } from "../portable/arguments.js";

// A command's text. OpenCode fills in `$1`, then `$ARGUMENTS`, then each !`command`, and has no way to escape them.

/** Prints nothing, and is run last, so it keeps apart two characters that would be a placeholder. */
const GAP = "!`true`";

/** The highest position takes all the arguments from there on, so one that is never given stands last. */
const LAST = "$99";

export function toTemplate(prompt: Prompt): { text: string; losses: Loss[] } {
  const losses: Loss[] = [];
  let [hasPosition, followsPosition] = [false, false];
  const all = (): string => "$ARGUMENTS";
  const position = (index: number): string => {
    hasPosition = true;
    return `$${index + 1}`;
  };
  const asText = (text: string): string => text.replace(/\$(?=\d|ARGUMENTS)|!(?=`)/g, (first) => first + GAP);
  const text = respell(prompt, {
    all,
    argument(index) {
      followsPosition = true;
      return position(index);
    },
    shell(command, written) {
      if (!command.includes("`")) {
        const inner = { fields: prompt.fields, body: () => command };
        return `!\`${respell(inner, { all, argument: position, shell: (_, same) => same })}\``;
      }
      losses.push({ lost: "shell blocks with a backtick", of: prompt.id, place: () => prompt.placeOfText(written) });
      return asText(written);
    },
    text(plain) {
      const gap = followsPosition && /^\d/.test(plain) ? GAP : "";
      followsPosition = false;
      return gap + asText(plain);
    },
  });
  return { text: hasPosition ? `${text}${LAST}\n` : text, losses };
}

/** The same with Claude Code's placeholders. `takesRest` is set when its highest position means more than one word. */
export function fromTemplate(template: string): { body: string; takesRest: boolean } {
  const text = template.trim();
  const isClosed = text.endsWith(`\n${LAST}`);
  const body = (isClosed ? text.slice(0, -LAST.length).trimEnd() : text)
    .replace(/\$!`true`(\d(?!\w)|ARGUMENTS)|\$([1-9]\d*)(\w?)/g, (_, plain?: string, position?: string, next = "") => {
      if (plain) return `\\$${plain}`;
      const index = Number(position) - 1;
      return index < 10 && !next ? `$${index}` : `$ARGUMENTS[${index}]${next}`;
    })
    .replace(/\$(\d)!`true`(?=\d)/g, "$$ARGUMENTS[$1]")
    .replace(/(?<=[$!\]])!`true`/g, "");
  return { body: `${body}\n`, takesRest: !isClosed && /\$[1-9]/.test(text) };
}
