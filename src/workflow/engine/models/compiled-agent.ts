import * as z from "zod";
import { agentPath } from "../../../clients/claude/emit.js";
import { CLAUDE_FOLDER } from "../../../clients/claude/facts.js";
import { handWrittenAgentsByName } from "../../../clients/claude/hand-written.js";
import { diagnostic, Failure } from "../../../diagnostics/diagnostic.js";
import { NO_CACHE } from "../../../fs/cache.js";
import type { Disk } from "../../../fs/disk.js";
import { isWithin } from "../../../fs/paths.js";
import { listField } from "../../../kinds/frontmatter-fields.js";
import { generatedIn } from "../../../output/manifest.js";
import { parseMarkdown, readMarkdown } from "../../../syntax/frontmatter.js";
import { Tool } from "../../sdk/create.js";
import type { Executable } from "../../sdk/types.js";

const SKILLS = `${CLAUDE_FOLDER}/skills`;

export interface CompiledAgent {
  /** As Claude Code knows it. */
  name: string;
  prompt: string;
  /** The text of the skills that its frontmatter preloads and its prompt does not hold. */
  listedSkills: string;
  model?: string;
  permissionMode?: string;
  /** Stands in for the client's Skill tool, if the agent has that. */
  tools: Executable[];
}

/** One of the project's agents, as it is in `.claude/`. Throws a Failure when it is not there. */
export function readCompiledAgent(disk: Disk, name: string): CompiledAgent {
  const compiled = `${CLAUDE_FOLDER}/${agentPath(name)}`;
  const handWritten = generatedIn(disk, CLAUDE_FOLDER)(compiled)
    ? undefined
    : handWrittenAgentsByName({ disk, cache: NO_CACHE }).get(name);
  const file = handWritten?.file ?? compiled;
  const source = disk.find(file);
  if (!source) {
    const message = `agent "${name}" is one of the project's, and ${file} does not exist`;
    throw new Failure(diagnostic("model-unavailable", message, {}, "Run `agentcc compile`."));
  }
  const { fields, body, diagnostics } = readMarkdown(source);
  if (!fields) throw new Failure(diagnostics);
  const listed = (listField(fields.skills) ?? []).flatMap((id) => {
    const skill = disk.find(`${SKILLS}/${id}/SKILL.md`);
    const text = skill && parseMarkdown(skill.file, skill.text()).body.trim();
    return text && !body.includes(text) ? [`<skill name="${id}">\n${text}\n</skill>`] : [];
  });
  const loadsSkills = listField(fields.tools)?.includes("Skill") ?? true;
  return {
    name: handWritten?.name ?? name,
    prompt: body.trim(),
    listedSkills: listed.join("\n\n"),
    model: typeof fields.model === "string" ? fields.model : undefined,
    permissionMode: typeof fields.permissionMode === "string" ? fields.permissionMode : undefined,
    tools: loadsSkills && disk.isFolder(SKILLS) ? [skillTool(disk)] : [],
  };
}

function skillTool(disk: Disk): Executable {
  return Tool.create({
    name: "Skill",
    description: "Load a skill by its id, or one of the files that it refers to.",
    inputSchema: z.object({
      skill: z.string(),
      file: z.string().default("SKILL.md").describe("Relative to the skill"),
    }),
    outputSchema: z.string(),
    execute(_ctx, { skill, file }) {
      const folder = `${SKILLS}/${skill}`;
      const path = `${folder}/${file}`;
      const inside = /^[^./\\][^/\\]*$/.test(skill) && isWithin(disk.real(folder), disk.real(path));
      if (!inside || disk.stat(path)?.kind !== "file")
        throw new Error(`the project has no skill "${skill}" with a file ${file}`);
      return disk.open(path).text();
    },
  });
}
