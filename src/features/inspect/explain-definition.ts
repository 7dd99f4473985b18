// `explain` for every kind but agents. It reads the build's outputs, so a new kind needs nothing here.

import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import type { Output } from "../../clients/client.js";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { attempt, type Result } from "../../diagnostics/result.js";
import { applyRules } from "../../diagnostics/rules.js";
import { decode } from "../../fs/text.js";
import { kindNamed, type LoadedKind } from "../../kinds/catalogue.js";
import type { Definition } from "../../kinds/definition.js";
import { INSTRUCTIONS_ID } from "../../kinds/instructions.js";
import type { KindName } from "../../kinds/registry.js";
import { estimateTokens } from "../../llm/tokens.js";
import { outputFile } from "../../output/artifact.js";
import { type Build, build } from "../../pipeline/build.js";
import { type Config, rulesOf } from "../../project/config.js";
import { kindContext, type Project, withConfig } from "../../project/load.js";
import { type Resolution, resolveProject } from "../../project/resolve.js";
import { idsAt } from "../../syntax/fields.js";
import { type ExplainedEntry, explainEntries, MERGED_FILES } from "./explain-entries.js";
import { type Origin, originOf } from "./inventory.js";
import { type Loading, loadingOf } from "./loading.js";
import { unquoted } from "./problems.js";
import { framedBy, matcherOf, type Reason, reasonsFor } from "./reasons.js";
import type { Subject } from "./subject.js";

export interface DefinitionExplanation extends Origin, Loading {
  kind: KindName;
  id: string;
  description: string;
  /** The definitions of this id in lower layers. */
  shadows: Origin[];
  /** Absent for a template that frames no agent, since another may include it. */
  used?: boolean;
  reasons: Reason[];
  /** What it becomes, or would become if it were used. */
  files: { path: string; tokens?: number }[];
  entries: ExplainedEntry[];
  /** What its entries run. */
  scripts: { path: string; file: string }[];
  /** What a file of it may run, or use without asking. */
  grants: string[];
}

export function explainDefinition(project: Project, name: KindName, id: string): Result<DefinitionExplanation> {
  const kind = kindNamed(project.kinds, name);
  const resolution = resolveProject(project);
  const parts = name === "instructions" ? partsOfInstructions(project, resolution) : undefined;
  const [definition, ...hidden] = parts?.slice(-1) ?? project.catalogue[kind.key].get(id) ?? [];
  if (!definition) {
    const help = `Write them in .claude-src/${INSTRUCTIONS_ID}.`;
    throw new Failure(diagnostic("unknown-id", "neither the project nor its stack has instructions", {}, help));
  }
  const used = parts !== undefined || isUsed(resolution, kind, [definition, ...hidden]);
  const { built } = buildWith(project, kind, id, used);
  const outputs = outputsOf(built, name, definition.id);
  const entries = explainEntries(project, built, outputs);
  const contents = attempt(() => kind.contents(definition)).value;
  const isMerged = name in MERGED_FILES;
  const scripts = isMerged ? built.outputs.filter((one) => one.kind === "script" && contents?.files.has(one.id)) : [];

  const explanation: DefinitionExplanation = {
    kind: name,
    id,
    ...originOf(definition),
    description: kind.describe?.(definition, kindContext(project, kind)) ?? "",
    shadows: hidden.map(originOf),
    used,
    reasons: parts?.map(partReason) ?? reasonsFor(project, resolution, kind, definition),
    ...loadingOf(name, definition, isMerged ? undefined : mainText(name, definition, outputs), built.entries),
    files: filesOf(outputs),
    entries,
    scripts: scripts.flatMap(({ artifacts }) =>
      artifacts.map(({ path, origin }) => ({ path: outputFile(CLAUDE_FOLDER, path), file: origin })),
    ),
    grants: isMerged ? [] : grantsOf(kind, definition),
  };
  const sources = new Set([
    ...(parts ?? [definition]).map(({ source }) => source.file),
    ...[...(contents?.files.values() ?? [])].map(({ file }) => file),
  ]);
  const own = built.diagnostics.filter(({ file = "" }) => sources.has(file));
  const diagnostics = applyRules(own, rulesOf(project.config));
  return { value: explanation, diagnostics: isMerged ? diagnostics.map(unquoted) : diagnostics };
}

