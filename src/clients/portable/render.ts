import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { attempt, Collector } from "../../diagnostics/result.js";
import { cached } from "../../fs/cache.js";
import type { SourceFile } from "../../fs/source-file.js";
import { isLiquid } from "../../fs/source-file.js";
import { promptFiles } from "../../kinds/agent/merge.js";
import type { ResolvedAgent } from "../../kinds/agent/skills.js";
import type { Definition } from "../../kinds/definition.js";
import type { MarkdownKind } from "../../kinds/markdown-kind.js";
import { markdownPath } from "../../kinds/markdown-kind.js";
import { copySkill } from "../../kinds/skill/kind.js";
import type { ResolvedSkill } from "../../kinds/skill/resolver.js";
import type { Artifact } from "../../output/artifact.js";
import type { EmitContext } from "../client.js";
import type { FolderContext } from "../other-client.js";
import type { SharedPrompt } from "./prompts.js";
import { readPrompt } from "./prompts.js";
import { type SharedAgent, sharedAgent } from "./render-agent.js";
import type { SkillHomes } from "./skill-homes.js";

// The prompts of a build, rendered for clients other than Claude Code.

/** Renders each prompt once, for all the clients that share it. `name` keeps its results apart in the cache. */
export class Rendering {
  private readonly known = new Map<object, SharedPrompt | undefined>();
  private readonly agents = new Map<ResolvedAgent, SharedAgent | undefined>();
  private readonly found = new Collector();

  constructor(
    readonly name: string,
    readonly context: FolderContext,
    readonly homes: SkillHomes,
  ) {}

  get diagnostics(): Diagnostic[] {
    return this.found.diagnostics;
  }

  agent(agent: ResolvedAgent): SharedAgent | undefined {
    if (!this.agents.has(agent))
      this.agents.set(agent, this.found.take(sharedAgent(agent, this.name, this.context, this.homes)));
    return this.agents.get(agent);
  }

  /** A command or a rule. */
  markdown({ folder, render }: MarkdownKind, definition: Definition): SharedPrompt | undefined {
    const { id, source } = definition;
    const path = `${this.name}/${markdownPath(folder, id)}`;
    return this.read(definition, source, () => render(definition, path, this.context));
  }

  /** With a copy of each of its files, SKILL.md first. */
  skill(skill: ResolvedSkill): { prompt: SharedPrompt; copies: Artifact[] } | undefined {
    const copied = copySkill(skill, `skills/${skill.id}`, this.context.cache);
    const prompt = this.read(skill, skill.definition.source, () => copied);
    return prompt && { prompt, copies: copied.value };
  }

  private read(value: { id: string }, source: SourceFile, render: () => Result<Artifact[]>): SharedPrompt | undefined {
    if (!this.known.has(value)) {
      const [artifact] = this.found.take(render());
      this.known.set(value, artifact && readPrompt({ id: value.id, artifact, source }, this.context.cache, this.homes));
    }
    return this.known.get(value);
  }
}

/** Whether any template of a build may ask which client it is for. If none does, all share one rendering. */
export function namesClient(context: EmitContext): boolean {
  const { values } = context;
  return mayNameClient(context, [
    ...values.agents.flatMap(promptFiles),
    ...values.skills.flatMap(({ definition }) =>
      [...definition.files.values()].map((file) => file.rendered?.template ?? file),
    ),
    ...[...values.commands, ...values.rules].map(({ source }) => source),
    ...values.instructions.flatMap(({ parts }) => parts),
  ]);
}

/** The same for some sources, and the fragments that they could render. */
export function mayNameClient({ cache, catalogue }: EmitContext, own: SourceFile[]): boolean {
  // A fragment is rendered whatever its extension.
  const sources = [...own.filter(isLiquid), ...[...catalogue.templates.values()].flat().map(({ source }) => source)];
  return sources.some((source) =>
    cached(cache, `names client ${source.file}`, source.stamp, () => {
      const tags =
        attempt(() => source.text()).value?.match(/\{\{[^}]*\}\}|\{%(?!-?\s*#)[^%]*(?:%(?!\})[^%]*)?%\}/g) ?? [];
      return tags.some((tag) => /(?<![\w.-])client(?![\w-])/.test(tag));
    }),
  );
}
