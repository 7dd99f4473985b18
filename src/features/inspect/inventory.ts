import { compare } from "../../diagnostics/compare.js";
import { mergeAgent } from "../../kinds/agent/merge.js";
import type { Definition, Index } from "../../kinds/definition.js";
import { inspectSkill } from "../../kinds/skill/read.js";
import { indexTemplates } from "../../kinds/template.js";
import { type ProjectSources, resolveProject } from "../../project/resolve.js";
import { readMarkdown } from "../../syntax/frontmatter.js";

export const SHELVES = ["agents", "skills", "stacks", "commands", "templates"] as const;

export type Shelf = (typeof SHELVES)[number];

export interface Origin {
  layer: string;
  file: string;
}

export interface InventoryEntry extends Origin {
  id: string;
  description: string;
  /** Whether the project compiles it. Absent for a template. */
  used?: boolean;
  /** The definitions of this id in lower layers. */
  shadows: Origin[];
}

export function originOf({ layer, source }: Pick<Definition, "layer" | "source">): Origin {
  return { layer: layer.name, file: source.file };
}

/** Everything on some shelves. A faulty definition is listed like any other: a list is how one finds the fix. */
export function takeInventory(project: ProjectSources, shelves: readonly Shelf[]): [Shelf, InventoryEntry[]][] {
  const { catalogue, cache } = project;
  const { chosen, skills, team, commands } = resolveProject(project, { allHandWritten: true });
  const items: Record<Shelf, () => InventoryEntry[]> = {
    agents: () =>
      itemsOf(
        catalogue.agents,
        chosen,
        (agent) => mergeAgent(catalogue.agents, agent, undefined, [])?.fields.description,
      ),
    skills: () =>
      itemsOf(
        // A plugin's skill also answers to its bare id, which would list it twice.
        new Map([...catalogue.skills].filter(([id, [first]]) => (first?.plugin?.ref ?? id) === id)),
        skills.map(({ definition }) => definition),
        (skill) => inspectSkill(skill, cache).value?.description,
      ),
    stacks: () => itemsOf(catalogue.stacks, team.stacks, ({ stack }) => stack?.description),
    commands: () => itemsOf(catalogue.commands, commands, ({ source }) => readMarkdown(source).fields?.description),
    templates: () => itemsOf(indexTemplates(catalogue.templates), undefined, () => ""),
  };
  return shelves.map((shelf) => [shelf, items[shelf]()]);
}

function itemsOf<T extends Definition>(
  index: Index<T>,
  inUse: Definition[] | undefined,
  describe: (definition: T) => unknown,
): InventoryEntry[] {
  const used = inUse && new Set(inUse);
  return [...index]
    .sort(([a], [b]) => compare(a, b))
    .flatMap(([id, [first, ...hidden]]) => {
      if (!first) return [];
      const description = describe(first);
      return {
        id,
        ...originOf(first),
        description: typeof description === "string" ? description : "",
        used: used && [first, ...hidden].some((definition) => used.has(definition)),
        shadows: hidden.map(originOf),
      };
    });
}
