import { homedir } from "node:os";
import { join, sep } from "node:path";
import { sha256 } from "../../fs/hash.js";
import { decodeExactly } from "../../fs/text.js";
import type { AgentTarget } from "../../kinds/agent/variables.js";
import type { ScriptPath } from "../../kinds/script/paths.js";
import { textArtifact } from "../../output/artifact.js";
import { type Fields, mapStrings } from "../../syntax/fields.js";
import type { EmitContext, Emitter, Emitters } from "../client.js";
import { projectEmitters, targetIn } from "./emit.js";
import { CLAUDE_FOLDER } from "./facts.js";
import { moveSkillPaths } from "./skill-paths.js";

/** The files of the user's own Claude Code folder, whose paths must resolve from any project. */
export function userWideEmitters(context: EmitContext, dir: string): Emitters {
  const { disk, values } = context;
  const isDefault = disk.real(dir) === disk.real(join(homedir(), CLAUDE_FOLDER));
  const absolute = disk.real(dir).replaceAll(sep, "/");
  const root = isDefault ? `~/${CLAUDE_FOLDER}` : absolute;
  const skills = new Set(values.skills.flatMap(({ id, definition }) => (definition.plugin ? [] : id)));
  const move = (text: string): string => moveSkillPaths(text, skills, root, absolute);
  const scripts = new Set(values.scripts.map(({ id }) => id));
  const hooks = ({ path, inPlugin }: ScriptPath): string | undefined =>
    inPlugin || scripts.has(path) ? absolute.replace(/["$`\\]/g, "\\$&") : undefined;
  const target: AgentTarget = {
    ...targetIn(root),
    qualifier: {
      stamp: sha256(JSON.stringify([root, absolute, [...skills]])),
      text: move,
      fields: (fields) => mapStrings(fields, move) as Fields,
    },
  };
  const project = projectEmitters(context, target, { hooks, servers: hooks });
  const moving = <T>({ paths, emit }: Emitter<T>): Emitter<T> => ({
    paths,
    emit(value) {
      const { value: artifacts, diagnostics } = emit(value);
      const moved = artifacts.map((file) => {
        const text = file.content().includes(".claude/skills/") ? decodeExactly(file.content()) : undefined;
        return text ? textArtifact(file.path, move(text), file.origin, file.mode) : file;
      });
      return { value: moved, diagnostics };
    },
  });
  return {
    agents: project.agents,
    skills: moving(project.skills),
    commands: moving(project.commands),
    rules: moving(project.rules),
    outputStyles: moving(project.outputStyles),
    // The client keeps a user's MCP servers among its own state, so those have no emitter.
    settings: project.settings,
    scripts: project.scripts,
    instructions: moving(project.instructions),
  };
}
