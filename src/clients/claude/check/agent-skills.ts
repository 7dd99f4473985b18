import { homedir } from "node:os";
import { join } from "node:path";
import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import { locator } from "../../../diagnostics/position.js";
import { didYouMean } from "../../../diagnostics/suggest.js";
import type { Disk } from "../../../fs/disk.js";
import { listField } from "../../../kinds/frontmatter-fields.js";
import { CLIENT_SKILLS } from "../facts.js";
import { findPluginSkills } from "../plugin/installed-skills.js";
import type { ClientFolder } from "../read.js";
import type { AgentFile } from "./agent.js";
import type { Listed } from "./skill-file.js";

/** Checks that the skills an agent counts on reach it. `own` has the folder's skills by every name that loads them. */
export function checkAgentSkills(
  disk: Disk,
  agent: AgentFile,
  { kind, plugin }: Pick<ClientFolder, "kind" | "plugin">,
  own: Map<string, Listed>,
): Diagnostic[] {
  const prefix = plugin ? `${plugin.name}:` : "";
  const names = listField(agent.fields.skills) ?? [];
  const bare = (name: string): string => (name.startsWith(prefix) ? name.slice(prefix.length) : name);
  const found = names.flatMap((name): Diagnostic | Diagnostic[] => {
    const place = agent.markdown.placeOf(["skills"], { text: name });
    const skill = own.get(bare(name));
    if (skill && !skill.info.loadable) {
      const message = `Claude Code skips "${name}", which sets disable-model-invocation`;
      return diagnostic("skill-not-loadable", message, place, `Remove that field from ${skill.source.file}.`);
    }
    if (skill && plugin && name === bare(name)) {
      const message = `a project's own skill "${name}" would be loaded in place of the plugin's`;
      return diagnostic("bare-skill-name", message, place, `Write ${prefix}${name}.`);
    }
    // What lies outside .claude/ or a plugin may be put beside any skills.
    if (skill || (kind === "other" && own.size === 0) || isInstalled(disk, name)) return [];
    const help = didYouMean(bare(name), own.keys(), "Add the skill, or remove it from this list.");
    const fault = diagnostic(
      "missing-skill",
      `no skill is named "${name}", and Claude Code would skip it`,
      place,
      help,
    );
    const elsewhere = kind === "other" || bare(name).includes(":");
    return elsewhere
      ? { ...fault, severity: "warning", help: `Unless it is installed where the agent runs: ${help}` }
      : fault;
  });
  return [...found, ...checkOnDemand(agent, (id) => own.has(bare(id)) && !names.map(bare).includes(bare(id)))];
}

/** Whether the client, the user's own folder or an installed plugin has this skill. */
function isInstalled(disk: Disk, name: string): boolean {
  const home = process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
  return (
    CLIENT_SKILLS.includes(name) ||
    disk.stat(disk.relative(join(home, "skills", name, "SKILL.md"))) !== undefined ||
    findPluginSkills(disk).some(({ id, plugin }) => id === name || plugin.ref === name)
  );
}

const LOADS_SKILL =
  /(?<!\b(?:not|never|n't) )\b(?:[Uu]s(?:e|ing)|[Ll]oad|[Ii]nvoke|with|via) the (?:`?Skill`? tool|[`"*]*([\w:.-]+)[`"*]* skill)\b/g;

/** Warns of a prompt that asks for a skill to be loaded, by an agent without the tool that does it. */
function checkOnDemand({ fields, markdown }: AgentFile, isOnDemand: (id: string) => boolean): Diagnostic[] {
  const tools = listField(fields.tools);
  const allowed = !tools || tools.some((tool) => tool === "*" || /^Skill\b/.test(tool));
  if (allowed && !listField(fields.disallowedTools)?.includes("Skill")) return [];
  const { body, bodyLine } = markdown;
  const asked = [...body.matchAll(LOADS_SKILL)].find(([, id]) => id === undefined || isOnDemand(id));
  if (!asked) return [];
  const place = locator(markdown.file, body, bodyLine)(asked.index, asked[0].length);
  const help = "Let it have Skill in `tools`, or list the skill under `skills`.";
  const fault = diagnostic("skill-not-loadable", "without the Skill tool, this agent cannot load a skill", place, help);
  return [{ ...fault, severity: "warning" }];
}
