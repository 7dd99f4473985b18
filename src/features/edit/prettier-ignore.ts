import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { caught } from "../../diagnostics/result.js";
import { Disk } from "../../fs/disk.js";
import { writeSources } from "../../fs/write-sources.js";
import { prettierOver } from "../../pipeline/formatters.js";
import { GENERATED } from "../../workflow/build/paths.js";

export interface MissingIgnores {
  file: string;
  entries: string[];
}

/** Each output folder, with a file such as it holds. */
const OUTPUTS = [
  [CLAUDE_FOLDER, "agents/name.md"],
  [GENERATED, "workflows/name.ts"],
] as const;

/** The lines that would keep Prettier out of the output folders. Undefined when none is needed. */
export function missingIgnores(disk: Disk): MissingIgnores | undefined {
  const found = OUTPUTS.flatMap(([dir, path]) => prettierOver(disk, dir, path) ?? []);
  return found[0] && { file: found[0].file, entries: found.map(({ entry }) => entry) };
}

/** Appends those lines, with the line ends that the file has. */
export async function addIgnores(root: string): Promise<Diagnostic[]> {
  const disk = new Disk(root);
  const missing = missingIgnores(disk);
  if (!missing) return [];
  try {
    const original = disk.find(missing.file)?.bytes();
    const end = original?.includes("\r\n") ? "\r\n" : "\n";
    const unended = original?.length && original.at(-1) !== 0x0a;
    const added = [...(unended ? [""] : []), "# Written by agentcc", ...missing.entries, ""].join(end);
    const content = Buffer.concat([original ?? Buffer.alloc(0), Buffer.from(added)]);
    await writeSources(disk, [{ path: missing.file, original, content }]);
    return [];
  } catch (error) {
    return caught(error).diagnostics;
  }
}
