import { compare } from "../../diagnostics/compare.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { splitPath } from "../../fs/paths.js";
import { kindNamed } from "../../kinds/catalogue.js";
import { bytesOf, type ContentFile, type Contents, changedFiles, contentsOf, MAIN } from "../../kinds/contents.js";
import type { Definition, Index, Layer } from "../../kinds/definition.js";
import type { KindName } from "../../kinds/registry.js";
import type { Artifact } from "../../output/artifact.js";
import { type DiffSide, diffFile } from "../../output/diff.js";
import type { Build } from "../../pipeline/build.js";
import type { Project } from "../../project/load.js";
import { pathInRepository } from "../../project/sources/cached-file.js";
import { placesIn } from "../../syntax/frontmatter.js";

/** An agent, a skill or the like, as a source holds it or as it is compiled. */
export interface Version {
  kind: KindName;
  id: string;
  contents: Contents;
}

export interface VersionChange {
  kind: KindName;
  id: string;
  before?: Contents;
  after?: Contents;
}

/** All that one source holds, whether or not the project uses it. */
export function versionsInLayer({ kinds, catalogue }: Project, layer: Layer | undefined): Version[] {
  return kinds.flatMap((kind) => {
    const index: Index<Definition> = catalogue[kind.folder];
    return [...index.values()].flat().flatMap((definition) => {
      if (definition.layer !== layer) return [];
      const contents = kind.contents(definition);
      return { kind: kind.name, id: contents.name ?? definition.id, contents };
    });
  });
}

export function versionsInBuild({ outputs }: Build): Version[] {
  const fileOf = ({ origin, mode = 0, content }: Artifact): ContentFile => ({ file: origin, mode, bytes: content });
  return outputs.flatMap(({ kind, id, artifacts: [main, ...others] }) => {
    if (!main) return [];
    const [folder] = splitPath(main.path);
    const named = others.map((artifact) => [artifact.path.slice(folder.length + 1), fileOf(artifact)]);
    return { kind, id, contents: contentsOf(fileOf(main), Object.fromEntries(named)) };
  });
}

export function keyOf({ kind, id }: Pick<Version, "kind" | "id">): string {
  return `${kind} ${id}`;
}

/** What was added, changed or removed, sorted. */
export function compareVersions(before: Version[], after: Version[]): VersionChange[] {
  const changes = new Map<string, VersionChange>();
  for (const { kind, id, contents } of before) changes.set(keyOf({ kind, id }), { kind, id, before: contents });
  for (const { kind, id, contents } of after)
    changes.set(keyOf({ kind, id }), { ...changes.get(keyOf({ kind, id })), kind, id, after: contents });
  return [...changes.values()]
    .filter((change) => changedFiles(change.before, change.after).length > 0)
    .sort((a, b) => compare(keyOf(a), keyOf(b)));
}

/** A warning for each hook, MCP server, script and wider permission that a change brings. */
export function checkPermissions({ kinds, disk }: Project, change: VersionChange, used: boolean): Diagnostic[] {
  const { kind, id, before, after } = change;
  if (!after) return [];
  const main = disk.open(after.files.get(MAIN)?.file ?? ".");
  const help = used ? "Read it before you run `agentcc compile`." : "Read it before you add it to the project.";
  return (kindNamed(kinds, kind).permissionChanges?.(before, after, used) ?? []).map(({ code, says, at = main }) => {
    const place = typeof at === "string" ? placesIn(main)([at], "key") : at;
    return diagnostic(code, `the ${used ? "" : "unused "}${kind} "${id}" ${says}`, place, help);
  });
}

/** A change in a git source, as a unified diff. */
export function diffChange({ before, after }: VersionChange): string {
  const side = (file: ContentFile | undefined): DiffSide =>
    file && { name: pathInRepository(file.file) ?? file.file, content: bytesOf(file) };
  return changedFiles(before, after)
    .map(({ old, now }) => diffFile(side(old), side(now)))
    .join("");
}
