import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import { hasFatal } from "../../../diagnostics/fatal.js";
import type { Result } from "../../../diagnostics/result.js";
import type { UnsavedFile } from "../../../fs/overlay.js";
import { readOnlyWorkspace } from "../../../fs/workspace.js";
import type { SourceChange } from "../../../fs/write-sources.js";
import { type Build, build } from "../../../pipeline/build.js";
import { loadProject, withUnsaved } from "../../../project/load.js";
import { compiledSources, findRepeats, type Repeat } from "../../repeats/find.js";
import { isOffline } from "../trial.js";
import { obstacleFinder } from "./movable.js";
import { findFailures } from "./proof.js";
import { fragmentFile, rewriteSources, templateFile } from "./rewrite.js";

export interface Deduped {
  /** Each passage that was moved. `file` is absent when its fragment was there already. */
  fragments: { name: string; file?: string; places: number }[];
  /** The sources that now render them. */
  sources: string[];
  /** The size of the Markdown sources that the project compiles. `after` includes the new fragments. */
  bytes: { before: number; after: number };
}

/** Each takes a whole build. Leaving a file out changes the passages of the others, so they are proved again. */
const MOST_ROUNDS = 5;

/**
 * The changes that move repeated passages into fragments, proved to leave the output as it is. `unsaved` is laid over
 * the project first. The value is undefined when the project cannot be built.
 */
export async function planDedupe(
  root: string,
  unsaved: UnsavedFile[],
): Promise<Result<{ deduped: Deduped; changes: SourceChange[] } | undefined>> {
  const workspace = readOnlyWorkspace(root, unsaved);
  if (!isOffline(workspace))
    return refused("a git source is not fetched yet", "Run `agentcc compile`, which fetches it.");
  const { value: project, diagnostics } = await loadProject(workspace);
  const before = project && build(project);
  if (!project || !before || hasFatal(before.diagnostics)) {
    const errors = (before?.diagnostics ?? diagnostics).filter((entry) => hasFatal([entry]));
    return refused("the project does not compile", "Fix its errors.", errors);
  }

  const { disk } = project;
  const files = compiledSources(project, before);
  const obstacleOf = obstacleFinder(disk, files);
  const left = new Map<string, string>();
  const cleared = new Set<string>();
  let repeats: Repeat[];
  let changes: SourceChange[] = [];
  for (let round = 1; ; ) {
    repeats = findRepeats(
      project,
      files.filter((file) => !left.has(file)),
    );
    const holders = holdersOf(repeats);
    const known = left.size;
    for (const file of holders.filter((one) => !cleared.has(one))) {
      const why = obstacleOf(file);
      if (why === undefined) cleared.add(file);
      else left.set(file, why);
    }
    if (left.size > known) continue;
    changes = rewriteSources(repeats, copiedSources(before));
    if (changes.length === 0) break;
    const failures = findFailures(before, build(withUnsaved(project, [...unsaved, ...changes])), repeats);
    if (failures.size === 0) break;
    if (++round > MOST_ROUNDS) return refused("too many sources would compile differently", "Move some text yourself.");
    for (const [file, why] of failures) left.set(file, why);
  }

  const size = files.reduce((sum, file) => sum + (disk.stat(file)?.size ?? 0), 0);
  const growth = changes.reduce(
    (sum, { content = "", original }) => sum + Buffer.byteLength(content) - (original?.length ?? 0),
    0,
  );
  const deduped: Deduped = {
    fragments: repeats.map((repeat) => ({
      name: repeat.name,
      file: repeat.fragment === undefined ? fragmentFile(repeat) : undefined,
      places: repeat.places.length,
    })),
    sources: holdersOf(repeats).map(templateFile).sort(),
    bytes: { before: size, after: size + growth },
  };
  const help = "It compiles as before. `agentcc explain --repeats` shows what it shares.";
  return {
    value: { deduped, changes },
    diagnostics: [...left].map(([file, why]) => diagnostic("not-deduped", `left as it is: ${why}`, { file }, help)),
  };
}

function holdersOf(repeats: Repeat[]): string[] {
  return [...new Set(repeats.flatMap(({ places }) => places.map(({ document }) => document.source.file)))];
}

/** The sources of the outputs that are copies. An agent and the instructions are written anew, with LF. */
function copiedSources({ outputs }: Build): Set<string> {
  const copies = outputs.filter(({ kind }) => kind !== "agent" && kind !== "instructions");
  return new Set(copies.flatMap(({ artifacts }) => artifacts.map(({ origin }) => origin)));
}

function refused(why: string, fix: string, causes: Diagnostic[] = []): Result<undefined> {
  const message = `no passage was moved, since ${why}`;
  const problem = diagnostic("not-deduped", message, {}, `${fix} Then run \`agentcc import --dedupe\` again.`);
  return { value: undefined, diagnostics: [...causes, { ...problem, severity: "error" }] };
}
