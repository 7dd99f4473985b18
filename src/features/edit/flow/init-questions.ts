import { cancel, intro, log, outro } from "@clack/prompts";
import { clientName } from "../../../clients/registry.js";
import { oneLine } from "../../../diagnostics/terminal-line.js";
import type { ClientId } from "../../../kinds/client-fields.js";
import type { Index } from "../../../kinds/definition.js";
import type { StackDefinition } from "../../../kinds/stack/schema.js";
import type { MissingIgnores } from "../prettier-ignore.js";
import type { Suggestion } from "../starter.js";
import { askForClients } from "./client-screen.js";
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
  /** What the clients' folders hold that could be imported, in words. */
  importable?: string;
  /** Those folders. */
  importFrom: string;
  /** The clients to tick, and a file of each that the project has. Absent when the flags have settled them. */
  clients?: { start: ClientId[]; present: Map<ClientId, string> };
  unignoredFor(clients?: ClientId[]): MissingIgnores | undefined;
}

export interface Answers {
  stacks: string[];
  includeAll?: boolean;
  importing: boolean;
  clients?: ClientId[];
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
  if (answers.clients) log.step(`Clients: ${answers.clients.map(clientName).join(", ")}`);
  outro(
    oneLine(answers.includeAll ? `All of ${questions.source?.name}` : `Stack: ${answers.stacks.join(", ") || "none"}`),
  );
  return answers;
}

async function ask(questions: Questions): Promise<Answers | undefined> {
  const { unignoredFor, chosen, importable, clients: offer } = questions;
  const isFirst = chosen !== undefined && importable === undefined;
  for (;;) {
    const answers = await askWhatToStartFrom(questions);
    if (!answers) return undefined;
    for (let start = offer?.start ?? []; ; ) {
      const clients = offer && (await askForClients(start, offer.present));
      if (offer && !clients) break;
      const unignored = unignoredFor(clients);
      if (!unignored) return { ...answers, clients };
      const ignoring = await askToIgnore(unignored, isFirst && !offer);
      if (ignoring) return { ...answers, clients, ignoring: ignoring.value };
      if (!clients) break;
      start = clients;
    }
    if (isFirst) return undefined;
  }
}

async function askWhatToStartFrom({
  stacks,
  suggestion,
  chosen,
  source,
  importable,
  importFrom,
}: Questions): Promise<Answers | undefined> {
  for (;;) {
    const importing = importable === undefined ? { value: false } : await askToImport(importable, importFrom);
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

function askToImport(importable: string, from: string): Promise<{ value: boolean } | undefined> {
  return showList({
    title: `Import what is in ${from}?`,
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
