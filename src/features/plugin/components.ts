import { IGNORED_IN_PLUGINS } from "../../clients/claude/plugin/facts.js";
import { instructionFiles, withInstructions } from "../../clients/claude/plugin/instructions.js";
import { type Contents, relocateFields, relocateText, SKILL_PATH } from "../../clients/claude/plugin/qualify.js";
import { type Diagnostic, diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import type { SourceFile } from "../../fs/source-file.js";
import { compileResolution } from "../../pipeline/build.js";
import type { ProjectSources, ResolvedAgent } from "../../project/resolve.js";
import type { Fields } from "../../syntax/fields.js";
import { formatFrontmatter } from "../../syntax/format-frontmatter.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";
import type { Bundle } from "./bundles.js";
import { type PluginFile, pluginFile, textOf } from "./plugin-file.js";

/** The files that the client loads itself, and so the only ones in which it expands variables. */
const PROMPT = /^(?:agents\/|commands\/|skills\/[^/]+\/SKILL\.md$)/;

/** A plugin's agents, skills, commands and instructions, made to work from wherever it is installed. */
export async function compileComponents(
  project: ProjectSources,
  bundle: Bundle,
  into: Diagnostic[],
): Promise<PluginFile[]> {
  const { name, resolution } = bundle;
  const agents = resolution.agents.map((agent) => withoutLostFields(agent, into));
  const { files, diagnostics } = await compileResolution(
    project,
    { ...resolution, agents },
    { inPlace: false, plugin: name },
  );
  for (const entry of diagnostics) into.push(entry);
  if (files.length === 0 && !hasErrors(diagnostics)) {
    const help = "Give it an agent, a skill or a command.";
    into.push(diagnostic("plugin-empty", `the ${bundle.from} has nothing to package`, bundle.place(), help));
  }
  const contents: Contents = {
    plugin: name,
    agents: new Set(agents.map(({ id }) => id)),
    skills: new Set(resolution.skills.flatMap(({ id, definition }) => (definition.plugin ? [] : id))),
  };
  for (const source of promptSources(bundle)) {
    const leftOut = (id: string): boolean => !contents.skills.has(id) && project.catalogue.skills.has(id);
    const help = "Give the skill to an agent of the plugin, or list it under `requires` in metadata.yaml.";
    into.push(
      ...checkPaths(source.file, textOf(source.bytes()), leftOut, "is not in every plugin that holds this", help),
    );
  }

  const claudeMd = files.find(({ path }) => path === "CLAUDE.md");
  const instructions = relocateText(claudeMd?.content().toString() ?? "", contents);
  const components = files
    .filter((file) => file !== claudeMd)
    .map(({ path, content, origin, mode }) => {
      const file = pluginFile(path, content(), origin, mode);
      if (PROMPT.test(path)) return { ...file, bytes: Buffer.from(relocatePrompt(file, contents, instructions)) };
      const help = "Only SKILL.md can say where the plugin is. Use a path relative to this file.";
      const moved = (id: string): boolean => contents.skills.has(id);
      into.push(...checkPaths(origin, textOf(file.bytes), moved, "moves when the plugin is installed", help));
      return file;
    });
  return claudeMd && instructions.trim()
    ? [...components, ...instructionFiles(instructions, claudeMd.origin)]
    : components;
}

/** The sources of every text that the client sends to the model. */
export function promptSources({ resolution: { agents, skills, commands, instructions } }: Bundle): SourceFile[] {
  return [
    ...agents.flatMap(({ body, partials }) => body ?? Object.values(partials)),
    ...skills.flatMap(({ definition }) => (definition.plugin ? [] : definition.source)),
    ...commands.map(({ source }) => source),
    ...instructions,
  ];
}

function withoutLostFields(agent: ResolvedAgent, into: Diagnostic[]): ResolvedAgent {
  const fields = { ...agent.fields };
  for (const key of IGNORED_IN_PLUGINS.filter((ignored) => ignored in fields)) {
    delete fields[key];
    const message = `Claude Code ignores \`${key}\` in a plugin's agent, so "${agent.id}" is packaged without it`;
    const help = "Users who need it can copy the agent to .claude/agents/, or set it in their own settings.";
    into.push(diagnostic("plugin-field-lost", message, agent.placeOf(key, "key"), help));
  }
  return { ...agent, fields };
}

/** The frontmatter keeps its text, comments included, unless a field has to change. */
function relocatePrompt({ path, bytes, origin }: PluginFile, contents: Contents, instructions: string): string {
  const text = bytes.toString().replace(/^\ufeff/, "");
  const { fields: parsed, body, diagnostics, misreading } = parseMarkdown(origin, text);
  const fields = parsed ?? {};
  // `claude plugin validate` insists on a description and on valid YAML, where a project's files may do without.
  const wanted: Fields = {
    ...relocateFields(fields, contents),
    description: fields.description ?? firstLine(body, path),
  };
  const invalid = misreading || diagnostics.some(({ code }) => code !== "yaml-comment-cut");
  const same = !parsed || (JSON.stringify(wanted) === JSON.stringify(fields) && !invalid);
  const head = same ? text.slice(0, text.length - body.length) : `---\n${formatFrontmatter(wanted)}\n---\n`;
  const prompt = head + relocateText(body, contents);
  const informed = path.startsWith("agents/") && instructions.trim() !== "" && fields.omitClaudeMd !== true;
  return informed ? withInstructions(prompt, instructions) : prompt;
}

/** What the client shows for a skill or a command that has no description. */
function firstLine(body: string, fallback: string): string {
  return /[^#\s].{0,99}/u.exec(body)?.[0].trim() ?? fallback;
}

function checkPaths(
  file: string,
  text: string | undefined,
  broken: (skill: string) => boolean,
  why: string,
  help: string,
): Diagnostic[] {
  if (!text?.includes(".claude/skills/")) return [];
  const locate = locator(file, text);
  return [...text.matchAll(SKILL_PATH)].flatMap(({ 0: path, 1: id = "", index }) =>
    broken(id) ? diagnostic("plugin-path", `the skill "${id}" ${why}`, locate(index, path.length), help) : [],
  );
}
