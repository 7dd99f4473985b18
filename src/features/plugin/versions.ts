import semver from "semver";
import * as z from "zod";
import { compare } from "../../diagnostics/compare.js";
import { diagnostic, Failure, type Place } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { mergeSides } from "../../fs/merge-sides.js";
import type { SourceFile } from "../../fs/source-file.js";
import { parseJsonObject } from "../../syntax/json.js";

/** In the marketplace itself, so that whoever has the published plugins has their versions too. */
export const VERSIONS_FILE = ".agentcc-versions.json";
const FORMAT = 1;

const releaseSchema = z.object({
  version: z.string().refine((text) => semver.valid(text) !== null),
  /** Covers every path, byte and mode of the plugin, less the version. */
  hash: z.string(),
  from: z.string(),
  /** The project whose `--all` built it. A later `--all` of that project may remove it. */
  all: z.string().optional(),
});

export type Release = z.infer<typeof releaseSchema>;

/** The last release of every plugin that was ever built, so that one that is removed and added again keeps counting. */
export type Releases = Map<string, Release>;

export function readReleases(source: SourceFile): Releases {
  const text = source.text();
  const sides = mergeSides(text);
  if (sides?.every((side) => side.includes(`"version": ${FORMAT},`))) return mergedReleases(sides);
  const data = parseJsonObject(text);
  const format = z.object({ version: z.number() }).safeParse(data).data?.version ?? 0;
  const place = { file: source.file };
  if (format > FORMAT) {
    const message = `this record is in format ${format}, and this agentcc reads format ${FORMAT}`;
    throw new Failure(diagnostic("unsupported-version", message, place, "Upgrade agentcc."));
  }
  const parsed = z.object({ version: z.literal(FORMAT), plugins: z.record(z.string(), releaseSchema) }).safeParse(data);
  if (parsed.success) return new Map(Object.entries(parsed.data.plugins));
  const help = "Restore it from git, or delete it: the next build goes on from the highest versions that it can find.";
  throw new Failure(diagnostic("plugin-versions-damaged", "the record of plugin versions is damaged", place, help));
}

/** The highest release on either side of a merge conflict. */
function mergedReleases(sides: string[]): Releases {
  const releases: Releases = new Map();
  for (const [name, release] of releasesInPatch(sides.join("\n").replace(/^/gm, "+"))) {
    const known = releases.get(name);
    // Both sides gave this version to different content, so the next build must raise it.
    if (known?.version === release.version && known.hash !== release.hash) releases.set(name, { ...known, hash: "" });
    else keepHighest(releases, name, release);
  }
  return releases;
}

/** One plugin a line, so that it merges well and each line of its history stands alone. */
export function formatReleases(releases: Releases): string {
  const lines = [...releases]
    .sort(([a], [b]) => compare(a, b))
    .map(([name, { version, hash, from, all }]) => `\n    "${name}": ${JSON.stringify({ version, hash, from, all })}`);
  return `{\n  "version": ${FORMAT},\n  "plugins": {${lines.join(",")}\n  }\n}\n`;
}

/** The releases that a patch of the file adds. */
export function releasesInPatch(patch: string): [string, Release][] {
  return [...patch.matchAll(/^\+ {4}"([a-z0-9-]+)": (\{.*\})/gm)].flatMap(([, name = "", json = ""]) => {
    const { data } = releaseSchema.safeParse(parseJsonObject(json));
    return data ? [[name, data]] : [];
  });
}

export function keepHighest(releases: Releases, name: string, release: Release): void {
  const known = releases.get(name);
  if (semver.valid(release.version) && (!known || semver.gt(release.version, known.version)))
    releases.set(name, release);
}

export interface PinnedVersion {
  version: string;
  place(): Place;
}

/** The version of a plugin whose content has `hash`. */
export function nextVersion(
  name: string,
  hash: string,
  last: Release | undefined,
  pin: PinnedVersion | undefined,
): Result<string> {
  if (!last) return { value: pin?.version ?? "1.0.0", diagnostics: [] };
  const version = hash === last.hash ? last.version : (semver.inc(last.version, "patch") as string);
  if (!pin) return { value: version, diagnostics: [] };
  if (pin.version === version || semver.gt(pin.version, last.version)) return { value: pin.version, diagnostics: [] };
  const message =
    pin.version === last.version
      ? `"${name}" has changed since it was built as ${pin.version}, and its users would not get the change`
      : `"${name}" was already built as ${last.version}, which is above ${pin.version}`;
  const help = `Raise it to ${version} or above, or remove it to have versions rise by themselves.`;
  return { value: version, diagnostics: [diagnostic("plugin-version-pinned", message, pin.place(), help)] };
}
