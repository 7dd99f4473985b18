import { textField } from "../../syntax/fields.js";
import type { Prompt, Setup, Translated } from "../other-client.js";
import { lostFields } from "../portable/losses.js";
import { checkNativeFields } from "../portable/native-fields.js";
import { lostPlaceholders } from "../portable/placeholder-losses.js";
import { descriptionOf, markdownFile } from "../portable/prompts.js";
import { BUILT_IN_AGENTS, commandSchema, STOPS } from "./facts.js";
import { toTemplate } from "./template.js";

export function emitCommand(command: Prompt, { agents }: Setup): Translated[] {
  const { id, fields, native } = command;
  checkNativeFields(command, "opencode", commandSchema, STOPS);
  const isFork = fields.context === "fork";
  const named = textField(fields.agent) || "general-purpose";
  const agent = agents.some((one) => one.id === named) ? named : BUILT_IN_AGENTS.get(named);
  const { text, losses } = toTemplate(command);
  const frontmatter = { description: descriptionOf(command), ...(isFork && { agent, subtask: true }), ...native };
  // The model cannot call a command there.
  const handled = ["when_to_use", "arguments", "context", "disable-model-invocation"];
  return [
    command.file(`commands/${id.replaceAll(":", "/")}.md`, () => markdownFile(frontmatter, text), agent),
    ...losses,
    ...lostPlaceholders(command, ["variable"]),
    ...lostFields(command, [
      ...handled,
      ...(native.model ? ["model"] : []),
      ...(agent || native.agent ? ["agent"] : []),
    ])
      // The agent may be what holds the command back.
      .map((loss) => (loss.lost === "`agent`" ? { ...loss, restriction: isFork } : loss)),
  ];
}
