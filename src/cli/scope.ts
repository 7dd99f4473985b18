// Which project a command works on, and how its messages say so.

import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { diagnostic, Failure } from "../diagnostics/diagnostic.js";
import type { CommandSpec, GlobalOptions, Outcome } from "./command.js";

/** `--global` names the home folder as the project. */
export function applyGlobal(options: GlobalOptions): void {
  if (!options.global) return;
  if (options.project !== undefined)
    throw new Failure(diagnostic("usage", "--global cannot be used with --project", {}, "Choose one of them."));
  options.project = homedir();
}

/** The project's real path, unless it is `cwd`. */
export function otherProject(root: string, cwd: string): string | undefined {
  const real = root === cwd ? undefined : realpathSync.native(root);
  return real === realpathSync.native(cwd) ? undefined : real;
}

/** A command that a help suggests must reach the user-wide set-up too. */
export function withGlobalFlag(outcome: Outcome, commands: CommandSpec[]): Outcome {
  const names = commands.flatMap(({ name, options }) =>
    options?.some(({ flags }) => flags.endsWith("--global")) ? name : [],
  );
  const suggested = new RegExp(`\\bagentcc (?:${names.join("|")})\\b(?! -g| --global)`, "g");
  const flagged = (text: string): string => text.replace(suggested, "$& -g");
  const { diagnostics, text, essential } = outcome;
  return {
    ...outcome,
    diagnostics: diagnostics?.map((entry) => (entry.help ? { ...entry, help: flagged(entry.help) } : entry)),
    text: text && !essential ? flagged(text) : text,
  };
}
