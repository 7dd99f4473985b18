// A skill may link to files elsewhere in its layer, which several skills then share. Each gets a copy of its own, so
// that it is whole wherever it ends up.

import { posix, relative, sep } from "node:path";
import { attempt } from "../../diagnostics/result.js";
import { type Cache, cached, lazy } from "../../fs/cache.js";
import { isKeptOutOfGit } from "../../fs/git-ignore.js";
import { isWithin } from "../../fs/paths.js";
import { hasSecretName } from "../../fs/secrets.js";
import type { SourceFile } from "../../fs/source-file.js";
import { existsWithin } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { maskCode } from "../../syntax/markdown/mask.js";
import { blank } from "../../syntax/markdown/masked.js";
import { stampOfText } from "../render-context.js";
import type { SkillDefinition } from "./definition.js";

/** The folder of a skill that holds those copies, each at its path in the layer. */
const SHARED = "_shared";
/** The path of a link, of a link's definition or in a code span, where it leads up. */
const UPWARD = /(?<=\]\(<?|^\[[^\]\n]{1,100}\]: +|(?<!`)`)(?:\.\/)?\.\.\/[^\s()<>`#?]{1,300}/gm;
const RELATIVE_LINK = /(?<=\]\(<?|^\[[^\]\n]{1,100}\]: +)(?![a-z][\w+.-]*:|[/~#])[^\s()<>`#?]{1,300}/gim;
/** What is a definition of its own, and so is shipped by being chosen; and git's files. */
const NOT_SHARED = /^(?:agents|commands|rules|output-styles)\/(?!_)|^hooks\/|\/SKILL\.md$|(?:^|\/)\.git\//;

export interface LinkContext extends Workspace {
  /** The folder of the skill's layer, and the one above it that no link may leave. */
  dir: string;
  top: string;
  /** Set for a git source, which holds only what was committed. */
  isFetched: boolean;
  /** Whether the output has a file at this path by itself, such as one of another skill. */
  isShipped(path: string): boolean;
  /** A `.md.liquid` source as it renders. */
  render(template: SourceFile): SourceFile;
}

/** The skill with the files that it links to, and with those links pointing at its copies. Itself if it has none. */
export function withLinkedFiles(skill: SkillDefinition, context: LinkContext): SkillDefinition {
  const own = new Map([...skill.files].map(([name, { file }]) => [file.replace(/(?<=\.md)\.liquid$/, ""), name]));
  const files = new Map(skill.files);
  let changed = false;

  // The loop also visits the files that it adds.
  for (const [name, source] of files) {
    if (!name.endsWith(".md") || name.includes("node_modules/")) continue;
    const isCopy = !skill.files.has(name);
    const moves = new Map<string, string>();
    for (const link of linksOf(source, isCopy, context.cache)) {
      const target = posix.join(posix.dirname(source.file), link.replaceAll("%20", " "));
      const inOutput = posix.join("skills", skill.id, posix.dirname(name), link);
      let copy = own.get(target);
      if (copy === undefined) {
        const found = !isCopy && context.isShipped(inOutput) ? undefined : findShared(target, context);
        if (!found) continue;
        copy = `${SHARED}/${pathInLayer(target, context)}`;
        if (files.has(copy)) continue;
        own.set(target, copy);
        files.set(copy, found);
        changed = true;
      }
      const moved = posix.relative(posix.dirname(name), copy).replaceAll(" ", "%20");
      if (moved !== posix.normalize(link) && (isCopy || !skill.files.has(copy))) moves.set(link, moved);
    }
    if (moves.size > 0) files.set(name, relinked(source, isCopy, moves));
  }
  return changed ? { ...skill, files, source: files.get("SKILL.md") ?? skill.source } : skill;
}

/** In the skill's own files, only a path that leads up can leave it. */
export function findLinks(text: string, isCopy: boolean): RegExpExecArray[] {
  const pattern = isCopy ? new RegExp(`${UPWARD.source}|${RELATIVE_LINK.source}`, "gim") : UPWARD;
  return [...blank(text, maskCode(text).fences, " ").matchAll(pattern)];
}

function linksOf(source: SourceFile, isCopy: boolean, cache: Cache): string[] {
  return cached(cache, `links of ${isCopy} ${source.file}`, source.stamp, () => {
    const text = attempt(() => source.text()).value ?? "";
    return isCopy || text.includes("../") ? [...new Set(findLinks(text, isCopy).map(([link]) => link))] : [];
  });
}

/** What is private to this clone is never shipped, and its link is then reported as dead. */
function findShared(target: string, context: LinkContext): SourceFile | undefined {
  const { disk, dir, top, isFetched, render } = context;
  if (
    !isWithin(disk.absolute(top), disk.absolute(target)) ||
    NOT_SHARED.test(pathInLayer(target, context)) ||
    hasSecretName(target)
  )
    return undefined;
  const file = [target, ...(target.endsWith(".md") ? [`${target}.liquid`] : [])].find(
    (path) => disk.stat(path)?.kind === "file",
  );
  if (file === undefined || !existsWithin(disk, file, top).value) return undefined;
  const isIgnoredAlone =
    !isFetched && isKeptOutOfGit(disk, file) && !isKeptOutOfGit(disk, `${dir}/skills/any/SKILL.md`);
  if (isIgnoredAlone) return undefined;
  return file === target ? disk.open(file) : render(disk.open(file));
}

function pathInLayer(file: string, { disk, dir, top }: LinkContext): string {
  const path = disk.absolute(file);
  return relative(disk.absolute(isWithin(disk.absolute(dir), path) ? dir : top), path).replaceAll(sep, "/");
}

function relinked(source: SourceFile, isCopy: boolean, moves: Map<string, string>): SourceFile {
  const text = lazy(() => {
    const original = source.text();
    let [result, from] = ["", 0];
    for (const { 0: link, index } of findLinks(original, isCopy))
      [result, from] = [result + original.slice(from, index) + (moves.get(link) ?? link), index + link.length];
    return result + original.slice(from);
  });
  const { file, mode, rendered } = source;
  const stamp = stampOfText(JSON.stringify([source.stamp, [...moves]]));
  return { file, mode, rendered, stamp, text, bytes: () => Buffer.from(text()) };
}
