import { log } from "@clack/prompts";
import { hideCredentials } from "../../../diagnostics/credentials.js";
import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import { caught } from "../../../diagnostics/result.js";
import { oneLine } from "../../../diagnostics/terminal-line.js";
import { addressOf, nameOf, newSourceEntry, type SourceEntry, sourceMatcher, sourcesOf } from "../choices/sources.js";
import type { Session } from "../session.js";
import { lossesOf, newErrors, offerOf } from "../source-effects.js";
import { paint, showList } from "./list.js";
import { askText } from "./text-input.js";
import { CHOOSE_KEYS, wrapped } from "./wording.js";

const FORMS = "A folder, github:owner/repo[/subdir][#ref] or a git URL.";
const MOST_ERRORS = 4;

/** `cwd` is what a typed path is relative to. */
export async function sourcesScreen(session: Session, cwd: string): Promise<void> {
  for (;;) {
    const { added, removed } = session.sourceEdits;
    const { project } = session.preview;
    const entries = [...sourcesOf(session.saved.project.config), ...added];
    const picked = await showList<SourceEntry | undefined>({
      title: "Sources",
      keys: CHOOSE_KEYS,
      items: [
        { value: undefined, label: "Add a source", about: FORMS },
        ...entries.map((value) => ({
          value,
          label: nameOf(value),
          about: removed.includes(value)
            ? "Enter puts it back."
            : `Enter asks whether to remove it. ${addressOf(value)} has ${offerOf(project, value)}.`,
        })),
      ],
      note(entry) {
        if (entry === undefined) return "";
        if (removed.includes(entry)) return "removed, not saved";
        return `${added.includes(entry) ? "added, not saved; " : ""}${offerOf(project, entry)}`;
      },
    });
    if (!picked) return;
    const { value: entry } = picked;
    try {
      if (entry === undefined) await addSource(session, cwd);
      else if (removed.includes(entry)) (await session.trySource(entry, true)).accept();
      else await removeSource(session, entry);
    } catch (error) {
      // Each change loads all the sources again, and one of them may have gone since.
      log.error(wrapped(caught(error).diagnostics.flatMap(problemLines).join("\n")));
    }
  }
}

async function addSource(session: Session, cwd: string): Promise<void> {
  let [typed, problems]: [string | undefined, string[]] = ["", []];
  for (;;) {
    typed = await askText({
      title: "Add a source",
      keys: "enter add · esc back",
      notes: problems.length > 0 ? problems.map((line) => paint("yellow", line)) : [paint("dim", FORMS)],
      // What held a password is not shown again.
      initial: hideCredentials(typed) === typed && !/:[^/]*@/.test(typed) ? typed : "",
    });
    if (!typed) return;
    problems = await tryAdding(session, typed, cwd).catch((error: unknown) =>
      caught(error).diagnostics.flatMap(problemLines),
    );
    if (problems.length === 0) return;
  }
}

/** Resolves to the reasons why it was not added. */
async function tryAdding(session: Session, typed: string, cwd: string): Promise<string[]> {
  const { disk, config } = session.preview.project;
  const text = newSourceEntry(disk, typed, cwd);
  const matches = sourceMatcher(session.root, [text]);
  if (sourcesOf(config).some(matches)) return ["The project has this source already."];
  const entry = session.sourceEdits.removed.find(matches) ?? text;
  const { preview, accept } = await session.trySource(entry, true);
  accept();
  const offer = `${nameOf(entry)} has ${offerOf(preview.project, entry)}.`;
  log.info(wrapped(oneLine(offer)));
  return [];
}

async function removeSource(session: Session, entry: SourceEntry): Promise<void> {
  const { preview, accept } = await session.trySource(entry, false);
  const losses = lossesOf(session.preview, preview);
  const errors = newErrors(session.preview, preview).map(({ file, line, message }) =>
    file === undefined ? message : `${file}${line ? `:${line}` : ""}: ${message}`,
  );
  const more = errors.length - MOST_ERRORS;
  const lines = [
    ...(errors.length > 0 ? ["It would not compile, and so could not be saved, until these are fixed:"] : []),
    ...errors.slice(0, MOST_ERRORS).map((text) => `! ${text}`),
    ...(more > 0 ? [`and ${more} more`] : []),
    ...losses,
  ];
  const answer = await showList({
    title: `Remove ${nameOf(entry)}?`,
    keys: CHOOSE_KEYS,
    items: [
      { value: false, label: "Keep it" },
      { value: true, label: "Remove it" },
    ],
    note: (removing) => (removing && losses.length > 0 ? "and take its ids out of the config" : ""),
    details: () => (lines.length > 0 ? lines : ["The project uses nothing from it."]),
  });
  if (answer?.value) accept();
}

function problemLines({ severity, message, help }: Diagnostic): string[] {
  return severity === "error" ? [`! ${message}`, ...(help ? [help] : [])].map(oneLine) : [];
}