/** What a definition's own text may run or use without asking, as the ends of sentences. */
export function grantsOf(kind: LoadedKind, definition: Definition): string[] {
  const changes = attempt(() => kind.permissionChanges?.(undefined, kind.contents(definition), false)).value ?? [];
  // They are worded for an update, where all of it is new.
  return changes.map(({ says }) => says.replace(/^gains/, "has").replace(/^runs a new/, "runs a"));
}

function isUsed(resolution: Resolution, { name, key }: LoadedKind, layers: Definition[]): boolean | undefined {
  if (name === "template") return framedBy(resolution, layers[0]?.id ?? "").length > 0 || undefined;
  return layers.some((one) => one.layer.kind === "hand-written" || resolution.used[key]?.includes(one));
}

/** The instructions of each stack, and then the project's, each under the id of what has it. */
function partsOfInstructions({ catalogue }: Project, { team }: Resolution): Definition[] {
  const ofStacks = team.stacks.flatMap((stack) => (stack.claudeMd ? { ...stack, source: stack.claudeMd } : []));
  return [...ofStacks, ...(catalogue.instructions.get(INSTRUCTIONS_ID)?.toReversed() ?? [])];
}

function partReason({ id, layer, source }: Definition): Reason {
  const whose =
    id !== INSTRUCTIONS_ID ? `The stack ${id}` : layer.kind === "source" ? `The source ${layer.name}` : "The project";
  const tokens = estimateTokens(attempt(() => source.text()).value ?? "");
  return { text: `${whose} gives an estimated ${tokens} tokens`, file: source.file };
}

/** A build that has the subject in it, whether or not the project uses it, and the project that it is of. */
export function buildIncluding(project: Project, subject: Subject): Built {
  if ("merged" in subject || subject.kind === "instructions") return { project, built: build(project) };
  const kind = kindNamed(project.kinds, subject.kind);
  const used = isUsed(resolveProject(project), kind, project.catalogue[kind.key].get(subject.id) ?? []);
  return buildWith(project, kind, subject.id, used);
}

interface Built {
  project: Project;
  built: Build;
}

/** A build that has the definition in it. For a stack, that is all that the stack brings and nothing else. */
function buildWith(project: Project, kind: LoadedKind, id: string, used: boolean | undefined): Built {
  const { config } = project;
  if (kind.name === "stack") {
    const { agents, stack, skills, commands, include, exclude, ...rest } = config;
    const alone = withConfig(project, { ...rest, extends: id });
    return { project: alone, built: build(alone, { resolution: resolveProject(alone, { withoutOwn: true }) }) };
  }
  if (used !== false) return { project, built: build(project) };
  const { key } = kind;
  const matches = matcherOf(project, kind, id);
  const include = { ...config.include, [key]: [...idsAt(config, ["include", key]), id] };
  const exclude = { ...config.exclude, [key]: idsAt(config, ["exclude", key]).filter((other) => !matches(other)) };
  const including = { ...project, config: { ...config, include, exclude } as Config };
  return { project: including, built: build(including) };
}

function outputsOf({ outputs, resolution }: Build, kind: KindName, id: string): Output[] {
  if (kind === "stack") return outputs;
  const [wanted, ids] =
    kind === "template" ? ["agent", framedBy(resolution, id).map((agent) => agent.id)] : [kind, [id]];
  return outputs.filter((output) => output.kind === wanted && (kind === "instructions" || ids.includes(output.id)));
}

/** As compiled. A skill that stays where it is, and a template, have only their source. */
function mainText(kind: KindName, { source }: Definition, outputs: Output[]): string | undefined {
  const texts = (kind === "template" ? [] : outputs).flatMap(({ kind: of, artifacts: [main], entries }) =>
    main && of !== "script"
      ? (decode(main.content()) ?? [])
      : entries.flatMap(({ type, value }) => (type === "block" ? String(value) : [])),
  );
  return texts.length > 0 || kind === "stack" ? texts.join("\n") : attempt(() => source.text()).value;
}

function filesOf(outputs: Output[]): DefinitionExplanation["files"] {
  const whole = outputs.flatMap(({ artifacts }) =>
    artifacts.map(({ path, content }) => {
      const text = path.endsWith(".md") ? decode(content()) : undefined;
      return { path: outputFile(CLAUDE_FOLDER, path), tokens: text === undefined ? text : estimateTokens(text) };
    }),
  );
  const shared = new Set(outputs.flatMap(({ entries }) => entries.map(({ file }) => outputFile(CLAUDE_FOLDER, file))));
  return [...whole, ...[...shared].map((path) => ({ path }))];
}
