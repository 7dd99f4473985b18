import { moveScriptPaths, moveScriptsIn, type ScriptPath } from "../../../kinds/script/paths.js";
import { type Fields, isMapping, mappingField, mapStrings } from "../../../syntax/fields.js";
import { splitList } from "../facts.js";
import { moveSkillPaths } from "../skill-paths.js";
import { holdsScripts, type PluginContents } from "./contents.js";
import { PLUGIN_ROOT } from "./facts.js";
import { qualifyMatcher, qualifyTools, serverName } from "./server-names.js";

const SPANS = /`[\w.-]+`(?:(?:, | and | or |, and |, or )`[\w.-]+`){0,20}/.source;
const SPANS_THEN_KIND = new RegExp(`(${SPANS})(\\**\\s(?:sub-?)?(agent|skill)s?\\b)`, "gi");
const KIND_THEN_SPANS = new RegExp(`\\b((?:sub-?)?(agent|skill)s?:? \\**)(${SPANS})`, "gi");
/** The ways to name an agent outside a code span. The name is the whole match. */
const AGENT_NAME =
  /(?<=subagent_type["']? ?[:=] ?["'`]?|@agent-)[\w-]+(?:\.[\w-]+)*(?![\w:-])|(?<=\b[Tt]he \*{0,2})[\w.-]+(?=\*{0,2}\s(?:sub-?)?agent\b)/g;
const SKILL_NAME = /(?<=\bskill["']? ?[:=] ?["']|\bSkill\(["']?)[\w.-]+(?=["')])/g;

/** In prose, a folder such as `.claude/hooks` may well mean the reader's own, so only a script's whole path moves. */
function qualifyPaths(text: string, { skills, scripts }: PluginContents): string {
  const root = ({ path, inPlugin }: ScriptPath): string | undefined =>
    !inPlugin && scripts.has(path.replace(/\.+$/, "")) ? PLUGIN_ROOT : undefined;
  return moveScriptPaths(moveSkillPaths(text, skills, PLUGIN_ROOT), root, false);
}

/** Points a prompt at the plugin's own files and names. */
export function qualifyText(text: string, contents: PluginContents): string {
  return qualifyNames(qualifyPaths(text, contents), contents);
}

/**
 * The client finds no plugin agent or tool by its bare name, and gives a bare skill name to the project's skill. A word
 * is changed only where the text says that it is an agent or a skill.
 */
export function qualifyNames(text: string, contents: PluginContents): string {
  const spans = (list: string, kind: string): string =>
    list.replace(/`([^`]+)`/g, (_, id: string) => `\`${qualify(id, kind.toLowerCase(), contents)}\``);
  return qualifyTools(text, contents)
    .replace(SPANS_THEN_KIND, (_, list: string, after: string, kind: string) => spans(list, kind) + after)
    .replace(KIND_THEN_SPANS, (_, before: string, kind: string, list: string) => before + spans(list, kind))
    .replace(AGENT_NAME, (id) => qualify(id, "agent", contents))
    .replace(SKILL_NAME, (id) => qualify(id, "skill", contents));
}

/** The same for frontmatter: tool rules, hook commands, and the agent that a skill or a command runs in. */
export function qualifyFields(fields: Fields, contents: PluginContents): Fields {
  const entries = Object.entries(fields).map(([key, value]) => {
    if (key === "agent" && typeof value === "string") return [key, qualify(value, "agent", contents)];
    if (key === "hooks") return [key, qualifyOwnHooks(value, contents)];
    return [key, /tools$/i.test(key) ? mapStrings(value, (text) => qualifyRules(text, contents)) : value];
  });
  return Object.fromEntries(entries);
}

/** The hooks in a skill's or a command's frontmatter. */
function qualifyOwnHooks(events: unknown, contents: PluginContents): unknown {
  if (!isMapping(events)) return events;
  const root = ({ path, inPlugin }: ScriptPath): string | undefined =>
    !inPlugin && holdsScripts(contents, path) ? PLUGIN_ROOT : undefined;
  const qualified = Object.entries(events).map(([event, groups]) => [
    event,
    Array.isArray(groups) ? groups.map((group) => qualifyHookGroup(group, root, contents)) : groups,
  ]);
  return mapStrings(Object.fromEntries(qualified), (text) => qualifyPaths(text, contents));
}

/** Renames the servers and tools that a matcher and its hooks name, and moves what the hooks run to `root`. */
export function qualifyHookGroup(
  group: unknown,
  root: (found: ScriptPath) => string | undefined,
  contents: PluginContents,
): unknown {
  if (!isMapping(group) || !Array.isArray(group.hooks)) return group;
  const hooks = group.hooks.map((hook: unknown) => {
    if (!isMapping(hook)) return hook;
    const { command, args, server } = hook;
    // A path elsewhere, as in `if`, is one that the hook watches in the user's project.
    const runs =
      command === undefined ? {} : moveScriptsIn({ command, ...(args !== undefined && { args }) }, root, true);
    const calls = typeof server === "string" ? { server: serverName(server, contents) } : {};
    return mapStrings({ ...hook, ...mappingField(runs), ...calls }, (text) => qualifyTools(text, contents));
  });
  const { matcher } = group;
  return { ...group, ...(typeof matcher === "string" && { matcher: qualifyMatcher(matcher, contents) }), hooks };
}

function qualifyRules(rules: string, contents: PluginContents): string {
  return qualifyTools(qualifyPaths(rules, contents), contents).replace(
    /\b(Agent|Task|Skill)\(([^()]*)\)/g,
    (rule, tool: string, list: string) => {
      const ids = splitList(list);
      const names = ids.map((id) => qualify(id, tool === "Skill" ? "skill" : "agent", contents));
      return names.join() === ids.join() ? rule : `${tool}(${names.join(tool === "Skill" ? " " : ", ")})`;
    },
  );
}

function qualify(id: string, kind: string, { plugin, agents, skills }: PluginContents): string {
  return (kind === "agent" ? agents : skills).has(id) ? `${plugin}:${id}` : id;
}
