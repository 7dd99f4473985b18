import { posix } from "node:path";
import { stringify } from "yaml";
import { type Diagnostic, diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import type { UnsavedFile } from "../../fs/overlay.js";
import type { SourceFile } from "../../fs/source-file.js";
import { mergeAgent } from "../../kinds/agent/merge.js";
import type { AgentDefinition, Definition, Index, StackDefinition } from "../../kinds/definition.js";
import { type Kind, lookUp } from "../../kinds/lookup.js";
import type { SkillDefinition } from "../../kinds/skill/definition.js";
import { indexTemplates, templateId } from "../../kinds/template.js";
import { outputMode } from "../../output/ownership.js";
import { PROJECT_TEMPLATES } from "../../project/find-definitions.js";
import type { Project } from "../../project/load.js";
import { alreadyExists } from "./create.js";

/** The files that make a definition the project's own. Throws a Failure when it is unknown, or the project's already. */
export function copiesOf(project: Project, kind: Kind | "template", id: string): UnsavedFile[] {
  const { catalogue } = project;
  switch (kind) {
    case "template":
      return templateCopies(project, id);
    case "agent":
      return agentCopies(project, borrowed(kind, catalogue.agents, id));
    case "skill":
      return skillCopies(borrowed(kind, catalogue.skills, id));
    case "stack":
      return stackCopies(borrowed(kind, catalogue.stacks, id));
    case "command": {
      const { source } = borrowed(kind, catalogue.commands, id.replaceAll("/", ":"));
      return [
        copy(
          source,
          `.claude-src/commands/${id.replaceAll(":", "/")}.md${source.file.endsWith(".liquid") ? ".liquid" : ""}`,
        ),
      ];
    }
  }
}

function copy(source: SourceFile, path: string): UnsavedFile {
  return { path, content: source.bytes(), mode: outputMode(source.mode) };
}

function copyInto(dir: string, source: SourceFile): UnsavedFile {
  return copy(source, `${dir}/${posix.basename(source.file)}`);
}

function borrowed<T extends Definition>(kind: Kind, index: Index<T>, id: string): T {
  const problems: Diagnostic[] = [];
  const definition = lookUp(kind, index, { id, place: () => ({}) }, problems);
  if (!definition) throw new Failure(problems);
  if (isOwn(definition))
    throw alreadyExists(`the project's own ${kind} "${id}"`, definition.source.file, "Edit it there.");
  return definition;
}

function isOwn({ layer }: Definition): boolean {
  return layer.kind === "project" || layer.kind === "hand-written";
}

function agentCopies({ catalogue, disk }: Project, agent: AgentDefinition): UnsavedFile[] {
  const { id, source, category, partials } = agent;
  const top = posix.join(".claude-src/agents", category ?? "");
  if (agent.form === "file") return [copy(source, `${top}/${id}.md`)];
  const problems: Diagnostic[] = [];
  const merged = mergeAgent(catalogue.agents, agent, undefined, problems);
  if (!merged) throw new Failure(problems);

  const format = merged.partials["output-format"];
  const fallback = format && merged.chain.some((link) => link.categoryFormat === format) ? format : undefined;
  // As a partial, a category's format would be inherited, and beat the category of an agent that extends this one.
  const extended = [...catalogue.agents.values()]
    .flat()
    .some((other) => other !== agent && other.fields?.extends === id);
  const formatDir = !format || fallback ? (extended ? `${top}/${id}-base` : `${top}/${id}`) : undefined;
  const dir = formatDir && extended ? `${formatDir}/${id}` : `${top}/${id}`;
  const files = [source, ...Object.values(partials)].map((file) => copyInto(dir, file));
  if (fallback && formatDir) return [...files, copyInto(formatDir, fallback)];

  // An agent with no format must not pick one up from the project's categories.
  const above = top.split("/").map((_, index, names) => names.slice(0, index + 1).join("/"));
  const exposed = above.some((folder) =>
    ["md", "md.liquid"].some((type) => disk.stat(`${folder}/output-format.${type}`)),
  );
  return formatDir && exposed && !merged.body
    ? [...files, { path: `${formatDir}/output-format.md`, content: "" }]
    : files;
}

function skillCopies({ id, files, plugin, layer }: SkillDefinition): UnsavedFile[] {
  if (!plugin) return [...files].map(([name, source]) => copy(source, `.claude-src/skills/${id}/${name}`));
  const message = `"${plugin.ref}" belongs to ${layer.name}, and agents load it from there`;
  throw new Failure(
    diagnostic("eject-changes-output", message, {}, `\`agentcc new skill ${id}\` starts one of your own.`),
  );
}

function stackCopies({ id, source, stack, path, claudeMd, diagnostics }: StackDefinition): UnsavedFile[] {
  if (!stack) throw new Failure(diagnostics);
  const dir = `.claude-src/stacks/${id}`;
  const listed = path.length > 0;
  const main = listed
    ? { path: `${dir}/stack.yaml`, content: stringify(stack, { lineWidth: 0 }) }
    : copyInto(dir, source);
  // The copy of a stack that extends its own id extends the original, whose instructions it would repeat.
  return claudeMd && stack.extends !== id ? [main, copyInto(dir, claudeMd)] : [main];
}

/** One template, or all those in a folder such as `workflow` that the project lacks. */
function templateCopies({ catalogue }: Project, name: string): UnsavedFile[] {
  const index = indexTemplates(catalogue.templates);
  const wanted = templateId(name).replace(/\/$/, "");
  const ids = index.has(wanted) ? [wanted] : [...index.keys()].filter((id) => id.startsWith(`${wanted}/`));
  const found = ids.flatMap((id) => index.get(id)?.[0] ?? []);
  if (!found[0]) {
    const help = didYouMean(wanted, index.keys(), "`agentcc list templates` shows them all.");
    throw new Failure(diagnostic("unknown-template", `no template is named "${name}"`, {}, help));
  }
  if (found.every(isOwn))
    throw alreadyExists(`the project's own template "${wanted}"`, found[0].source.file, "Edit it there.");
  return found.flatMap((template) =>
    isOwn(template) ? [] : copyInto(posix.join(PROJECT_TEMPLATES, posix.dirname(template.id)), template.source),
  );
}
