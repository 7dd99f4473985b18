import { cancel, intro, log, outro } from "@clack/prompts";
import { oneLine } from "../../../diagnostics/terminal-line.js";
import type { Index } from "../../../kinds/definition.js";
import type { StackDefinition } from "../../../kinds/stack/schema.js";
import type { MissingIgnores } from "../prettier-ignore.js";
import type { Suggestion } from "../starter.js";
import { Cancelled, showList } from "./list.js";
import type { ListItem } from "./list-state.js";
import { stackItems } from "./wording.js";

/** No stack can have this id. */
const EVERYTHING = "*";

interface Questions {
  stacks: Index<StackDefinition>;
  suggestion: Suggestion;
  /** What the flags chose, which is then not asked for. */
  chosen?: Pick<Answers, "stacks" | "includeAll">;
  /** The source that was named, with the ids of its stacks. */
  source?: { name: string; stacks: string[] };
  /** What `.claude/` holds that could be imported, in words. */
  importable?: string;
  unignored?: MissingIgnores;
}

export interface Answers {
  stacks: string[];
  includeAll?: boolean;
  importing: boolean;
  /** Whether to add the output folders to Prettier's ignore file. */
  ignoring?: boolean;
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
  outro(
    oneLine(answers.includeAll ? `All of ${questions.source?.name}` : `Stack: ${answers.stacks.join(", ") || "none"}`),
  );
  return answers;
}

async function ask(questions: Questions): Promise<Answers | undefined> {
  const { unignored, chosen, importable } = questions;
  const isFirst = chosen !== undefined && importable === undefined;
  for (;;) {
    const answers = await askWhatToStartFrom(questions);
    if (!answers || !unignored) return answers;
    const ignoring = await askToIgnore(unignored, isFirst);
    if (ignoring) return { ...answers, ignoring: ignoring.value };
    if (isFirst) return undefined;
  }
}

async function askWhatToStartFrom({
  stacks,
  suggestion,
  chosen,
  source,
  importable,
}: Questions): Promise<Answers | undefined> {
  for (;;) {
    const importing = importable === undefined ? { value: false } : await askToImport(importable);
    if (!importing) return undefined;
    if (chosen) return { ...chosen, importing: importing.value };
    const picked = await showList({
      title: "Which stack do you want to start from?",
      keys: `↑↓ move · enter choose · esc ${importable ? "back" : "quit"}`,
      items: source ? withSourceFirst(stackItems(stacks), source) : stackItems(stacks),
      // Someone who has agents of their own gets no more unless they choose to.
      start: source ? (source.stacks[0] ?? EVERYTHING) : importing.value ? undefined : suggestion.stack,
      note: (id) => {
        if (importing.value && id === undefined) return "only what is imported";
        if (id !== suggestion.stack) return "";
        if (source) return suggestion.reason ?? "";
        return importing.value
          ? (suggestion.reason ?? "")
          : `suggested${suggestion.reason ? `: ${suggestion.reason}` : ""}`;
      },
    });
    if (picked?.value === EVERYTHING) return { stacks: [], includeAll: true, importing: importing.value };
    if (picked) return { stacks: picked.value === undefined ? [] : [picked.value], importing: importing.value };
    if (importable === undefined) return undefined;
  }
}

function withSourceFirst(
  items: ListItem<string | undefined>[],
  { name, stacks }: NonNullable<Questions["source"]>,
): ListItem<string | undefined>[] {
  const all = { value: EVERYTHING, label: "(everything)", about: "All that it has, with its hooks and servers." };
  const own = stacks.flatMap((id) => items.filter(({ value }) => value === id));
  return [
    ...[...own, all].map((item) => ({ ...item, group: oneLine(name) })),
    ...items.filter((item) => !own.includes(item)).map((item) => ({ ...item, group: "other" })),
  ];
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

function askToIgnore({ file, entries }: MissingIgnores, isFirst: boolean): Promise<{ value: boolean } | undefined> {
  return showList({
    title: "Keep Prettier away from what agentcc writes?",
    keys: `↑↓ move · enter choose · esc ${isFirst ? "quit" : "back"}`,
    items: [
      { value: true, label: "Yes", about: oneLine(`Adds ${entries.join(" and ")} to ${file}.`) },
      {
        value: false,
        label: "No",
        about: "A file that Prettier rewrites counts as edited, and stops the next compile.",
      },
    ],
  });
}
