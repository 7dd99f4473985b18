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

/** These sum up what all agents lose, and each agent's `effects` have its share. */
const SUMMED_UP = ["left-out", "not-enforced"];

/** `agents` has each one by its saved line. `isNear` tells the diagnostics that stand in their files. */
export async function buildSlice(
  edit: Edit,
  agents: Map<string, SavedAgent>,
  isNear: (entry: Diagnostic) => boolean,
  options: PromptOptions,
): Promise<Edited | undefined> {
  const { disk, dir, saved, diagnostics: before } = edit;
  if (before.some((entry) => SUMMED_UP.includes(entry.code) && isNear(entry))) return undefined;
  const { value: project } = await loadProject({ disk, cache: await edit.cache() }, options);
  if (!project) return undefined;
  const scope = scopeOf(project, dir);
  const slice = { agents: [...agents.values()].map(({ id }) => id), skills: savedProject(saved).skills };
  const resolution = resolveProject(project, { slice, allHandWritten: !scope.inPlace });
  const built = await buildLoaded(project, build(project, { scope, resolution }), dir, { keepPins: true });

  const after = applyRules([...built.diagnostics, ...(built.notes ?? [])], built.rules, options.strict);
  const isOthers = (entry: Diagnostic): boolean =>
    entry.file?.startsWith(`${SOURCES}/agents/`) === true && !isNear(entry);
  if (
    !areAmong(after, before) ||
    !areAmong(
      before.filter((entry) => !isOthers(entry)),
      after,
    )
  )
    return undefined;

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

function areAmong(some: Diagnostic[], all: Diagnostic[]): boolean {
  const known = new Set(all.map((entry) => JSON.stringify(entry)));
  return some.every((entry) => SUMMED_UP.includes(entry.code) || known.has(JSON.stringify(entry)));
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
