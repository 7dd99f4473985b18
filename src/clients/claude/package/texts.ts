// Paths in the prompts that run in a package, to files that only the root's .claude/ holds.

import { posix } from "node:path";
import { cached } from "../../../fs/cache.js";
import { rebase } from "../../../fs/rebase.js";
import { decodeExactly } from "../../../fs/text.js";
import { type ScriptPath, scriptPaths } from "../../../kinds/script/paths.js";
import type { Artifact } from "../../../output/artifact.js";
import { textArtifact } from "../../../output/artifact.js";
import { generatedIn } from "../../../output/manifest.js";
import type { Output, PackageContext } from "../../client.js";
import { CLAUDE_FOLDER } from "../facts.js";

/** A link such as `../other/SKILL.md`. */
const UPWARD = /(?<![\w./-])((?:\.\.\/)+)([\w.-]+)\//g;

/**
 * The package's outputs with such paths moved, and a copy of each of the root's agents that has one. The nearer agent
 * wins, so the client still has it once.
 */
export function withRootPaths({ scope, root, disk, cache }: PackageContext, own: Output[]): Output[] {
  const placesIn = (outputs: Output[]): Set<string> =>
    new Set(outputs.flatMap(({ kind, artifacts: [main] }) => (main && kind !== "agent" ? placeOf(main.path) : [])));
  const here = placesIn(own);
  const onlyAtRoot = new Set([...placesIn(root.outputs)].filter((place) => !here.has(place)));
  if (onlyAtRoot.size === 0) return own;

  const moved = (file: Artifact): Artifact => {
    const read = (): Mention[] => mentionsIn(file.path, decodeExactly(file.content()) ?? "");
    const mentions = cached(cache, `mentions ${file.path} ${file.origin}`, file.hash, read).filter(({ place }) =>
      onlyAtRoot.has(place),
    );
    if (mentions.length === 0) return file;
    const text = decodeExactly(file.content()) ?? "";
    const pieces = mentions.map(({ at, isLink }, index) => {
      const way = isLink ? `../../${scope.toRoot}/${CLAUDE_FOLDER}/skills/` : `${scope.toRoot}/`;
      return way + text.slice(at, mentions[index + 1]?.at);
    });
    return textArtifact(file.path, text.slice(0, mentions[0]?.at) + pieces.join(""), file.origin, file.mode);
  };

  const ownAgents = new Set(own.flatMap(({ kind, id }) => (kind === "agent" ? id : [])));
  const copies = root.outputs.flatMap((output): Output[] => {
    const [file] = output.artifacts;
    const name = `${scope.dir}/${file?.path}`;
    if (output.kind !== "agent" || !file || ownAgents.has(output.id) || isHandWritten(name)) return [];
    const copy = moved(file);
    const origin = rebase(root.context.disk, disk, file.origin);
    return copy === file ? [] : [{ ...output, artifacts: [{ ...copy, origin }] }];
  });
  return [...own.map((output) => ({ ...output, artifacts: output.artifacts.map(moved) })), ...copies];

  function isHandWritten(file: string): boolean {
    return disk.stat(file) !== undefined && !generatedIn(disk, scope.dir)(file);
  }
}

/** A path in a text. The way to the root goes in at `at`. */
interface Mention {
  place: string;
  at: number;
  /** It leads from one skill to another. Any other starts at the project. */
  isLink?: boolean;
}

function mentionsIn(path: string, text: string): Mention[] {
  const fromProject = scriptPaths(text).flatMap((found) =>
    found.inPlugin ? [] : { place: placeOf(found.path.replace(/\.+$/, "")), at: folderStart(found) },
  );
  const links = [...text.matchAll(UPWARD)].flatMap(({ 1: up = "", 2: id, index }) =>
    posix.join(posix.dirname(path), up) === "skills/"
      ? { place: `skills/${id}`, at: index + up.length, isLink: true }
      : [],
  );
  return [...fromProject, ...links].sort((a, b) => a.at - b.at);
}

/** Where `.claude` starts in the text that holds this path. */
export function folderStart({ index, root }: ScriptPath): number {
  return index + root.length - CLAUDE_FOLDER.length;
}

/** A skill moves as a whole, and anything else file by file. */
function placeOf(path: string): string {
  return path.startsWith("skills/") ? path.split("/", 2).join("/") : path;
}
