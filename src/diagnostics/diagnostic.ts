import { type Code, catalogue } from "./catalogue.js";
import type { Severity } from "./codes/entry.js";

/** A place in a source. `file` is relative to the project, with forward slashes; lines and columns start at 1. */
export interface Place {
  file?: string;
  line?: number;
  column?: number;
  /** How many characters to underline. */
  length?: number;
}

export interface Diagnostic extends Place {
  code: Code;
  severity: Severity;
  message: string;
  help?: string;
}

export function diagnostic(code: Code, message: string, place: Place = {}, help?: string): Diagnostic {
  const { file, line, column, length } = place;
  return {
    code,
    severity: catalogue[code].severity,
    message,
    ...(file !== undefined && { file }),
    ...(line !== undefined && { line, column: column ?? 1 }),
    ...(line !== undefined && length !== undefined && { length }),
    ...(help !== undefined && { help }),
  };
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some((entry) => entry.severity === "error");
}

/** Carries diagnostics out of code that cannot return them, such as a file read or a running command. */
export class Failure extends Error {
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic | Diagnostic[]) {
    const all = [diagnostics].flat();
    super(all.map((entry) => entry.message).join("\n"));
    this.name = "Failure";
    this.diagnostics = all;
  }
}

/** Runs `work`; when it throws a Failure, adds its diagnostics to `into` and returns undefined. */
export function attemptInto<T>(into: Diagnostic[], work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    for (const entry of error.diagnostics) into.push(entry);
    return undefined;
  }
}
