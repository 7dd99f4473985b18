import { homedir } from "node:os";
import { join, sep } from "node:path";
import { sha256 } from "../../fs/hash.js";
import { decodeExactly } from "../../fs/text.js";
import type { AgentTarget } from "../../kinds/agent/variables.js";
import type { ScriptPath } from "../../kinds/script/paths.js";
import { moveScriptPaths, moveScriptsIn } from "../../kinds/script/paths.js";
import { textArtifact } from "../../output/artifact.js";
import type { Entry } from "../../output/entries/entry.js";
import { type Fields, mappingField, mapStrings } from "../../syntax/fields.js";
import type { EmitContext, Emitter, Emitters, FolderScope } from "../client.js";
import { projectEmitters, targetIn } from "./emit.js";
import { CLAUDE_FOLDER } from "./facts.js";
import { serverEmitter } from "./setup.js";
import { moveSkillPaths } from "./skill-paths.js";
import { userServersFile } from "./user-folder.js";

/** The files of the user's own Claude Code folder, whose paths must resolve from any project. */
export function userWideEmitters(context: EmitContext, { dir, inPlace }: FolderScope): Emitters {
  const { disk, values } = context;
  const isDefault = disk.real(dir) === disk.real(join(homedir(), CLAUDE_FOLDER));
  const absolute = disk.real(dir).replaceAll(sep, "/");
  const root = isDefault ? `~/${CLAUDE_FOLDER}` : absolute;
  const skills = new Set(values.skills.flatMap(({ id, definition }) => (definition.plugin ? [] : id)));
  const scripts = new Set(values.scripts.map(({ id }) => id));
  const servers = ({ path, inPlugin }: ScriptPath): string | undefined =>
    inPlugin || scripts.has(path) ? absolute : undefined;
  const hooks = (found: ScriptPath): string | undefined => servers(found)?.replace(/["$`\\]/g, "\\$&");
  const ownScript = (found: ScriptPath): string | undefined => (found.inPlugin ? undefined : hooks(found));
  const move = (text: string): string =>
    moveScriptPaths(moveSkillPaths(text, skills, root, absolute), ownScript, false);
  const moveHooks = (events: unknown): unknown =>
    Object.fromEntries(
      Object.entries(mappingField(events)).map(([event, groups]) => [event, moveScriptsIn(groups, ownScript, true)]),
    );
  const target: AgentTarget = {
    ...targetIn(root),
    qualifier: {
      stamp: sha256(JSON.stringify([root, absolute, [...skills], [...scripts]])),
      text: move,
      fields(fields) {
        const own = fields.hooks === undefined ? fields : { ...fields, hooks: moveHooks(fields.hooks) };
        return mapStrings(own, move) as Fields;
      },
    },
  };
  const project = projectEmitters(context, target, { hooks, servers });
  const moving = <T>({ paths, emit }: Emitter<T>): Emitter<T> => ({
    paths,
    emit(value) {
      const { value: artifacts, diagnostics } = emit(value);
      const moved = artifacts.map((file) => {
        const text = file.content().includes(".claude/") ? decodeExactly(file.content()) : undefined;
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
    // Their file holds the client's state too, so only the user's own set-up writes to it, and no project.
    mcp: inPlace ? serverEmitter(userServersFile(), { hooks, servers }) : undefined,
    settings: {
      ...project.settings,
      emit(piece) {
        const { value, diagnostics } = project.settings.emit(piece);
        // A prompt now runs a script by its moved path, which a rule for that command must match too.
        const withMoved = (entry: Entry): Entry[] => {
          const rule = entry.keys[0] === "permissions" ? String(entry.value) : "";
          return rule.startsWith("Bash(") && move(rule) !== rule ? [entry, { ...entry, value: move(rule) }] : [entry];
        };
        return { value: value.flatMap(withMoved), diagnostics };
      },
    },
    scripts: project.scripts,
    instructions: moving(project.instructions),
  };
}
