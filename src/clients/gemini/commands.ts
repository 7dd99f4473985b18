import * as z from "zod";
import { keys } from "../../syntax/schema.js";
import { formatToml } from "../../syntax/toml.js";
import type { Loss, Prompt, Translated } from "../other-client.js";
import { respell } from "../portable/arguments.js";
import { lostFields } from "../portable/losses.js";
import { checkNativeFields } from "../portable/native-fields.js";
import { lostPlaceholders } from "../portable/placeholder-losses.js";
import { descriptionOf } from "../portable/prompts.js";
import { lostImports } from "../portable/standing-text.js";

const ARGS = "{{args}}";

export const commandSchema = keys({ description: z.string().optional(), prompt: z.string() });

export function emitCommand(command: Prompt): Translated[] {
  const { id, native, origin, placeOfText } = command;
  checkNativeFields(command, "gemini", commandSchema.partial(), undefined, native);

  const losses: Loss[] = [];
  const lose = (lost: string, written: string): void => {
    losses.push({ lost, of: id, place: () => placeOfText(written) });
  };
  const asText = (text: string): string => {
    const [own] = /[!@]\{|\{\{args\}\}/.exec(text) ?? [];
    if (own) lose("`!{`, `@{` and `{{args}}` as plain text, which get a space", own);
    // At the end too, since `{{args}}` may follow.
    return text.replaceAll(ARGS, "{{ args }}").replace(/[!@](?=\{|$)/g, "$& ");
  };
  const prompt = respell(command, {
    all: () => ARGS,
    argument: (index) => `(argument ${index + 1} of: ${ARGS})`,
    shell(line, written) {
      // Gemini quotes the arguments itself.
      const filled = line.replace(/(["']?)\$ARGUMENTS\b(?!\[)\1/g, ARGS);
      if (canRun(line, filled)) return `!{${filled}}`;
      lose("running this command for its output", written);
      return asText(written);
    },
    text: asText,
  });
  const text = (): string => formatToml({ description: descriptionOf(command), prompt, ...native });
  return [
    command.file(`commands/${id.replaceAll(":", "/")}.toml`, text),
    ...losses,
    ...lostPlaceholders(command, ["position", "name", "variable"]),
    ...lostImports({ text: command.body(), origin }),
    ...lostFields(command, ["when_to_use", "arguments", "disable-model-invocation"]),
  ];
}

/** A command ends at its matching brace. Within other quotes, Gemini's own would not keep the arguments from running. */
function canRun(line: string, filled: string): boolean {
  let depth = 0;
  for (const char of line) {
    if (char === "{") depth++;
    if (char === "}" && --depth < 0) return false;
  }
  const isQuoted = filled.match(/"[^"]*"|'[^']*'/g)?.some((quoted) => quoted.includes(ARGS));
  return depth === 0 && !isQuoted && !/@\{|\{\{args\}\}|\$ARGUMENTS\[|\$\d/.test(line);
}
