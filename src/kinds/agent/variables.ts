import { AGENT_KEYS, splitList } from "../../clients/claude/facts.js";
import type { Place } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import type { Fields } from "../../syntax/fields.js";
import { placesIn } from "../../syntax/frontmatter.js";
import { checkFilledIn } from "../checks/text.js";
import { listField } from "../list-field.js";
import { withSkillFolder } from "../skill/preloaded-text.js";
import type { ResolvedSkill } from "../skill/resolver.js";
import { sanitizeValue } from "./sanitize.js";
import type { AgentSkill, ResolvedAgent } from "./skills.js";

/** What an agent's text depends on that only its client can say. */
export interface AgentTarget {
  /** The name by which an agent loads a skill. */
  skillName(skill: ResolvedSkill): string;
  /** The folder from which a skill's links resolve. Null when it has none that could be named. */
  skillFolder(skill: ResolvedSkill): string | null;
  /** Set for a client that has no tool named Skill, so that an agent is told which file to read. */
  namesSkillFiles?: true;
  /** Set where agents and skills go by other names than their ids, as in a plugin. */
  qualifier?: Qualifier;
}

/** Points the names and paths in a prompt at where they will be. */
export interface Qualifier {
  /** Changes whenever what these functions return may. */
  stamp: string;
  fields(fields: Fields): Fields;
  text(text: string): string;
}

/** A skill as templates see it, less its `content`, which is read only when an agent is rendered. */
interface SkillVariable {
  /** The name that loads it. */
  id: string;
  description: string;
  usage: string;
  path: string | null;
  /** Its SKILL.md, for a client that may have to read it. */
  file: string | null;
  preloaded: boolean;
  embedded: boolean;
  pluginRef: string | null;
}

/** An agent's metadata, sanitized and ready to write. */
export interface AgentMetadata {
  /** The frontmatter. */
  fields: Fields;
  title: string;
  /** In the order of the agent's skills. */
  skills: SkillVariable[];
}

const SANITIZED = ["description", "tools", "disallowedTools", "model", "permissionMode", "skills"];

export function agentMetadata(agent: ResolvedAgent, sanitize: boolean, target: AgentTarget): Result<AgentMetadata> {
  const found = new Collector();
  const clean = (text: string, name: string, place: () => Place): string =>
    sanitize ? found.take(sanitizeValue(text, name, place)) : text;
  const fields: Fields = { name: agent.id, ...agent.fields };
  found.add(checkFilledIn(fields.description, () => agent.placeOf("description")));
  // A single-file agent keeps its fields as they are.
  for (const key of agent.body ? [] : SANITIZED) {
    const value = fields[key];
    const cleanItem = (item: unknown): unknown =>
      typeof item === "string" ? clean(item, key, () => agent.placeOf(key)) : item;
    if (value !== undefined) fields[key] = Array.isArray(value) ? value.map(cleanItem) : cleanItem(value);
  }
  const skills = agent.skills.map((entry) => skillVariable(entry, target, clean));
  wireSkills(fields, agent.skills, target);
  const title = clean(agent.settings.title ?? agent.id, "title", () => agent.placeOf("title"));
  const ordered = agent.body ? fields : inClientOrder(fields);
  return found.result({ fields: target.qualifier?.fields(ordered) ?? ordered, title, skills });
}

function skillVariable(
  { skill, delivery, assignment, place }: AgentSkill,
  target: AgentTarget,
  clean: (text: string, name: string, place: () => Place) => string,
): SkillVariable {
  const { info, definition } = skill;
  const metadata = definition.files.get("metadata.yaml");
  const usagePlace = (): Place =>
    metadata ? placesIn(metadata)(["usageGuidance"]) : placesIn(definition.source)(["when_to_use"]);
  const id = target.skillName(skill);
  return {
    id,
    description: clean(info.description, "a skill's description", () => placesIn(definition.source)(["description"])),
    usage: clean(
      assignment?.usage ?? info.usage,
      "a skill's usage",
      assignment?.usage === undefined ? usagePlace : place,
    ),
    path: target.skillFolder(skill),
    file: target.namesSkillFiles ? `${target.skillFolder(skill)}/SKILL.md` : null,
    preloaded: delivery !== "dynamic",
    embedded: delivery === "embedded" || delivery === "both",
    pluginRef: id === skill.id && !definition.plugin ? null : id,
  };
}

/** Lists the skills that the client must send, and lets the agent load the rest. */
function wireSkills(fields: Fields, skills: AgentSkill[], target: AgentTarget): void {
  const listed = skills.filter(({ delivery }) => delivery === "listed" || delivery === "both");
  const own = listField(fields.skills) ?? [];
  const renamed = own.map((name) => {
    const entry = listed.find(({ ownName }) => ownName === name);
    const wanted = entry ? target.skillName(entry.skill) : name;
    // Keep the name as the author wrote it, which may be an alias, unless it must be qualified.
    return wanted === entry?.skill.id ? name : wanted;
  });
  const all = [
    ...renamed,
    ...listed.filter(({ ownName }) => ownName === undefined).map(({ skill }) => target.skillName(skill)),
  ];
  if (all.join() !== own.join()) fields.skills = all;

  for (const key of ["tools", "disallowedTools"]) {
    // The client reads a blank `tools:` as an empty list. Only a single-file agent can have one.
    const tools = fields[key] === null ? [] : listField(fields[key]);
    if (!tools) continue;
    const needsSkill = key === "tools" && skills.some(({ delivery }) => delivery === "dynamic");
    if (needsSkill && !tools.includes("Skill") && !tools.includes("*")) tools.push("Skill");
    const line = tools.join(", ");
    // An unbalanced parenthesis would swallow the tools after it, so such a list stays a list.
    if (tools.length > 0) fields[key] = splitList(line).length === tools.length ? line : tools;
  }
}

function inClientOrder(fields: Fields): Fields {
  const ordered: Fields = {};
  for (const key of AGENT_KEYS) if (key in fields) ordered[key] = fields[key];
  return Object.keys(ordered).length === Object.keys(fields).length ? ordered : { ...ordered, ...fields };
}

/** A skill as templates see it. `text` is empty unless it is embedded. */
export function withContent(skill: SkillVariable, text: string): SkillVariable & { content: string } {
  const { id, description, usage, path, file, preloaded, embedded, pluginRef } = skill;
  const content = file === null || path === null ? text : withSkillFolder(text, path);
  return { id, description, usage, path, file, preloaded, embedded, pluginRef, content };
}

/** The `agent` variable. Every field of the client is present, as null when absent, so that templates can test it. */
export function agentVariable({ fields, title }: AgentMetadata): Fields {
  const tools = listField(fields.tools) ?? null;
  const disallowedTools = listField(fields.disallowedTools) ?? null;
  const permission_mode = fields.permissionMode ?? null;
  const derived = {
    id: fields.name,
    title,
    tools,
    disallowedTools,
    permission_mode,
    disallowed_tools: disallowedTools,
  };
  return Object.assign({}, ABSENT_FIELDS, fields, derived);
}

const ABSENT_FIELDS = Object.fromEntries(AGENT_KEYS.map((key) => [key, null]));
