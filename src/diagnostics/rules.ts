import { catalogue } from "./catalogue.js";
import { compare } from "./compare.js";
import { type Diagnostic, diagnostic } from "./diagnostic.js";

export type Rules = Readonly<Record<string, "off" | "warn" | "error">>;

/** Applies the config's `diagnostics` and `--strict`, drops repeats, caps each file's and sorts by place. */
export function applyRules(diagnostics: readonly Diagnostic[], rules: Rules = {}, strict = false): Diagnostic[] {
  const kept = new Map<string, Diagnostic>();
  for (const { fatal, ...entry } of diagnostics) {
    const fixed = fatal || catalogue[entry.code].fatal;
    const rule = fixed ? undefined : (rules[`${entry.code}/${entry.subject}`] ?? rules[entry.code]);
    if (rule === "off") continue;
    const severity = strict || rule === "error" ? "error" : rule === "warn" ? "warning" : entry.severity;
    kept.set([entry.code, entry.file, entry.line, entry.column, entry.message].join("\0"), { ...entry, severity });
  }
  return capped([...kept.values()]).sort(
    (a, b) =>
      compare(a.file ?? "", b.file ?? "") ||
      (a.line ?? 0) - (b.line ?? 0) ||
      (a.column ?? 0) - (b.column ?? 0) ||
      compare(a.code, b.code) ||
      compare(a.message, b.message),
  );
}

/** Past this many in one file, more would help nobody. */
const MOST_PER_FILE = 1000;

/** Errors are kept before warnings, so that the cap never changes a verdict. */
function capped(all: Diagnostic[]): Diagnostic[] {
  if (all.length <= MOST_PER_FILE) return all;
  const byFile = new Map<string | undefined, Diagnostic[]>();
  for (const entry of all) {
    const known = byFile.get(entry.file) ?? [];
    if (known.push(entry) === 1) byFile.set(entry.file, known);
  }
  return [...byFile].flatMap(([file, entries]) => {
    if (entries.length <= MOST_PER_FILE) return entries;
    const message = `only ${MOST_PER_FILE - 1} of this file's problems are reported`;
    return [
      ...entries.sort((a, b) => compare(a.severity, b.severity)).slice(0, MOST_PER_FILE - 1),
      diagnostic("too-many-problems", message, { file }, "Fix those, and run the command again."),
    ];
  });
}
