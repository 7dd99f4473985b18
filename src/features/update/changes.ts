import { compare } from "../../diagnostics/compare.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { kindNamed } from "../../kinds/catalogue.js";
import { bytesOf, type ContentFile, type Contents, changedFiles, MAIN } from "../../kinds/contents.js";
import type { Definition, Index, Layer } from "../../kinds/definition.js";
import type { KindName } from "../../kinds/registry.js";
import { nounOf } from "../../kinds/registry.js";
import { type DiffSide, diffFile } from "../../output/diff.js";
import { contentsOfOutput, warnOf } from "../../pipeline/announce.js";
import type { Build } from "../../pipeline/build.js";
import type { Project } from "../../project/load.js";
import { pathInRepository } from "../../project/sources/cached-file.js";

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
export function versionsInLayer({ kinds, catalogue }: Project, layer: Layer): Version[] {
  return kinds.flatMap((kind) => {
    const index: Index<Definition> = catalogue[kind.key];
    return [...index.values()].flat().flatMap((definition) => {
      if (definition.layer !== layer) return [];
      const contents = kind.contents(definition);
      return { kind: kind.name, id: contents.name ?? definition.id, contents };
    });
  });
}

export function versionsInBuild({ outputs }: Build): Version[] {
  return outputs.flatMap((output) => {
    const contents = contentsOfOutput(output);
    return contents ? { kind: output.kind, id: output.id, contents } : [];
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
  const { permissionChanges, removalChanges } = kindNamed(kinds, kind);
  const changes = after ? permissionChanges?.(before, after, used) : before && used ? removalChanges?.(before) : [];
  const main = disk.open((after ?? before)?.files.get(MAIN)?.file ?? ".");
  const help = used ? "Read it before you run `agentcc compile`." : "Read it before you add it to the project.";
  return (changes ?? []).map((one) => warnOf(one, `the ${used ? "" : "unused "}${nounOf(kind)} "${id}"`, main, help));
}

/** A change in a git source, as a unified diff. */
export function diffChange({ before, after }: VersionChange): string {
  const side = (file: ContentFile | undefined): DiffSide =>
    file && { name: pathInRepository(file.file) ?? file.file, content: bytesOf(file) };
  return changedFiles(before, after)
    .map(({ old, now }) => diffFile(side(old), side(now)))
    .join("");
}
