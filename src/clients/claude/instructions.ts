import { attempt } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import type { SourceFile } from "../../fs/source-file.js";
import { type Instructions, renderInstructions } from "../../kinds/instructions.js";
import { textArtifact } from "../../output/artifact.js";
import { maskCode } from "../../syntax/markdown/mask.js";
import type { EmitContext, Emitter } from "../client.js";
import { CLAUDE_FOLDER } from "./facts.js";

/** A rule with no `paths` loads as CLAUDE.md does, and leaves AGENTS.md switched on, in sub-folders too. */
const AS_RULE = "rules/agentcc-instructions.md";

/** Claude Code reads AGENTS.md only in a project that has no CLAUDE.md, so there the instructions become a rule. */
export function instructionsEmitter(context: EmitContext): Emitter<Instructions> {
  return {
    paths: /^(?:CLAUDE|rules\/agentcc-instructions)\.md$/,
    emit(instructions) {
      const result = renderInstructions(instructions, "CLAUDE.md", context);
      const [file] = result.value;
      const { disk, scope } = context;
      const agentsMd = file && scope.type === "project" && scope.inPlace ? loadedAgentsMd(disk) : undefined;
      if (!file || !agentsMd) return result;
      const text = file.content().toString();
      if (isSentAlready(disk, agentsMd, text)) return result;
      return { ...result, value: [textArtifact(AS_RULE, fromOneFolderDown(text), file.origin)] };
    },
  };
}

/** The project's AGENTS.md, unless its own CLAUDE.md has switched that off. CLAUDE.local.md differs by clone. */
export function loadedAgentsMd(disk: Disk): SourceFile | undefined {
  return disk.stat("CLAUDE.md") ? undefined : (disk.find("AGENTS.md") ?? disk.find(`${CLAUDE_FOLDER}/AGENTS.md`));
}

/** Whether the instructions import AGENTS.md or repeat it, or it is a link to them. */
export function isSentAlready(disk: Disk, agentsMd: SourceFile, instructions: string): boolean {
  if (/(?:^|\s)@\.\.\/AGENTS\.md\b/.test(maskCode(instructions).prose)) return true;
  if (disk.real(agentsMd.file) === disk.real(`${CLAUDE_FOLDER}/CLAUDE.md`)) return true;
  const text = attempt(() => agentsMd.text()).value?.trim();
  return Boolean(text && instructions.includes(text));
}

/** Imports and links start from their file's folder. A bare link is left, since a model tries it from the project. */
function fromOneFolderDown(text: string): string {
  const { prose } = maskCode(text);
  return text.replace(/(?<=^|\s)@(?=[\w.][\w./-]*\.\w)|\]\((?=\.\.?\/)/g, (start, at: number) =>
    prose[at] === "\0" ? start : `${start}../`,
  );
}
