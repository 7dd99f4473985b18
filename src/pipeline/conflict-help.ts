import { relative, sep } from "node:path";
import { attempt } from "../diagnostics/result.js";
import type { Disk } from "../fs/disk.js";
import { DEFINITION_FOLDERS } from "../kinds/registry.js";
import type { Artifact } from "../output/artifact.js";
import { packageRoot } from "../package.js";
import { pathInRepository } from "../project/sources/cached-file.js";
import { differsInLayoutOnly, formatterOver } from "./formatters.js";
import { type SourceLine, traceEdits } from "./trace-edits.js";

const MOST_PLACES = 3;

/** What to do about an edited or foreign file that stands where `artifact` goes. */
export function conflictHelp(
  disk: Disk,
  dir: string,
  artifact: Artifact,
  forceHint = "run again with --force",
): string {
  const actual = textOf(disk, `${dir}/${artifact.path}`);
  const wanted = actual === undefined ? undefined : attempt(() => artifact.content().toString()).value;
  const force = `${forceHint}, which saves a copy first`;
  if (actual === undefined || wanted === undefined)
    return `Move what you want to keep to ${placeToEdit(disk, { file: artifact.origin })}, then ${force}.`;

  const [wantedLines, actualLines] = [linesOf(wanted), linesOf(actual)];
  const reformatted = differsInLayoutOnly(actual, wanted);
  const related = reformatted || sharesMuch(wantedLines, actualLines);
  const places = sourcesOfEdits(disk, artifact, wantedLines, related ? actualLines : wantedLines)
    .map((place) => placeToEdit(disk, place))
    .join(" and ");
  const formatter = related ? formatterOver(disk, dir, artifact.path) : undefined;
  const ignore = formatter ? `add ${formatter.entry} to what ${formatter.file} ignores` : `make it ignore ${dir}/`;
  if (reformatted) {
    const cause = `Only its layout differs, so ${formatter?.name ?? "a formatter"} probably rewrote it`;
    return `${cause}: ${ignore}, then ${force}. An edit of your own belongs in ${places}.`;
  }
  const move = `Move what you want to keep to ${places}, then ${force}.`;
  return formatter ? `${move} If ${formatter.name} changed it, also ${ignore}.` : move;
}

/** The first edited line in each of the first few sources. The frontmatter alone comes from a YAML origin. */
function sourcesOfEdits(disk: Disk, artifact: Artifact, wanted: string[], actual: string[]): SourceLine[] {
  const { origin } = artifact;
  const parts = artifact.parts?.() ?? [origin];
  const fields = /\.ya?ml$/.test(origin) ? origin : undefined;
  const texts = parts
    .filter((file) => file !== fields)
    .map((file) => ({ file, lines: linesOf(textOf(disk, file) ?? "") }));
  const found = traceEdits(wanted, actual, texts, fields);
  const firsts = found.filter(({ file }, index) => found.findIndex((other) => other.file === file) === index);
  return firsts.length > 0 ? firsts.slice(0, MOST_PLACES) : [{ file: (fields && texts[0]?.file) ?? origin }];
}

/** False for a file of the user's own that only has the output's name. */
function sharesMuch(wanted: string[], actual: string[]): boolean {
  const has = new Set(actual);
  const lines = wanted.filter((line) => line !== "" && line !== "---");
  return lines.filter((line) => has.has(line)).length * 3 >= lines.length;
}

function textOf(disk: Disk, file: string): string | undefined {
  return disk.stat(file)?.kind === "file" ? attempt(() => disk.open(file).text()).value : undefined;
}

function linesOf(text: string): string[] {
  return text.split("\n").map((line) => line.trim());
}

/** Where an edit belongs. One in the built-in library or in the cache of a git source would be lost. */
function placeToEdit(disk: Disk, { file, line }: SourceLine): string {
  const at = line === undefined ? "" : `:${line}`;
  const copy = "a copy made by `agentcc eject`";
  const fetched = pathInRepository(file);
  if (fetched) return `${fetched}${at} in its source's repository, or to ${copy}`;
  const inPackage = relative(disk.real(packageRoot), disk.real(file)).split(sep).join("/");
  return DEFINITION_FOLDERS.some((folder) => inPackage.startsWith(`${folder}/`))
    ? `${copy} (this comes from the built-in ${inPackage}${at})`
    : `${file}${at}`;
}
