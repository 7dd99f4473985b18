import { isDeepStrictEqual } from "node:util";
import type { Artifact } from "../../../output/artifact.js";
import type { Build } from "../../../pipeline/build.js";
import type { Repeat } from "../../repeats/find.js";
import { fragmentFile, templateFile } from "./rewrite.js";

/**
 * Compares the builds before and after `repeats` were moved, and gives each source that must stay as it is, with the
 * reason. It is empty only if every output has the same bytes and mode, and no new kind of problem is reported.
 */
export function findFailures(before: Build, after: Build, repeats: Repeat[]): Map<string, string> {
  /** The sources that were rewritten, by each file that now has some of their text. */
  const owners = new Map<string, string[]>();
  for (const repeat of repeats) {
    const files = repeat.places.map(({ document }) => document.source.file);
    owners.set(fragmentFile(repeat), files);
    for (const file of files) owners.set(file, [file]).set(templateFile(file), [file]);
  }
  const failures = new Map<string, string>();
  let unexplained: string | undefined;
  const blame = (files: string[], why: string): void => {
    const suspects = files.flatMap((file) => owners.get(file) ?? []);
    if (suspects.length === 0) unexplained ??= why;
    if (!suspects.some((file) => failures.has(file))) for (const file of suspects) failures.set(file, why);
  };

  const partsOf = ({ origin, parts }: Artifact): string[] => parts?.() ?? [origin];
  const changed = [...missingFrom(after, before), ...missingFrom(before, after)];
  // A skill is blamed for its own file first, which clears the agents that embed it.
  for (const artifact of changed.sort((a, b) => partsOf(a).length - partsOf(b).length))
    blame(partsOf(artifact), `as a template it would change the output ${artifact.path}`);
  const valuesOf = ({ entries }: Build): unknown[] => entries.map(({ file, keys, value }) => [file, keys, value]);
  if (!isDeepStrictEqual(valuesOf(before), valuesOf(after))) {
    const origins = before.entries.map(({ origin }) => origin);
    blame(origins, "as a template it would change the output");
  }
  const known = new Set(before.diagnostics.map(({ code, severity }) => `${severity} ${code}`));
  for (const { code, severity, file = "" } of after.diagnostics)
    if (!known.has(`${severity} ${code}`)) blame([file], `as a template it would get the ${severity} ${code}`);

  // What no source can be blamed for may be a side effect of one that is. If not, nothing is safe.
  if (unexplained !== undefined && failures.size === 0) blame([...owners.keys()], unexplained);
  return failures;
}

/** The files of `build` that `other` lacks, or has otherwise. */
function missingFrom(other: Build, build: Build): Artifact[] {
  const key = ({ path, hash, mode, local }: Artifact): string => `${hash} ${mode} ${local} ${path}`;
  const same = new Set(other.artifacts.map(key));
  return build.artifacts.filter((artifact) => !same.has(key(artifact)));
}
