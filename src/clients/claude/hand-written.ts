// What is in Claude Code's folder that agentcc did not write.

import { cached } from "../../fs/cache.js";
import { splitPath } from "../../fs/paths.js";
import type { Workspace } from "../../fs/workspace.js";
import type { Layer } from "../../kinds/definition.js";
import { isIgnored } from "../../kinds/layer.js";
import type { SkillDefinition } from "../../kinds/skill/definition.js";
import { folderSkill } from "../../kinds/skill/find.js";
import { generatedIn } from "../../output/manifest.js";
import { textField } from "../../syntax/fields.js";
import { readMarkdown } from "../../syntax/frontmatter.js";
import type { Installed } from "../client-folder.js";
import { CLAUDE_FOLDER } from "./facts.js";
import { readClaudeFolder } from "./read.js";
import { outputFolderOf } from "./user-folder.js";

const LAYER: Layer = { kind: "hand-written", name: `${CLAUDE_FOLDER}/skills` };

export interface HandWrittenAgent extends Installed {
  /** The name that the client knows it by. Undefined when it has none, and is not loaded. */
  name?: string;
}

/** A problem in one of these is reported only if the skill is used, and otherwise by `validate`. */
export function handWrittenSkills(workspace: Workspace): SkillDefinition[] {
  const { disk } = workspace;
  const dir = disk.relative(outputFolderOf(disk.root));
  const { items } = readClaudeFolder(workspace, dir, { only: "skill", skip: generatedIn(disk, dir) });
  return items
    .filter(({ id }) => !isIgnored(id))
    .map(({ file, listFiles }) => {
      const { value: names = [], diagnostics = [] } = listFiles?.() ?? {};
      const skill = folderSkill(disk, LAYER, splitPath(file)[0], names);
      return { ...skill, diagnostics: [...skill.diagnostics, ...diagnostics] };
    });
}

/** The agents in the output folder `dir`, at any depth. `planned` are files that a compile is about to write there. */
export function handWrittenAgents(workspace: Workspace, dir: string, planned = new Set<string>()): HandWrittenAgent[] {
  const { disk, cache } = workspace;
  const isGenerated = generatedIn(disk, dir);
  const skip = (file: string): boolean => planned.has(file) || isGenerated(file);
  return readClaudeFolder(workspace, dir, { only: "agent", skip }).items.map((item) => {
    const source = disk.open(item.file);
    const name = cached(cache, `name ${item.file}`, source.stamp, () => textField(readMarkdown(source).fields?.name));
    return { ...item, name: name || undefined };
  });
}

/**
 * Those agents by each name that a workflow may call them: the client's, and else their file's. A file that has no name
 * still serves as a prompt for a model's API.
 */
export function handWrittenAgentsByName(workspace: Workspace): Map<string, HandWrittenAgent> {
  const agents = handWrittenAgents(workspace, CLAUDE_FOLDER);
  return new Map([
    ...agents.flatMap((agent) => (agent.path.includes("/") ? [] : [[agent.id, agent] as const])),
    ...agents.flatMap((agent) => (agent.name === undefined ? [] : [[agent.name, agent] as const])),
  ]);
}
