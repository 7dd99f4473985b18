import { diagnostic } from "../../diagnostics/diagnostic.js";
import { AgentEmitter } from "../../kinds/agent/emit.js";
import type { AgentTarget } from "../../kinds/agent/variables.js";
import { commandKind } from "../../kinds/command.js";
import type { Definition } from "../../kinds/definition.js";
import { type MarkdownKind, markdownPath } from "../../kinds/markdown-kind.js";
import { outputStyleKind } from "../../kinds/output-style.js";
import { ruleKind } from "../../kinds/rule.js";
import type { SkillDefinition } from "../../kinds/skill/definition.js";
import { copySkill } from "../../kinds/skill/kind.js";
import type { ResolvedSkill } from "../../kinds/skill/resolver.js";
import type { EmitContext, Emitter, Emitters } from "../client.js";
import { CLAUDE_FOLDER } from "./facts.js";
import { AS_RULE, instructionsEmitter } from "./instructions.js";
import { besideFolder, IN_PROJECT, scriptEmitter, serverEmitter, settingsEmitter } from "./setup.js";

/** What a project's prompts call a skill. */
export function skillName({ id, definition }: ResolvedSkill): string {
  return definition.plugin?.ref ?? id;
}

/** Names skills by their ids, in a Claude Code folder that prompts spell as `root`. */
export function targetIn(root: string): AgentTarget {
  return {
    skillName,
    skillFolder: ({ id, definition }) => (definition.plugin ? null : `${root}/skills/${id}`),
  };
}

/** The files of a `.claude/` folder. */
export function projectEmitters(context: EmitContext, target = targetIn(CLAUDE_FOLDER), roots = IN_PROJECT) {
  const { scope, cache } = context;
  const inPlace = scope.type !== "plugin" && scope.inPlace;
  // Skills that the client already finds by itself, and that are therefore not copied.
  const staysPut = ({ plugin, layer }: SkillDefinition): boolean =>
    Boolean(plugin) || (inPlace && layer.kind === "hand-written");
  const agents = new AgentEmitter(agentPath, target, context);
  return {
    agents: {
      paths: /^agents\/.*\.md$/,
      expect: (all) => agents.expect(all),
      emit: (agent) => agents.emit(agent),
    },
    skills: {
      paths: /^skills\//,
      emit: (skill) =>
        staysPut(skill.definition) ? { value: [], diagnostics: [] } : copySkill(skill, `skills/${skill.id}`, cache),
    },
    commands: markdownEmitter(commandKind, context),
    rules: ruleEmitter(context),
    outputStyles: markdownEmitter(outputStyleKind, context),
    settings: settingsEmitter(roots),
    mcp: serverEmitter(besideFolder(context, ".mcp.json"), roots),
    scripts: scriptEmitter(context),
    instructions: instructionsEmitter(context),
  } satisfies Emitters;
}

export function agentPath(id: string): string {
  return `agents/${id}.md`;
}

function ruleEmitter(context: EmitContext): Emitter<Definition> {
  const { paths, emit } = markdownEmitter(ruleKind, context);
  return {
    paths,
    emit(rule) {
      if (markdownPath(ruleKind.folder, rule.id).toLowerCase() !== AS_RULE) return emit(rule);
      const message = "agentcc keeps this name for the project's instructions";
      return { value: [], diagnostics: [diagnostic("invalid-id", message, rule.source, "Rename the rule.")] };
    },
  };
}

/** Copies each source of a Markdown kind into the folder of that name. */
function markdownEmitter({ folder, render }: MarkdownKind, context: EmitContext): Emitter<Definition> {
  return {
    paths: new RegExp(`^${folder}/.*\\.md$`),
    emit: (definition) => render(definition, markdownPath(folder, definition.id), context),
  };
}
