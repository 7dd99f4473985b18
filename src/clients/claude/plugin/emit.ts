import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import { locator } from "../../../diagnostics/position.js";
import type { Result } from "../../../diagnostics/result.js";
import { sha256 } from "../../../fs/hash.js";
import type { SourceFile } from "../../../fs/source-file.js";
import { decode } from "../../../fs/text.js";
import { promptFiles } from "../../../kinds/agent/merge.js";
import type { AgentTarget } from "../../../kinds/agent/variables.js";
import type { Definition } from "../../../kinds/definition.js";
import { type Artifact, textArtifact } from "../../../output/artifact.js";
import type { Entry } from "../../../output/entries/entry.js";
import { withoutNulls } from "../../../syntax/fields.js";
import { formatFrontmatter } from "../../../syntax/format-frontmatter.js";
import { parseMarkdown } from "../../../syntax/frontmatter.js";
import type { EmitContext, Emitters } from "../../client.js";
import { projectEmitters } from "../emit.js";
import { SKILL_PATH } from "../skill-paths.js";
import { contentsOfPlugin, type PluginContents } from "./contents.js";
import { IGNORED_IN_PLUGINS, PLUGIN_ROOT } from "./facts.js";
import { INSTRUCTIONS_FILE, printedAtStart, withInstructions } from "./instructions.js";
import { qualifyFields, qualifyNames, qualifyText } from "./qualify.js";
import { ruleText } from "./rules.js";
import { hooksEmitter, pluginScriptEmitter, pluginServerEmitter } from "./setup.js";

/** The files of a plugin: those of a project, with every name and path made to work from wherever it is installed. */
export function pluginEmitters(context: EmitContext, plugin: string): Emitters {
  const { values, catalogue } = context;
  const contents = contentsOfPlugin(plugin, values);
  const project = projectEmitters(context, pluginTarget(contents));
  const renderRule = (rule: Definition): Result<Artifact[]> => ruleText(rule, project.rules.emit(rule));
  const textOf = (file: Artifact): string => qualifyText(file.content().toString(), contents);
  const instructions = [
    ...values.instructions.map((one) => project.instructions.emit(one)),
    ...values.rules.map(renderRule),
  ]
    .flatMap(({ value }) => value.map((file) => textOf(file).trim()))
    .filter(Boolean)
    .join("\n\n");
  const printed = (path: string, file: Artifact): (Artifact | Entry)[] =>
    textOf(file).trim() === "" ? [] : printedAtStart(path, textOf(file), file.origin);

  /** Changes an emitter's artifacts, and warns of paths in its `sources` to skills that the plugin lacks. */
  const adapt = <T>(
    { value, diagnostics }: Result<Artifact[]>,
    sources: SourceFile[],
    change: (artifact: Artifact) => T[],
  ): Result<T[]> => {
    const leftOut = (id: string): boolean => !contents.skills.has(id) && catalogue.skills.has(id);
    const help = "Give the skill to an agent of the plugin, or list it under `requires` in metadata.yaml.";
    const dangling = (value.length > 0 ? sources : []).flatMap((source) =>
      checkSkillPaths(source.file, source.bytes(), leftOut, "is not in every plugin that holds this", help),
    );
    return { value: value.flatMap(change), diagnostics: [...diagnostics, ...dangling] };
  };
  const checkMoved = (file: string, bytes: Buffer, help: string): Diagnostic[] =>
    checkSkillPaths(file, bytes, (id) => contents.skills.has(id), "moves when the plugin is installed", help);

  return {
    agents: {
      ...project.agents,
      emit(agent) {
        const fields = Object.fromEntries(
          Object.entries(agent.fields).filter(([key]) => !IGNORED_IN_PLUGINS.includes(key)),
        );
        const informed = instructions !== "" && fields.omitClaudeMd !== true;
        return adapt(project.agents.emit({ ...agent, fields }), promptFiles(agent), (file) => [
          informed ? withText(file, withInstructions(file.content().toString(), instructions)) : file,
        ]);
      },
    },
    skills: {
      ...project.skills,
      emit(skill) {
        const { source } = skill.definition;
        const isMain = ({ origin }: Artifact): boolean => origin === source.file;
        const result = adapt(project.skills.emit(skill), [source], (file) => [
          isMain(file) ? qualifyCopy(file, contents) : file,
        ]);
        // The client expands variables only in the files that it loads itself.
        const help = "Only SKILL.md can say where the plugin is. Use a path relative to this file.";
        for (const file of result.value.filter((other) => !isMain(other)))
          result.diagnostics.push(...checkMoved(file.origin, file.content(), help));
        return result;
      },
    },
    commands: {
      ...project.commands,
      emit: (command) =>
        adapt(project.commands.emit(command), [command.source], (file) => [qualifyCopy(file, contents)]),
    },
    rules: {
      paths: /^hooks\//,
      emit: (rule) => adapt(renderRule(rule), [rule.source], (file) => printed(`hooks/${file.path}`, file)),
    },
    outputStyles: {
      ...project.outputStyles,
      emit(style) {
        const { source } = style;
        const result = adapt(project.outputStyles.emit(style), [source], (file) => [
          withText(file, qualifyNames(decode(file.content()) ?? "", contents)),
        ]);
        const help = "An output style cannot say where the plugin is. Name the skill instead.";
        result.diagnostics.push(...checkMoved(source.file, source.bytes(), help));
        return result;
      },
    },
    settings: hooksEmitter(contents),
    mcp: pluginServerEmitter(contents),
    scripts: pluginScriptEmitter(context, contents),
    instructions: {
      paths: /^hooks\//,
      emit: (value) => adapt(project.instructions.emit(value), value.parts, (file) => printed(INSTRUCTIONS_FILE, file)),
    },
  };
}

