import { oneLine } from "../../../diagnostics/terminal-line.js";
import { entryLine } from "../../inspect/entry-text.js";
import { entriesInText, type SharedFile, without } from "../../inspect/shared-files.js";
import { diffOf } from "../proposal.js";

/** A diff of a shared file. That of JSON has a line for each entry, so that a hook reads as one, and no secret shows. */
export function sharedDiff({ file, before, after }: SharedFile): string {
  if (before === after) return "";
  if (!file.endsWith(".json")) return diffOf(file, before, after);
  const [old, now] = [entriesInText(file, before), entriesInText(file, after)];
  const lines = [
    ...without(old, now).map((entry) => `- ${oneLine(entryLine(entry))}`),
    ...without(now, old).map((entry) => `+ ${oneLine(entryLine(entry))}`),
  ];
  return lines.length > 0 ? [file, ...lines].join("\n") : "";
}
