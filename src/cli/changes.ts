import { type Paint, plural, printable } from "../diagnostics/terminal-text.js";
import { type FileChange, type JobResult, type WriteOptions, writesNothing } from "../pipeline/job.js";
import { type Call, EXIT, type Outcome } from "./command.js";

const COLOURS = { create: "green", update: "yellow", delete: "red", conflict: "red", unchanged: "dim" } as const;
const PAST = { create: "created", update: "updated", delete: "deleted", unchanged: "unchanged" } as const;
const MOST_LISTED = 30;

/** What a command that rebuilds a folder has to say. */
export function outcomeOfJob(result: JobResult, { options, paint }: Call<WriteOptions>): Outcome {
  const { ok, diagnostics, files, diff } = result;
  const base = { diagnostics, data: { files, diff }, exitCode: ok ? EXIT.done : EXIT.failed };
  if (options.json) return base;
  if (diff) return { ...base, text: paintDiff(diff, paint), essential: true };
  const preview = writesNothing(options);
  // `compile` runs two jobs. If one fails, the files of the other have still been written.
  const shown = ok || preview ? files : [];
  if (!ok && (options.check || shown.length === 0)) return base;
  return { ...base, text: describeChanges(shown, paint, { preview, all: options.verbose }) };
}

/** The files that change, and a count. */
export function describeChanges(files: FileChange[], paint: Paint, { preview = false, all = false } = {}): string {
  const changed = files.filter(({ action }) => action !== "unchanged");
  const listed = all ? files : preview || changed.length <= MOST_LISTED ? changed : changed.slice(0, MOST_LISTED - 10);
  const lines = listed.map(
    ({ path, action }) => `${paint(COLOURS[action], action.padStart(all ? 9 : 8))} ${printable(path)}`,
  );
  if (listed.length < changed.length)
    lines.push(paint("dim", `     and ${changed.length - listed.length} more; --verbose lists them`));
  if (changed.length === 0)
    return [
      ...lines,
      files.length > 0 ? `Up to date: ${plural(files.length, "file")}.` : "No files to write or remove.",
    ].join("\n");
  const counts = Object.entries(PAST).flatMap(([action, past]) => {
    const count = files.filter((file) => file.action === action).length;
    return count === 0 ? [] : `${count} ${preview && action !== "unchanged" ? `to ${action}` : past}`;
  });
  return [
    ...lines,
    preview
      ? `Nothing was written${counts.length > 0 ? `: ${counts.join(", ")}` : ""}.`
      : `Done: ${counts.join(", ")}.`,
  ].join("\n");
}

export function paintDiff(diff: string, paint: Paint): string {
  return printable(diff).replace(/^(?:(?:---|\+\+\+) |@@|[-+]).*/gm, (line) => {
    if (/^(?:---|\+\+\+) (?:[ab]\/|\/dev\/null)/.test(line)) return paint("bold", line);
    return paint(line[0] === "@" ? "cyan" : line[0] === "+" ? "green" : "red", line);
  });
}
