import { splitList } from "../../clients/claude/facts.js";
import { skillFolder, skillRef, type Target } from "../../clients/client.js";
import type { Diagnostic, Place } from "../../diagnostics/diagnostic.js";
import type { ResolvedAgent } from "../../project/resolve.js";
import type { Fields } from "../../syntax/fields.js";
import { placesIn } from "../../syntax/frontmatter.js";
import { checkFilledIn } from "../checks/text.js";
import { agentFields, listField } from "../frontmatter-fields.js";
import { sanitizeValue } from "./sanitize.js";
import type { AgentSkill } from "./skills.js";

/** A skill as templates see it, less its `content`, which is read only when an agent is rendered. */
interface SkillVariable {
  /** The name that loads it. */
  id: string;
  description: string;
  usage: string;
  path: string | null;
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
const CLIENT_KEYS = Object.keys(agentFields);

export function agentMetadata(
  agent: ResolvedAgent,
  sanitize: boolean,
  target: Target,
  into: Diagnostic[],
): AgentMetadata {
  const clean = (text: string, name: string, place: () => Place): string =>
    sanitize ? sanitizeValue(text, name, place, into) : text;
  const fields: Fields = { name: agent.id, ...agent.fields };
  into.push(...checkFilledIn(fields.description, () => agent.placeOf("description")));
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
  return { fields: agent.body ? fields : inClientOrder(fields), title, skills };
}

function skillVariable(
  { skill, delivery, assignment, place }: AgentSkill,
  target: Target,
  clean: (text: string, name: string, place: () => Place) => string,
): SkillVariable {
  const { info, definition } = skill;
  const metadata = definition.files.get("metadata.yaml");
  const usagePlace = (): Place =>
    metadata ? placesIn(metadata)(["usageGuidance"]) : placesIn(definition.source)(["when_to_use"]);
  const id = skillRef(skill, target);
  return {
    id,
    description: clean(info.description, "a skill's description", () => placesIn(definition.source)(["description"])),
    usage: clean(
      assignment?.usage ?? info.usage,
      "a skill's usage",
      assignment?.usage === undefined ? usagePlace : place,
    ),
    path: skillFolder(skill, target),
    preloaded: delivery !== "dynamic",
    embedded: delivery === "embedded" || delivery === "both",
    pluginRef: id === skill.id && !definition.plugin ? null : id,
  };
}

/** Lists the skills that the client must send, and lets the agent load the rest. */
function wireSkills(fields: Fields, skills: AgentSkill[], target: Target): void {
  const listed = skills.filter(({ delivery }) => delivery === "listed" || delivery === "both");
  const own = listField(fields.skills) ?? [];
  const renamed = own.map((name) => {
    const entry = listed.find(({ ownName }) => ownName === name);
    return entry && (target.plugin || entry.skill.definition.plugin) ? skillRef(entry.skill, target) : name;
  });
  const all = [
    ...renamed,
    ...listed.filter(({ ownName }) => ownName === undefined).map(({ skill }) => skillRef(skill, target)),
  ];
  if (all.join() !== own.join()) fields.skills = all;

  for (const key of ["tools", "disallowedTools"]) {
    // The client reads a blank, which only a single-file agent can keep, as an empty list.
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
  const known = CLIENT_KEYS.filter((key) => key in fields).map((key) => [key, fields[key]]);
  return { ...Object.fromEntries(known), ...fields };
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

const ABSENT_FIELDS = Object.fromEntries(CLIENT_KEYS.map((key) => [key, null]));
