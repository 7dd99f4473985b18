// Any other edit of an agent's own files, such as a new tool or a new link, is built without the other agents. If what
// the rest of the project gets from it is the same, and so are the diagnostics, its files are all that has changed.

import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { applyRules } from "../../diagnostics/rules.js";
import { SOURCES } from "../../kinds/layer.js";
import { loadProject } from "../../project/load.js";
import { resolveProject } from "../../project/resolve.js";
import { build, scopeOf } from "../build.js";
import type { Edit, Edited } from "../job.js";
import { buildLoaded } from "../prompt-build.js";
import type { PromptOptions } from "../prompt-options.js";
import { firstLine, type Saved, type SavedAgent, savedProject } from "./saved.js";

/** `agents` has each one by its saved line. `isNear` tells the diagnostics that stand in their files. */
export async function buildSlice(
  edit: Edit,
  agents: Map<string, SavedAgent>,
  isNear: (entry: Diagnostic) => boolean,
  options: PromptOptions,
): Promise<Edited | undefined> {
  const { disk, dir, saved, diagnostics: before } = edit;
  const { value: project } = await loadProject({ disk, cache: await edit.cache() }, options);
  if (!project) return undefined;
  const scope = scopeOf(project, dir);
  const slice = { agents: [...agents.values()].map(({ id }) => id), skills: savedProject(saved).skills };
  const resolution = resolveProject(project, { slice, allHandWritten: !scope.inPlace });
  const built = await buildLoaded(project, build(project, { scope, resolution }), dir, { keepPins: true });

  const after = applyRules([...built.diagnostics, ...(built.notes ?? [])], built.rules, options.strict);
  // The config's overrides may be where any agent loses something.
  const mayBeOthers = (entry: Diagnostic): boolean =>
    isSummedUp(entry) ? entry.file !== project.configFile.file : entry.file?.startsWith(`${SOURCES}/agents/`) === true;
  const expected = before.filter((entry) => isNear(entry) || !mayBeOthers(entry));
  const found = after.filter((entry) => !isSummedUp(entry));
  if (!areAmong(expected, after) || !areAmong(found, before)) return undefined;

  const text = built.forEdits?.();
  const replaced = text && firstLine(text) === firstLine(saved) ? newLines(agents, text) : undefined;
  if (!replaced) return undefined;
  const origins = new Set([...agents.values()].map(({ chain }) => chain[0]));
  return {
    files: [{ dir, files: built.files }, ...(built.beside ?? [])].flatMap(({ dir, files }) =>
      files.flatMap((file) => (origins.has(file.origin) ? { dir, file } : [])),
    ),
    saved: saved.replace(/[^\n]+/g, (line) => replaced.get(line) ?? line),
  };
}

/** These list what all agents lose, at the place of the first. Each agent's `effects` have its share. */
function isSummedUp({ code }: Diagnostic): boolean {
  return code === "left-out" || code === "not-enforced";
}

function areAmong(some: Diagnostic[], all: Diagnostic[]): boolean {
  const keyOf = (entry: Diagnostic): string => JSON.stringify(isSummedUp(entry) ? { ...entry, message: "" } : entry);
  const known = new Set(all.map(keyOf));
  return some.every((entry) => known.has(keyOf(entry)));
}

/** The line in `text` that takes the place of each agent's. Undefined if one's effects differ. */
function newLines(agents: Map<string, SavedAgent>, text: string): Map<string, string> | undefined {
  const byEffects = new Map<string, string>();
  for (const line of text.trimEnd().split("\n").slice(1)) {
    const one: Saved = JSON.parse(line);
    if ("effects" in one) byEffects.set(one.effects, line);
  }
  const replaced = new Map<string, string>();
  for (const [old, { effects }] of agents) {
    const line = byEffects.get(effects);
    if (line === undefined) return undefined;
    replaced.set(old, line);
  }
  return replaced;
}
