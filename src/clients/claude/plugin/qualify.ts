import { type Fields, mapStrings } from "../../../syntax/fields.js";
import { splitList } from "../facts.js";
import { moveSkillPaths } from "../skill-paths.js";
import { PLUGIN_ROOT } from "./facts.js";

/** What a plugin holds, and so what its texts may refer to. */
export interface PluginContents {
  plugin: string;
  agents: Set<string>;
  skills: Set<string>;
}

const SPANS = /`[\w.-]+`(?:(?:, | and | or |, and |, or )`[\w.-]+`){0,20}/.source;
const SPANS_THEN_KIND = new RegExp(`(${SPANS})(\\**\\s(?:sub-?)?(agent|skill)s?\\b)`, "gi");
const KIND_THEN_SPANS = new RegExp(`\\b((?:sub-?)?(agent|skill)s?:? \\**)(${SPANS})`, "gi");
/** The ways to name an agent outside a code span. The name is the whole match. */
const AGENT_NAME =
  /(?<=subagent_type["']? ?[:=] ?["'`]?|@agent-)[\w-]+(?:\.[\w-]+)*(?![\w:-])|(?<=\b[Tt]he \*{0,2})[\w.-]+(?=\*{0,2}\s(?:sub-?)?agent\b)/g;
const SKILL_NAME = /(?<=\bskill["']? ?[:=] ?["']|\bSkill\(["']?)[\w.-]+(?=["')])/g;

function qualifyPaths(text: string, { skills }: PluginContents): string {
  return moveSkillPaths(text, skills, PLUGIN_ROOT);
}

/**
 * Points a prompt at the plugin's own files and names. The client finds no plugin agent by its bare name, and gives
 * a bare skill name to the project's skill. A word is changed only where the text says that it is an agent or a skill.
 */
export function qualifyText(text: string, contents: PluginContents): string {
  const spans = (list: string, kind: string): string =>
    list.replace(/`([^`]+)`/g, (_, id: string) => `\`${qualify(id, kind.toLowerCase(), contents)}\``);
  return qualifyPaths(text, contents)
    .replace(SPANS_THEN_KIND, (_, list: string, after: string, kind: string) => spans(list, kind) + after)
    .replace(KIND_THEN_SPANS, (_, before: string, kind: string, list: string) => before + spans(list, kind))
    .replace(AGENT_NAME, (id) => qualify(id, "agent", contents))
    .replace(SKILL_NAME, (id) => qualify(id, "skill", contents));
}

/** The same for frontmatter: tool rules, hook commands, and the agent that a skill or a command runs in. */
export function qualifyFields(fields: Fields, contents: PluginContents): Fields {
  const entries = Object.entries(fields).map(([key, value]) => {
    if (key === "agent" && typeof value === "string") return [key, qualify(value, "agent", contents)];
    if (key === "hooks") return [key, mapStrings(value, (text) => qualifyPaths(text, contents))];
    return [key, /tools$/i.test(key) ? mapStrings(value, (text) => qualifyRules(text, contents)) : value];
  });
  return Object.fromEntries(entries);
}

function qualifyRules(rules: string, contents: PluginContents): string {
  return qualifyPaths(rules, contents).replace(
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
