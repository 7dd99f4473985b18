import { type Diagnostic, diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { SCAFFOLD_MARK } from "../../kinds/checks/text.js";
import type { Definition } from "../../kinds/definition.js";
import { checkId } from "../../kinds/ids.js";
import { isIgnored } from "../../kinds/layer.js";
import type { Kind } from "../../kinds/lookup.js";
import type { Project } from "../../project/load.js";
import { resolveTeam } from "../../project/team.js";
import type { Fields } from "../../syntax/fields.js";
import { formatFrontmatter } from "../../syntax/format-frontmatter.js";
import { alreadyExists } from "./create.js";

export interface Scaffold {
  /** By their paths in the project. */
  files: Record<string, string>;
  /** What to do once they are filled in. */
  next: string;
  diagnostics: Diagnostic[];
}

const blank = (what: string): string => `${SCAFFOLD_MARK} ${what}`;
const yaml = (fields: Fields): string => `${formatFrontmatter(fields)}\n`;
const markdown = (fields: Fields, body: string): string => `---\n${yaml(fields)}---\n\n${body}\n`;

/** The files of a new definition. Throws a Failure when the name is bad or taken. */
export function scaffold(project: Project, kind: Kind, name: string): Scaffold {
  const parts = kind === "agent" ? name.split("/") : kind === "command" ? name.split(/[:/]/) : [name];
  const path = parts.join("/");
  const id = kind === "command" ? parts.join(":") : (parts.at(-1) as string);
  const problems = parts.flatMap((part) => checkId(part, () => ({})));
  if (problems.length > 0) throw new Failure(problems);
  if (/\s/.test(name)) {
    const help = `Use hyphens, as in ${name.toLowerCase().replace(/\s+/g, "-")}.`;
    throw new Failure(diagnostic("invalid-id", `"${name}" holds a space, so it cannot be typed as a name`, {}, help));
  }
  if (isIgnored(kind === "command" ? `${path}.md` : path)) {
    const help = "Choose a name that does not start with `_`, and is not README or the like.";
    throw new Failure(diagnostic("invalid-id", `"${name}" would be taken for a note, and never compiled`, {}, help));
  }
  const diagnostics = checkTaken(project, kind, id);
  const dir = `.claude-src/${kind}s/${path}`;
  // A single-file definition of that name, or loose partials, would become part of this one.
  if (kind !== "command" && project.disk.stat(dir)) throw alreadyExists(dir, dir, "Choose another name.");
  return { files: filesOf(project, kind, id, dir), next: nextStep(project, kind, id), diagnostics };
}

function checkTaken({ catalogue }: Project, kind: Kind, id: string): Diagnostic[] {
  const index: Map<string, Definition[]> = catalogue[`${kind}s`];
  for (const [other, [first]] of index) {
    if (
      other.toLowerCase() === id.toLowerCase() &&
      (first?.layer.kind === "project" || first?.layer.kind === "hand-written")
    )
      throw alreadyExists(`the ${kind} "${other}"`, first.source.file, "Edit it, or choose another name.");
  }
  const layer = index.get(id)?.[0]?.layer;
  if (!layer) return [];
  const help = `To start from that one, delete the new files and run \`agentcc eject ${kind} ${id}\`.`;
  return [diagnostic("scaffold-shadows", `this hides the ${kind} "${id}" (${layer.name})`, {}, help)];
}

function filesOf(project: Project, kind: Kind, id: string, dir: string): Record<string, string> {
  switch (kind) {
    case "agent":
      return {
        [`${dir}/agent.yaml`]: `${yaml({ description: blank("when Claude Code should delegate to this agent.") })}# The fewest that serve. Without this key, the agent has every tool.\ntools: [Read, Grep, Glob]\n`,
        [`${dir}/intro.md`]: `${blank("the agent's job, and what a good result is.")}\n`,
        [`${dir}/workflow.md`]: `1. ${blank("the steps that it would not take unprompted.")}\n`,
        [`${dir}/output-format.md`]: `${blank("what its report holds. Delete this file to use its category's format.")}\n`,
      };
    case "skill":
      return {
        [`${dir}/SKILL.md`]: markdown(
          { name: id, description: blank("what this covers, and when to load it.") },
          `# ${id}\n\n${blank("the facts and steps that a model lacks. Put long material in files beside this one.")}`,
        ),
      };
    case "command":
      return {
        [`${dir}.md`]: markdown(
          { description: blank("what this command does.") },
          `${blank("what to do with these arguments.")} $ARGUMENTS`,
        ),
      };
    case "stack": {
      const { catalogue, config, configFile } = project;
      const current = resolveTeam(catalogue.stacks, config, configFile, []).stacks.at(-1)?.id;
      const fields = { name: id, description: blank("the projects that this suits."), extends: current ?? "general" };
      return {
        [`${dir}/stack.yaml`]: `${yaml(fields)}# Agents to add, or skills to give them, such as \`tester: [vitest]\`.\nagents: {}\ncommands: []\n`,
        [`${dir}/CLAUDE.md`]: `${blank("what holds in every project of this stack.")}\n`,
      };
    }
  }
}

function nextStep({ config }: Project, kind: Kind, id: string): string {
  if (kind === "stack") return `set \`extends: ${id}\` in the config`;
  if (kind === "skill") return `run \`agentcc add skill ${id} --to AGENT\`, or \`agentcc compile\``;
  // A config with a list of its own takes in nothing by default.
  const left = config[`${kind}s`]?.includes(id) === false || config.exclude?.[`${kind}s`]?.includes(id);
  return left ? `run \`agentcc add ${kind} ${id}\`` : "run `agentcc compile`";
}
