import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import { AGENTS_FOLDER } from "../../clients/registry.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { caught } from "../../diagnostics/result.js";
import { Disk } from "../../fs/disk.js";
import { writeSources } from "../../fs/write-sources.js";
import type { ClientId } from "../../kinds/client-fields.js";
import { prettierOver } from "../../pipeline/formatters.js";
import { GENERATED } from "../../workflow/build/paths.js";

export interface MissingIgnores {
  file: string;
  entries: string[];
}

/** Each client's output folders with Markdown in them. The rest of `.github/` is the user's to format. */
const FOLDERS: Record<ClientId, string[]> = {
  claude: [CLAUDE_FOLDER],
  codex: [AGENTS_FOLDER],
  copilot: [AGENTS_FOLDER, ".github/agents", ".github/instructions"],
  gemini: [AGENTS_FOLDER, ".gemini"],
  opencode: [AGENTS_FOLDER, ".opencode"],
  cursor: [AGENTS_FOLDER, ".cursor"],
};

/** The lines that would keep Prettier out of the output folders. Undefined when none is needed. */
export function missingIgnores(disk: Disk, clients: ClientId[]): MissingIgnores | undefined {
  const folders = [...new Set(clients.flatMap((id) => FOLDERS[id]))];
  const found = [
    ...folders.flatMap((dir) => prettierOver(disk, dir, "agents/name.md") ?? []),
    ...[prettierOver(disk, GENERATED, "workflows/name.ts") ?? []].flat(),
  ];
  return found[0] && { file: found[0].file, entries: found.map(({ entry }) => entry) };
}

/** Appends those lines, with the line ends that the file has. */
export async function addIgnores(root: string, clients: ClientId[]): Promise<Diagnostic[]> {
  const disk = new Disk(root);
  const missing = missingIgnores(disk, clients);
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
