import { cancel, intro, log, outro } from "@clack/prompts";
import { oneLine } from "../../../diagnostics/terminal-line.js";
import type { Index } from "../../../kinds/definition.js";
import type { StackDefinition } from "../../../kinds/stack/schema.js";
import type { Suggestion } from "../starter.js";
import { Cancelled, showList } from "./list.js";
import { stackItems } from "./wording.js";

interface Questions {
  stacks: Index<StackDefinition>;
  suggestion: Suggestion;
  /** A stack that was named, and so is not asked for. */
  stack?: string;
  /** What `.claude/` holds that could be imported, in words. */
  importable?: string;
}

export interface Answers {
  stack?: string;
  importing: boolean;
}

/** Asks everything before anything is written. Undefined when the person gave up. */
export async function askForInit(questions: Questions): Promise<Answers | undefined> {
  intro("agentcc init");
  const answers = await ask(questions).catch((error: unknown) => {
    if (error instanceof Cancelled) return undefined;
    throw error;
  });
  if (!answers) {
    cancel("Cancelled. Nothing was changed.");
    return undefined;
  }
  if (questions.importable) log.step(answers.importing ? `Import ${questions.importable}` : "Import nothing");
  outro(`Stack: ${oneLine(answers.stack ?? "none")}`);
  return answers;
}

async function ask({ stacks, suggestion, stack, importable }: Questions): Promise<Answers | undefined> {
  for (;;) {
    const importing = importable === undefined ? { value: false } : await askToImport(importable);
    if (!importing) return undefined;
    if (stack !== undefined) return { stack, importing: importing.value };
    const picked = await showList({
      title: "Which stack do you want to start from?",
      keys: `↑↓ move · enter choose · esc ${importable ? "back" : "quit"}`,
      items: stackItems(stacks),
      start: suggestion.stack,
      note: (id) => (id === suggestion.stack ? `suggested${suggestion.reason ? `: ${suggestion.reason}` : ""}` : ""),
    });
    if (picked) return { stack: picked.value, importing: importing.value };
    if (importable === undefined) return undefined;
  }
}

function askToImport(importable: string): Promise<{ value: boolean } | undefined> {
  return showList({
    title: "Import what is in .claude/?",
    keys: "↑↓ move · enter choose · esc quit",
    items: [
      { value: true, label: "Yes", about: "The files become sources in .claude-src/, and a copy of each is kept." },
      {
        value: false,
        label: "No",
        about: "The files stay as they are. If the stack needs one's name, nothing is written.",
      },
    ],
    status: () => [`It holds ${importable}.`],
  });
}
