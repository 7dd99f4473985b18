export type Severity = "error" | "warning";

export interface CodeEntry {
  readonly severity: Severity;
  /** One sentence for the reference page. */
  readonly summary: string;
  /** Set when no correct output can be made, so `diagnostics` cannot lower its severity. */
  readonly fatal?: true;
}

/** An error that nothing can turn off. */
export const fatal = (summary: string): CodeEntry => ({ severity: "error", summary, fatal: true });

/** An error that `diagnostics` may lower. */
export const error = (summary: string): CodeEntry => ({ severity: "error", summary });

export const warning = (summary: string): CodeEntry => ({ severity: "warning", summary });
