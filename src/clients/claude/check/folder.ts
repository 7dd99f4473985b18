import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import { checkAgentSource } from "../../../features/validate/definitions.js";
import { childOf, splitPath } from "../../../fs/paths.js";
import type { Workspace } from "../../../fs/workspace.js";
import { listField } from "../../../kinds/frontmatter-fields.js";
import { isNote } from "../../../kinds/layer.js";
import { readMarkdown } from "../../../syntax/frontmatter.js";
import { readJson } from "../../../syntax/json.js";
import { checkPlugin } from "../plugin/check.js";
import { IGNORED_IN_PLUGINS, PLUGIN_MANIFEST } from "../plugin/facts.js";
import type { ClientFolder } from "../read.js";
import { type AgentFile, checkAgentFile } from "./agent.js";
import { checkAgentSkills } from "./agent-skills.js";
import { checkCopied, checkEncoding, checkInstructions, checkListing, type Listed } from "./skill-file.js";

export interface Checked {
  /** The files that were read. */
  files: string[];
  diagnostics: Diagnostic[];
}

/**
 * Checks a folder as Claude Code will read it: each file, and then what they say of each other. `planned` are the
 * skills and commands that a compile puts beside them.
 */
export function checkFolder(workspace: Workspace, folder: ClientFolder, planned: Listed[] = []): Checked {
  const { disk } = workspace;
  const { kind, dir, instructions } = folder;
  // Elsewhere, a layout that the client passes over may be one that agentcc reads as a source.
  const found = folder.diagnostics.map(
    (entry): Diagnostic =>
      kind === "other" && entry.code === "not-loaded" ? { ...entry, severity: "warning" } : entry,
  );
  const copied = [
    ...folder.skills.map((skill) => ({ id: skill.id, file: childOf(skill.dir, "SKILL.md") })),
    ...folder.commands.map(({ file, path }) => ({ id: path.slice(0, -3).replaceAll("/", ":"), file })),
  ];
  const listed = copied.flatMap(({ id, file }): Listed[] => {
    const source = disk.open(file);
    const { value: info, diagnostics } = checkCopied(source);
    found.push(...diagnostics, ...checkEncoding(source));
    return info ? [{ id, info, source }] : [];
  });
  // A hand-written file that has the id of a source is a conflict, which a compile reports.
  const ids = new Set(planned.map(({ id }) => id));
  const all = [...planned, ...listed.filter(({ id }) => !ids.has(id))];
  const skills = byName(all, found);

  const agents = new Map<string, AgentFile>();
  for (const { file, path } of folder.agents) {
    const inPlugin = kind === "plugin";
    if (isNote(readMarkdown(disk.open(file)), splitPath(file)[1])) {
      const message = "Claude Code loads every Markdown file in a plugin's agents/ as an agent, with every tool";
      if (inPlugin) found.push(diagnostic("plugin-layout", message, { file }, "Move this one out."));
      continue;
    }
    const { value: agent, diagnostics } = checkAgentFile(disk.open(file), { inPlugin });
    for (const key of agent && inPlugin ? IGNORED_IN_PLUGINS.filter((field) => agent.fields[field] != null) : []) {
      const message = `Claude Code ignores \`${key}\` in a plugin's agent`;
      const help = "Remove it, or have users copy the agent into their .claude/agents/.";
      found.push(diagnostic("plugin-field-lost", message, agent?.markdown.placeOf([key], "key"), help));
    }
    found.push(...diagnostics, ...(agent ? checkAgentSkills(disk, agent, folder, skills) : []));
    if (!agent || (kind !== "plugin" && agent.fields.name == null)) continue;
    // In a plugin, an agent's folders are part of its name.
    const name = [...(kind === "plugin" ? splitPath(path)[0].split("/") : []), agent.id].filter(Boolean).join(":");
    const duplicate = agents.get(name);
    if (duplicate) found.push(sameName(agent, duplicate), sameName(duplicate, agent));
    else agents.set(name, agent);
  }
  for (const definition of folder.partialAgents) found.push(...checkAgentSource(definition));
  if (instructions !== undefined) found.push(...checkInstructions(disk.open(instructions)));
  if (kind === "plugin") found.push(...checkPlugin(workspace, folder));
  if (kind !== "other") found.push(...checkListing(all), ...checkMainAgent(workspace, dir, agents));

  const files = [
    ...[...copied, ...folder.agents].map(({ file }) => file),
    ...folder.partialAgents.flatMap(({ source, partials }) =>
      [source, ...Object.values(partials)].map(({ file }) => file),
    ),
    ...[instructions ?? [], disk.find(childOf(dir, PLUGIN_MANIFEST))?.file ?? []].flat(),
  ];
  return { files, diagnostics: found };
}

/** Skills and commands share one set of names, in which a skill wins and an id beats an alias. */
function byName(listed: Listed[], into: Diagnostic[]): Map<string, Listed> {
  const names = new Map<string, Listed>();
  for (const entry of listed) {
    const first = names.get(entry.id);
    if (first) {
      const message = `Claude Code does not load this file: ${first.source.file} is "${entry.id}" too`;
      into.push(diagnostic("not-loaded", message, { file: entry.source.file }, "Rename or delete one of them."));
    } else names.set(entry.id, entry);
  }
  for (const entry of listed) if (entry.info.alias && !names.has(entry.info.alias)) names.set(entry.info.alias, entry);
  return names;
}

function sameName({ id, markdown }: AgentFile, other: AgentFile): Diagnostic {
  const message = `${other.markdown.file} is the agent "${id}" too, and Claude Code loads only one of them`;
  return diagnostic("duplicate-id", message, markdown.placeOf(["name"]), "Rename or delete one of them.");
}

/** The `agent` of the settings runs as under --agent, where the client sends none of its `skills`. */
function checkMainAgent({ disk }: Workspace, dir: string, agents: Map<string, AgentFile>): Diagnostic[] {
  const { value: settings, diagnostics: found } = readJson(disk.find(childOf(dir, "settings.json")));
  const agent = agents.get(String(settings?.data.agent));
  if (!agent || !listField(agent.fields.skills)?.length) return found;
  const message = `settings.json makes "${agent.id}" the main agent, which is sent none of its \`skills\``;
  const help = "Put their text in its prompt, as `agentcc compile` does for a preloaded skill.";
  return [diagnostic("ignored-value", message, agent.markdown.placeOf(["skills"], "key"), help)];
}
