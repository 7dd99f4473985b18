import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { Disk } from "../../fs/disk.js";
import { changeText, readOriginal } from "../../fs/editable.js";
import { textSource } from "../../fs/source-file.js";
import { writeSources } from "../../fs/write-sources.js";
import { Findings, type Question } from "../spec/findings.js";
import { parseSpec } from "../spec/parse.js";
import type { Parsed } from "./spec-store.js";

/** A question, with the means to try an answer and to save it. */
export interface OpenQuestion extends Pick<Question, "diagnostic" | "prompt" | "example"> {
  /** Why the answer would not compile, if it would not. */
  problem(answer: string): string | undefined;
  /** Writes the answer into the spec, and changes no other byte. */
  save(answer: string): Promise<void>;
}

export function openQuestions(
  root: string,
  { findings, spec }: Parsed,
  check: (parsed: Parsed) => unknown,
): OpenQuestion[] {
  const { file, text } = findings;
  return findings.questions
    .toSorted((a, b) => a.span.start - b.span.start)
    .map(({ span, before = "", after = "", ...question }) => {
      const written = (answer: string): string => {
        const line = answer.replace(/\s*\n\s*/g, " ").trim();
        return `${before}${before === "`" ? line.replace(/^`(.*)`$/, "$1") : line}${after}`;
      };
      return {
        ...question,
        problem(answer) {
          if (answer.trim() === "") return "Give an answer, or press Esc to stop.";
          const added = written(answer);
          const trial = new Findings(file, text.slice(0, span.start) + added + text.slice(span.end));
          check({ findings: trial, spec: parseSpec(trial, spec.header.name) });
          const at = span.start + before.length;
          const { line } = trial.place({ start: at, end: at });
          const settled = (entry: (typeof trial.diagnostics)[number]): boolean =>
            entry.code !== "spec-question" || entry.message === question.diagnostic.message;
          const found = trial.diagnostics.find(
            (entry) => entry.severity === "error" && entry.line === line && settled(entry),
          );
          return (
            found &&
            `${found.message}. ${found.code === "spec-question" ? `For example: ${question.example}` : (found.help ?? "")}`
          );
        },
        save: (answer) => splice(root, findings, span.start, span.end, written(answer)),
      };
    });
}

/** The offsets count in text with LF line ends and no BOM, and the file may have neither. */
async function splice(
  root: string,
  { file, text }: Findings,
  start: number,
  end: number,
  added: string,
): Promise<void> {
  const disk = new Disk(root);
  const original = readOriginal(disk, file);
  const saved = original.text;
  if (textSource(file, saved).text() !== text) {
    throw new Failure(
      diagnostic("unreadable-file", "the spec changed while the question was open", { file }, "Run the command again."),
    );
  }
  const exact = (offset: number): number => {
    let at = saved.startsWith("\ufeff") ? 1 : 0;
    for (let count = 0; count < offset; count++) at += saved.startsWith("\r\n", at) ? 2 : 1;
    return at;
  };
  const newline = /\r\n?|\n/.exec(saved)?.[0] ?? "\n";
  const edited = saved.slice(0, exact(start)) + added.replaceAll("\n", newline) + saved.slice(exact(end));
  await writeSources(disk, [changeText(original, edited)]);
}
