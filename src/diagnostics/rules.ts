import { catalogue } from "./catalogue.js";
import { compare } from "./compare.js";
import type { Diagnostic } from "./diagnostic.js";

export type Rules = Readonly<Record<string, "off" | "warn" | "error">>;

/** Applies the config's `rules` and `--strict`, drops repeats and sorts by place. */
export function applyRules(diagnostics: readonly Diagnostic[], rules: Rules = {}, strict = false): Diagnostic[] {
  const kept = new Map<string, Diagnostic>();
  for (const entry of diagnostics) {
    const rule = catalogue[entry.code].fatal ? undefined : rules[entry.code];
    if (rule === "off") continue;
    const severity = strict || rule === "error" ? "error" : rule === "warn" ? "warning" : entry.severity;
    kept.set([entry.code, entry.file, entry.line, entry.column, entry.message].join("\0"), { ...entry, severity });
  }
  return [...kept.values()].sort(
    (a, b) =>
      compare(a.file ?? "", b.file ?? "") ||
      (a.line ?? 0) - (b.line ?? 0) ||
      (a.column ?? 0) - (b.column ?? 0) ||
      compare(a.code, b.code) ||
      compare(a.message, b.message),
  );
}
