// What the compiler and the worker both say of a schedule. It imports no cron library, which most specs do not need.

import { messageOf } from "../diagnostics/thrown.js";

export function isTimeZone(name: string): boolean {
  try {
    new Intl.DateTimeFormat("en", { timeZone: name });
    return true;
  } catch {
    return false;
  }
}

/** Why croner refused a pattern. */
export function cronProblem(error: unknown): string {
  return messageOf(error).replace(/^CronPattern: |\.$/g, "");
}
