import { Collector, type Result } from "../diagnostics/result.js";
import type { SourceFile } from "../fs/source-file.js";
import type { Index, Layer } from "../kinds/definition.js";
import { extendsChain, type IdReference, idReferences, lookUp } from "../kinds/lookup.js";
import { type KindKey, LISTED_KINDS } from "../kinds/registry.js";
import { mergeAssignments, type TeamMember } from "../kinds/stack/assignments.js";
import type { StackDefinition } from "../kinds/stack/schema.js";
import { type Fields, idsAt } from "../syntax/fields.js";
import { placesIn } from "../syntax/frontmatter.js";
import type { Config } from "./config.js";

/** What the project's stacks and its config's `stack` add up to. */
export interface Team {
  /** The base first. */
  stacks: StackDefinition[];
  /** True when a stack is unknown or invalid. What it might have supplied is then not reported as missing. */
  broken: boolean;
  members: Map<string, TeamMember>;
  /** Agents that the config names under `stack`, whether to give them skills or to remove them. */
  configured: IdReference[];
  /** The ids that the stacks list for each other kind, such as commands, each with its stack's layer. */
  listed: Map<KindKey, (IdReference & { layer: Layer })[]>;
  vars: Fields;
}

export function emptyTeam(): Team {
  return { stacks: [], broken: false, members: new Map(), configured: [], listed: new Map(), vars: {} };
}

export function resolveTeam(index: Index<StackDefinition>, config: Config, source: SourceFile): Result<Team> {
  const found = new Collector();
  const field = config.extends === undefined ? "stack" : "extends";
  const id = config[field];
  const top =
    typeof id === "string"
      ? found.take(lookUp("stack", index, { id, place: () => placesIn(source)([field]) }))
      : undefined;
  const stacks = (top && found.take(extendsChain("stack", index, top, parentOf))?.reverse()) ?? [];
  const broken = typeof id === "string" && (stacks.length === 0 || stacks.some(({ stack }) => !stack));
  const team: Team = { ...emptyTeam(), stacks, broken };
  for (const { id, layer, stack, source, path, diagnostics } of stacks) {
    found.add(diagnostics);
    mergeAssignments(team.members, stack?.agents ?? {}, source, [...path, "agents"], id);
    for (const { key } of LISTED_KINDS) {
      const ids = idReferences(idsAt(stack, [key]), source, [...path, key]).map((one) => ({ ...one, layer }));
      team.listed.set(key, [...(team.listed.get(key) ?? []), ...ids]);
    }
    team.vars = { ...team.vars, ...stack?.vars };
  }
  if (typeof config.stack === "object")
    team.configured = mergeAssignments(team.members, config.stack, source, ["stack"]);
  team.vars = { ...team.vars, ...config.vars };
  return found.result(team);
}

function parentOf({ stack, source, path }: StackDefinition): IdReference | undefined {
  return stack?.extends === undefined
    ? undefined
    : { id: stack.extends, place: () => placesIn(source)([...path, "extends"]) };
}