function pluginTarget(contents: PluginContents): AgentTarget {
  const { plugin, agents, skills, servers, scripts } = contents;
  return {
    skillName: ({ id, definition }) => definition.plugin?.ref ?? `${plugin}:${id}`,
    skillFolder: ({ id, definition }) => (definition.plugin ? null : `${PLUGIN_ROOT}/skills/${id}`),
    qualifier: {
      stamp: sha256(JSON.stringify([plugin, [...agents], [...skills], [...servers], [...scripts]])),
      fields: (fields) => qualifyFields(fields, contents),
      text: (text) => qualifyText(text, contents),
    },
  };
}

/**
 * A copy of a SKILL.md or a command. Its frontmatter keeps its text, comments included, unless it has to change, and
 * frontmatter that cannot be read is never written anew.
 */
function qualifyCopy(file: Artifact, contents: PluginContents): Artifact {
  const text = decode(file.content()) ?? "";
  const { fields, body, diagnostics, misreading } = parseMarkdown(file.origin, text);
  let head = text.slice(0, text.length - body.length);
  if (fields) {
    const given = withoutNulls(fields);
    // `claude plugin validate` insists on a description and on valid YAML, where a project's files may do without.
    const wanted = { ...qualifyFields(given, contents), description: given.description ?? firstLine(body, file.path) };
    const invalid = misreading || diagnostics.some(({ code }) => code !== "yaml-comment-cut");
    if (invalid || JSON.stringify(wanted) !== JSON.stringify(given)) head = `---\n${formatFrontmatter(wanted)}\n---\n`;
  }
  return withText(file, head + qualifyText(body, contents));
}

function withText({ path, origin, mode }: Artifact, text: string): Artifact {
  return textArtifact(path, text, origin, mode);
}

/** What the client shows for a skill or a command that has no description. */
function firstLine(body: string, fallback: string): string {
  return /[^#\s].{0,99}/u.exec(body)?.[0].trim() ?? fallback;
}

function checkSkillPaths(
  file: string,
  bytes: Buffer,
  broken: (skill: string) => boolean,
  why: string,
  help: string,
): Diagnostic[] {
  const text = bytes.includes(".claude/skills/") ? decode(bytes) : undefined;
  if (text === undefined) return [];
  const locate = locator(file, text);
  return [...text.matchAll(SKILL_PATH)].flatMap(({ 0: path, 1: id = "", index }) =>
    broken(id) ? diagnostic("plugin-path", `the skill "${id}" ${why}`, locate(index, path.length), help) : [],
  );
}
