import { catalogue } from "./catalogue.js";
import type { Diagnostic } from "./diagnostic.js";

/** Whether no output can be made. Any other error may be lowered by `diagnostics`, so the work must go on past it. */
export function hasFatal(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ code, severity, fatal }) => severity === "error" && (fatal || catalogue[code].fatal));
}
