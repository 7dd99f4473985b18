// One command may cover several projects. Each has paths from its own folder, and the result has them from one.

import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Disk } from "./disk.js";

/** A path of the project `from`, as the project `to` spells it. */
export function rebase(from: Disk, to: Disk, file: string): string {
  return from === to ? file : to.relative(from.absolute(file));
}

/** A path that is meant to be opened, as in "Make the change in .claude-src/agents/qa.md". */
const PATH_IN_TEXT = /(?<![\w./-])(?:\.\.\/)*\.(?:claude-src|agentcc)\//g;

export function rebaseDiagnostic(from: Disk, to: Disk, entry: Diagnostic): Diagnostic {
  if (from.root === to.root) return entry;
  const { file, message, help } = entry;
  const moved = file && rebase(from, to, file);
  const inText = (text: string): string => text.replace(PATH_IN_TEXT, (folder) => `${rebase(from, to, folder)}/`);
  return {
    ...entry,
    message: file && message.startsWith(`${file} `) ? moved + inText(message.slice(file.length)) : inText(message),
    ...(moved && { file: moved }),
    ...(help && { help: inText(help) }),
  };
}
