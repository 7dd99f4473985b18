// What the words after `explain` name.

import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import { kindNamed } from "../../kinds/catalogue.js";
import { INSTRUCTIONS_ID } from "../../kinds/instructions.js";
import { typedId, unknownId } from "../../kinds/lookup.js";
import { folderOfKind, type KindName, keyOfKind, nounOf } from "../../kinds/registry.js";
import { SkillResolver } from "../../kinds/skill/resolver.js";
import { templateId } from "../../kinds/template.js";
import { stacksOf } from "../../project/config.js";
import type { Project } from "../../project/load.js";
import { MERGED_FILES } from "./explain-entries.js";
import { EXPLAINED_KINDS } from "./explained-kinds.js";
import { unreadFiles } from "./problems.js";

/** One definition, or the shared file that all of a kind are merged into. */
export type Subject = { kind: KindName; id: string } | { kind: KindName; merged: string };

/** Throws a Failure when the words name nothing, or more than one thing. */
export function findSubject(project: Project, first: string, second?: string): Subject {
  const kind = EXPLAINED_KINDS.find((name) => [name, keyOfKind(name), folderOfKind(name)].includes(first));
  if (second === undefined) {
    if (project.catalogue.agents.has(first)) return { kind: "agent", id: first };
    return kind ? wholeKind(project, kind) : inAnyKind(project, first);
  }
  if (!kind) {
    const help = didYouMean(first, EXPLAINED_KINDS, `The kinds are ${EXPLAINED_KINDS.join(", ")}.`);
    throw new Failure(diagnostic("usage", `"${first}" is not a kind`, {}, help));
  }
  const id = knownId(project, kind, second);
  if (id !== undefined) return { kind, id };
  if (kind === "instructions")
    throw new Failure(diagnostic("usage", "the instructions have no id", {}, "Run `agentcc explain instructions`."));
  const known = project.catalogue[keyOfKind(kind)].keys();
  throw new Failure([unknownId(kind, typedId(second), known), ...unreadFiles(project, kind)]);
}

function knownId({ kinds, catalogue, cache }: Project, name: KindName, typed: string): string | undefined {
  if (name === "instructions") return typed === INSTRUCTIONS_ID ? typed : undefined;
  const { key, normalizeId = (id) => id } = kindNamed(kinds, name);
  const id = name === "template" ? templateId(typed) : normalizeId(typed);
  if (catalogue[key].has(id)) return id;
  // A skill also goes by the name in its frontmatter.
  return name === "skill" ? new SkillResolver(catalogue.skills, cache).use(typedId(id))?.id : undefined;
}

function wholeKind(project: Project, kind: KindName): Subject {
  const merged = MERGED_FILES[kind];
  if (merged !== undefined) return { kind, merged };
  const stacks = kind === "stack" ? stacksOf(project.config) : [];
  const id = kind === "instructions" ? INSTRUCTIONS_ID : stacks.length === 1 ? stacks[0] : undefined;
  if (typeof id === "string") return findSubject(project, kind, id);
  const help =
    stacks.length > 1
      ? `The project extends ${stacks.join(", ")}.`
      : `\`agentcc list ${folderOfKind(kind)}\` shows them all.`;
  throw new Failure(diagnostic("usage", `name the ${nounOf(kind)} to explain`, {}, help));
}

function inAnyKind(project: Project, typed: string): Subject {
  const found = EXPLAINED_KINDS.flatMap((kind) => {
    const id = knownId(project, kind, typed);
    return id === undefined ? [] : { kind, id };
  });
  const [only, another] = found;
  if (only && !another) return only;
  if (only) {
    const message = `"${typed}" names more than one thing: the ${found.map(({ kind }) => nounOf(kind)).join(" and the ")}`;
    const help = `Run ${found.map(({ kind, id }) => `\`agentcc explain ${kind} ${id}\``).join(" or ")}.`;
    throw new Failure(diagnostic("ambiguous-id", message, {}, help));
  }
  const all = EXPLAINED_KINDS.flatMap((kind) => [...project.catalogue[keyOfKind(kind)].keys(), kind]);
  const problem = unknownId("agent", typedId(typed), all, "`agentcc list` shows what there is.");
  throw new Failure(
    problem.code === "unknown-agent" ? { ...problem, message: `nothing is named "${typed}"` } : problem,
  );
}
